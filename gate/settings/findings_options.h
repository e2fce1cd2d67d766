// The options for a divergence: how many witnesses to report, and where to write them as tests.
#pragma once

#include "core/system/files.h"

namespace equiv::gate {

struct FindingsOptions {
  unsigned witnesses = 3;  // the most for one function
  fs::path emit_tests;
};

}  // namespace equiv::gate
