// An optimiser believes what the source promises: that a pointer is aligned, not null or the only one to its object, or
// that a function has no effect. The provers run the code as it is written, and never check such a promise. So the new
// version may make none that the old one did not, unless it plainly keeps it.
#pragma once

#include <optional>

#include "core/prover/program/linked_module.h"

namespace equiv::prover {

// The first that is new, in words that complete "not proved: ...". The programs must be as they were loaded.
std::optional<std::string> new_promise(const Both<LinkedModule>& programs);

}  // namespace equiv::prover
