// Runs inputs on a module that flags each block as it is entered.
#pragma once

#include "harness/protocol/job.h"
#include "harness/runner/caller.h"

namespace equiv::harness {

Blocks run_for_coverage(const CoverageRunPlan& plan, Caller& caller);

}  // namespace equiv::harness
