// The compiler flags after `--`. A path in them that leads into the project must lead into each version's own copy,
// or both versions would be compiled against the same headers.
#pragma once

#include "core/model/flags.h"
#include "core/model/side.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

// Sorts the flags into the two lists. `checkout` is what the trees are versions of, if anything.
void take_user_flags(const Flags& flags, const fs::path& checkout, const Both<const probe::Tree*>& trees,
                     Flags& compile_flags, Flags& link_flags);

// Puts on disk the libraries that a -L among the flags finds in the trees.
void expose_libraries(const Flags& link_flags, const Both<const probe::Tree*>& trees);

}  // namespace equiv::gate
