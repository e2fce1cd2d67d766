// All that a rung of the proof ladder is given.
#pragma once

#include "core/model/contract.h"
#include "core/prover/program/attempt.h"
#include "core/prover/program/program.h"

namespace equiv::prover {

struct Problem {
  const Both<Subject>& subjects;
  const Both<LinkedModule>& programs;
  const Contract* contract = nullptr;
  Deadline deadline;
  Hints hints;
};

}  // namespace equiv::prover
