// How much evidence a run leaves, and where.
#pragma once

#include "core/system/files.h"

namespace equiv::gate {

struct EvidenceOptions {
  fs::path out;            // for witnesses and certificates
  fs::path emit_tests;     // for witnesses as tests; or empty
  unsigned witnesses = 3;  // the most for one function
};

}  // namespace equiv::gate
