// Runs inputs on a module that flags each block as it is entered.
#pragma once

#include "harness/job.h"
#include "harness/runner/caller.h"

namespace equiv::harness {

Blocks tour(const TourPlan& plan, Caller& caller);

}  // namespace equiv::harness
