// The fuzzing loop, inside the runner: libFuzzer chooses which inputs to build on, the domains mutate them, and each is
// run on both versions. A difference is shrunk on the spot.
#pragma once

#include "harness/protocol/job.h"
#include "harness/runner/caller.h"

namespace equiv::harness {

// Writes kFindingsFile as it goes, and ends the process when the plan is done.
[[noreturn]] void fuzz(const Job& job, Caller& caller);

}  // namespace equiv::harness
