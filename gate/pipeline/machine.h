// Checks that this machine can run code under test at all. A function that could not be run is UNKNOWN, and --allow can
// pass it. On a machine that can run nothing, that would pass every change: one with no sandbox or no linker, with a
// noexec TMPDIR, or under ulimit -v. So that is a set-up error.
#pragma once

#include "core/verdict/verdict.h"
#include "gate/judging/engine_options.h"

namespace equiv::gate {

SetupError missing_sandbox();

// Whether a build or a process failed.
bool may_be_machines_fault(const Verdict& verdict);

// Throws a SetupError unless a known difference can be built, found and replayed here.
void require_working_machine(const EngineOptions& options);

}  // namespace equiv::gate
