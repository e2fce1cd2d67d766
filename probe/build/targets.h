// Which definition a call reaches is settled by the link: by what goes into a library or a program, in which order, and
// by options such as --wrap. This follows each link step of a build back to its sources.
#pragma once

#include <vector>

#include "probe/build/assemble.h"

namespace equiv::probe {

// Among the options of a target whose sources are compiled as one.
inline constexpr std::string_view kUnityBuild = "UNITY_BUILD";

// The words that a compiler's driver hands to the linker: {"--wrap", "f"} for -Wl,--wrap,f.
Flags linker_words_in(const Flags& driver_flags);

// For a call that links.
LinkStep link_step_of(const CompilerCall& call, Role role);

std::vector<Target> targets_of(const BuildAccount& account);

// Whether it is an archive or an object library of an installed program, in a build that installs no library and no
// header. It then has no users of its own.
bool is_part_of_a_program(const Target& library, const Build& build);

}  // namespace equiv::probe
