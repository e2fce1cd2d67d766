// The proof strategies, or rungs, each in a file of its own. prover.cpp tries them in order: the proof ladder.
//
// A rung returns what it found. It throws ObstacleError when it does not apply, and never changes what the modules
// mean.
#pragma once

#include "core/prover/program/problem.h"

namespace equiv::prover {

// Both versions are the same code once normalised. Any code will do.
ProofAttempt prove_same_code(const ProofProblem& problem);

// The functions that differ make the same calls and go round their loops together. Any code will do, if its data is
// laid out as it was. The fast pass tries only what the everyday edit needs, and not for long.
ProofAttempt fast_pass_in_step(const ProofProblem& problem);
ProofAttempt prove_in_step(const ProofProblem& problem);

// Both versions are unrolled into formulas, and no input tells them apart. For integer code with bounded loops.
ProofAttempt prove_by_unrolling(const ProofProblem& problem);

// The same, with long runs cut off and a bound on the inputs that make them. For any loops, strings and buffers.
// It gives no reason where it has nothing to add to that of the rung before.
ProofAttempt prove_within_bound(const ProofProblem& problem);

// For a rung that does not model what lies around the call. `globals` are all that the code reaches, the root first.
// `proviso` is added to what is assumed of the memory that its arguments reach.
void assume_same_surroundings(llvm::ArrayRef<const llvm::GlobalValue*> globals, ProofLedger& ledger,
                              std::string_view proviso = "");

// These throw ObstacleError: if behaviour can differ in a way that the IR does not show; if the code cannot be kept in
// step.
void require_behaviour_in_ir(const Both<Subject>& subjects);
void require_traceable(const Both<LinkedModule>& programs);

}  // namespace equiv::prover
