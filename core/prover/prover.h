// The prover's entry point. Given two versions of a function, it returns a certificate of their equivalence, candidate
// counterexamples to replay, or the reason why it has neither.
#pragma once

#include "core/model/contract.h"
#include "core/model/subject.h"
#include "core/prover/program/attempt.h"
#include "core/system/deadline.h"

namespace equiv::prover {

// `contract` is null when the function's inputs cannot be described; then only equal code can be proved.
// Safe to call from several threads at once.
ProofAttempt prove(const Both<Subject>& subjects, const Contract* contract, const Deadline& deadline,
                   const Hints& hints = {});

}  // namespace equiv::prover
