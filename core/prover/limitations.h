// Predicts whether an edit to a function could be proved harmless, before there is an edit. Equal code can always be
// proved, so this is about the lockstep prover: the function is traced as that would trace it, with no solver.
#pragma once

#include <optional>
#include <string>

#include "core/model/contract.h"
#include "core/model/subject.h"

namespace equiv::prover {

struct ProverLimitation {
  Obstacle obstacle;
  std::string kind;  // the obstacle's detail without the project's names, so that functions can be counted by it
};

// Whether the judged function takes and returns only what the unrolling rungs can describe: C's own kinds of data, and
// callbacks.
bool can_unroll(const Contract& contract);

// Nothing if the function is admissible. `subjects` holds it twice. Safe to call from several threads at once.
std::optional<ProverLimitation> limit_on_proving(const Both<Subject>& subjects);

}  // namespace equiv::prover
