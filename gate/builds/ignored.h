// A checkout is often configured by files that git ignores, such as config.mk and config.h. No commit has them, and the
// program that is built there depends on them, so both versions get them. Only what is included is taken: the rest is
// a build's output or the user's own business.
#pragma once

#include "gate/builds/codebase.h"

namespace equiv::gate {

// The version's files, and the ignored ones that its build files include or look for.
Snapshot with_ignored_build_files(const probe::Tree& tree, const Snapshot& ignored);

// Adds to what the build generates the ignored sources that it compiles, and the ignored headers that code includes.
// One that the build makes afresh is stale.
void add_ignored_code(const Codebase& as_written, const probe::Tree& tree, probe::Build& build);

}  // namespace equiv::gate
