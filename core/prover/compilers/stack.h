// The provers model an unlimited stack, but a real thread has little. So the new version may not need much more than
// the old one, or an amount that depends on its input where the old one did not.
#pragma once

#include <optional>

#include "core/model/side.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover {

struct StackGrowth {
  std::optional<std::string> of_frames;  // in words that complete "not proved: ..."
  bool is_deeper = false;                // by enough to matter on top of a caller's frames
  bool has_new_recursion = false;        // harmless only where its depth is shown to be small
};

// Of programs that no pass has touched.
StackGrowth stack_growth(const Both<LinkedModule>& programs);

}  // namespace equiv::prover
