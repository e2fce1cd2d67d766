// An edit to a build file may show in the flags, and is then judged through them. This reports every other edit to the
// build, or to a file that the build or the code names, unless it is shown to be harmless.
#pragma once

#include <deque>

#include "gate/builds/builds.h"
#include "gate/builds/codebase.h"
#include "gate/results/report.h"

namespace equiv::gate {

// `builds` has one for each configuration and each preset.
void report_build_edits(const Codebase& as_written, const std::deque<Builds>& builds, Report& report);

}  // namespace equiv::gate
