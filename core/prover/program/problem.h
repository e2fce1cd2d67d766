// The input of each proof strategy (rungs/rungs.h): both versions of a function, a contract, a deadline and hints.
#pragma once

#include "core/model/contract.h"
#include "core/prover/program/attempt.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover {

struct ProofProblem {
  const Both<Subject>& subjects;
  const Both<LinkedModule>& programs;
  const Contract* contract = nullptr;
  Deadline deadline;
  Hints hints;
};

}  // namespace equiv::prover
