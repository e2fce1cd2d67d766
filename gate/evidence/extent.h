// From one witness to how far the divergence reaches: more witnesses, the region, and the impact.
// docs/reference/evidence.md says what each means. None of it is needed for the verdict, so whatever is not done in a
// small share of the time is left.
#pragma once

#include <string>
#include <vector>

#include "core/verdict/impact.h"
#include "gate/judging/case.h"

namespace equiv::gate {

struct Exploration {
  std::vector<Witness> witnesses;  // the most telling first, which is the given one unless another outranks it
  std::string region;
  Impact impact;
};

Exploration explore(const Case& judged, const Witness& witness, harness::Executor& executor,
                    const EngineOptions& options, std::size_t most_witnesses);

}  // namespace equiv::gate
