// A verdict with all that a run learnt beside it, and how a report states that.
#pragma once

#include "core/verdict/impact.h"
#include "core/verdict/verdict.h"
#include "gate/plan/engine_turn.h"
#include "gate/results/result.h"
#include "harness/fuzzing/coverage.h"

namespace equiv::gate {

struct Finding {
  Verdict verdict;
  FunctionStatus status;  // all but `fails_gate`, which depends on the rest of the change
  Stats stats;
  std::string not_proved;            // why
  bool has_seen_difference = false;  // if only on a doubtful input, by a hang, or through another function
  Both<harness::Coverage> coverage;
  std::vector<std::string> rules;  // of equiv.toml, that the verdict rests on
  // How far a divergence reaches, if it has been explored.
  std::vector<Witness> further;
  std::string region;
  std::optional<Impact> impact;

  // The verdict's, and then the further ones.
  std::vector<Witness> witnesses() const;
};

// `files` has the certificate's folder, or the file of each witness.
void state(const Finding& finding, const std::vector<std::string>& files, Result& result);

}  // namespace equiv::gate
