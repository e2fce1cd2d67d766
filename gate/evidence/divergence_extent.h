// From one witness to how far the divergence reaches: more witnesses, the region, and the impact.
// docs/reference/evidence.md says what each means. None of it is needed for the verdict, so whatever is not done in a
// small share of the time is left.
#pragma once

#include "gate/judging/finding.h"
#include "gate/judging/function_pair.h"

namespace equiv::gate {

// The finding must have a witness. Its verdict then has the most telling one, which may be another.
void explore(Finding& finding, const FunctionPair& judged, harness::Executor& executor, const EngineOptions& options,
             std::size_t most_witnesses);

}  // namespace equiv::gate
