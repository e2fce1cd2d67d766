// The macros that say where, when and how code was compiled are pinned, so that the system's headers read alike in
// every build. A project that tests how it is optimised still gets the answer that its own build gives.
#pragma once

#include <set>
#include <string>

#include "core/model/flags.h"
#include "probe/tree/tree.h"

namespace equiv::probe {

// For a unit that has those flags and may read those files of the tree.
Flags origin_macros_for(const Flags& flags, const std::set<std::string>& sources, const Tree& tree);

// Whether it is one that equiv adds for such a macro, __LINE__ included.
bool sets_origin_macro(const std::string& flag);

}  // namespace equiv::probe
