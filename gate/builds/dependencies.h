// The code of a dependency that a package manager fetches is in neither version. All that shows of a change to it is an
// edit to the file that pins it.
#pragma once

#include <string>

#include "core/model/side.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

// Whether a changed file is such a manifest, lock file or patch, and differs in more than what describes the project.
bool changes_a_dependency(const Both<const probe::Tree*>& trees, const std::string& path);

}  // namespace equiv::gate
