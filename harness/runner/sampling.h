// What a runner does once there is a witness: it looks for others near it, or it counts the inputs that diverge.
#pragma once

#include "harness/protocol/job.h"
#include "harness/runner/caller.h"

namespace equiv::harness {

// Leaves its answer as it goes, too.
NeighbourSearchResult search_neighbours(const NeighbourSearchPlan& plan, Caller& caller);

// Nothing if some input says nothing, as when a version does not end on it.
std::optional<SamplingResult> sample(const SamplingPlan& plan, Caller& caller);

}  // namespace equiv::harness
