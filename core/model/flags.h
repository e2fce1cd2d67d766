// Compiler flags that the probe and the harness must agree on, or a proof and a run would be about different programs.
#pragma once

#include <string>
#include <vector>

namespace equiv {

using Flags = std::vector<std::string>;

inline void append(Flags& flags, const Flags& more) { flags.insert(flags.end(), more.begin(), more.end()); }

// Whether signed overflow is defined under these flags.
bool wraps_on_overflow(const Flags& flags);

// The -fsanitize flag that makes explicit each fault that is not an access to bad memory.
Flags fault_check_flags(const Flags& project_flags);

// Fixes the macros that say where, when and how code was compiled, which are no part of its behaviour.
Flags pinned_origin_flags();

// Separate, because code that pastes __LINE__ into names or case labels does not compile with it.
Flags pinned_line_flags();

}  // namespace equiv
