// Verdicts are about code as it is compiled, and as a plain link would join it. A build can change behaviour and leave
// all that alone: with a linker option, another library, an object that moves to another target, a step after the
// compiler. This finds such differences between two builds.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "probe/build/build.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

// An account of each. Tests and examples are passed over.
std::vector<std::string> target_edits(const Both<const probe::Build*>& builds, const Both<const probe::Tree*>& trees);

// Whether the file goes into a target, or a step or a linker option names it.
bool is_input_of(const probe::Build& build, const std::string& path);

}  // namespace equiv::gate
