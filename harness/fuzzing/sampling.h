// Learns how far a divergence reaches, by running inputs in bulk. A count has to mean what replaying each input would
// have, so it is taken in the builds of a replay (replayer.h), and stands only if they all agree on every input.
#pragma once

#include <optional>

#include "harness/execution/executor.h"

namespace equiv::harness {

// A neighbour search that is stopped gives what it has so far. Sampling gives nothing unless it is whole.
std::optional<NeighbourSearchResult> search_neighbours(Executor& executor, NeighbourSearchPlan plan,
                                                       const Deadline& deadline);
std::optional<SamplingResult> sample(Executor& executor, SamplingPlan plan, const Deadline& deadline);

}  // namespace equiv::harness
