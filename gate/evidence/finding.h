// A verdict with all that a run learnt beside it, and how a report states that.
#pragma once

#include "core/verdict/impact.h"
#include "core/verdict/verdict.h"
#include "gate/results/result.h"
#include "harness/fuzzing/coverage.h"

namespace equiv::gate {

struct Finding {
  Verdict verdict;
  Stats stats;
  std::string not_proved;  // why
  // How far a divergence reaches.
  std::vector<Witness> further;
  std::string region;
  std::optional<Impact> impact;
  bool has_seen_difference = false;  // of any kind
  Both<harness::Coverage> coverage;
};

// `files` has the certificate's folder, or the file of each witness.
void state(const Finding& finding, const std::vector<std::string>& files, Result& result);

}  // namespace equiv::gate
