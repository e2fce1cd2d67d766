// Symbolic execution of IR that no pass has touched, so that no fault has been optimised away. Every path is
// followed: calls are executed in place, and a loop is unrolled until no run goes round again, or for as many trips
// as the state's UnwindLimits say.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "core/prover/symbolic/coverage.h"
#include "core/prover/symbolic/symbolic_value.h"
#include "core/system/deadline.h"
#include "core/verdict/ledger.h"

namespace equiv::prover {

// Asks whether some input meets the condition, which would be a counterexample to the guess.
using GuessChecker = std::function<Answer(const std::string& guess, Term counterexample)>;

struct ExecutionContext {
  const Addresses& addresses;
  GuessChecker check_guess;
  Deadline deadline;
  std::set<std::string> outside_functions;  // those that are defined nowhere
  Coverage* coverage = nullptr;
};

// Leaves the state on the path of the runs that return. Throws ObstacleError if the code cannot be unrolled.
SymbolicValue execute(SymbolicState& machine, llvm::Function& function, llvm::ArrayRef<SymbolicValue> arguments,
                      const ExecutionContext& surroundings);

}  // namespace equiv::prover
