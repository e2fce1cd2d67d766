// What the user asked to have done with a divergence.
#pragma once

#include "core/system/files.h"

namespace equiv::gate {

struct FindingsOptions {
  unsigned witnesses = 3;  // the most for one function
  fs::path emit_tests;
};

}  // namespace equiv::gate
