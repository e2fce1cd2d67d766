// Solvers time out on multiplication and division, even where both versions do the very same operation on operands that
// are merely computed in different ways:
//
//   sample * (v < 0 ? 0 : v) / 100        sample * (v <= 0 ? 0 : v) / 100
//
// That the operands are equal is an easy lemma, and once they are one term so is all that is built on them. As in
// the SAT sweeping of circuits, sample inputs suggest the lemmas and a solver proves each before it is used.
#pragma once

#include <vector>

#include "core/prover/smt/model.h"
#include "core/system/deadline.h"
#include "core/verdict/ledger.h"

namespace equiv::prover {

struct SweepResult {
  std::vector<Term> goals;    // each equal to its original on every input
  std::vector<Query> lemmas;  // the unsatisfiable queries that show so
};

SweepResult sweep(const std::vector<Term>& goals, const Deadline& deadline);

}  // namespace equiv::prover
