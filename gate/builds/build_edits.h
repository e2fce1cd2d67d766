// An edit to a build file usually shows in the flags, and is judged through them. This reports those that cannot: the
// file is not read; the edit is to a part, such as a Release branch, that no judged configuration takes; or it is about
// what no verdict covers, such as the link or a dependency that is fetched.
#pragma once

#include <deque>

#include "gate/builds/builds.h"
#include "gate/builds/codebase.h"
#include "gate/report.h"

namespace equiv::gate {

// `builds` has one for each configuration and each preset.
void report_build_edits(const Codebase& as_written, const std::deque<Builds>& builds, Report& report);

}  // namespace equiv::gate
