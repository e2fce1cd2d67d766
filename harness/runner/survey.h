// What a runner does once there is a witness: it looks for others near it, or it runs the inputs of a census.
#pragma once

#include "harness/job.h"
#include "harness/runner/caller.h"

namespace equiv::harness {

// Leaves kOutcomeFile as it goes, too.
Scouting scout(const ScoutPlan& plan, Caller& caller);

// Nothing if some input says nothing, as when a version does not end on it.
std::optional<Census> take_census(const CensusPlan& plan, Caller& caller);

}  // namespace equiv::harness
