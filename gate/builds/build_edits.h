// An edit to a build file usually shows in the flags, and is judged through them. This reports those that cannot: the
// file is not read, or the edit is to a part, such as a Release branch, that no judged configuration takes.
#pragma once

#include <deque>

#include "gate/builds/builds.h"
#include "gate/builds/codebase.h"
#include "gate/report.h"

namespace equiv::gate {

// `builds` has one for each configuration.
void report_build_edits(const Codebase& as_written, std::deque<Builds>& builds, Report& report);

}  // namespace equiv::gate
