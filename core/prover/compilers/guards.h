// `memcpy(NULL, NULL, 0)` is undefined, and GCC drops later tests of those pointers. The models let it pass, since
// no byte is touched. So a call that stood behind a test of its length, or of its pointers, must stay behind one.
#pragma once

#include "core/model/side.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover {

// Of programs that no pass has touched.
bool drops_a_guard(const Both<LinkedModule>& programs);

}  // namespace equiv::prover
