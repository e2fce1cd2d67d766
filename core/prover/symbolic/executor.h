// Symbolic execution of IR that no pass has touched, so that no fault has been optimised away. Every path is
// followed: calls are executed in place, and a loop is unrolled until no run goes round again, or for as many trips
// as the state's UnwindLimits say.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "core/prover/symbolic/coverage.h"
#include "core/prover/symbolic/datum.h"
#include "core/system/deadline.h"
#include "core/verdict/ledger.h"

namespace equiv::prover {

// Asks whether some input meets the condition, which would be a counterexample to the guess.
using GuessChecker = std::function<Answer(const std::string& guess, Term counterexample)>;

struct Surroundings {
  const Addresses& addresses;
  GuessChecker check_guess;
  Deadline deadline;
  std::set<std::string> outside_functions;  // those that are defined nowhere
  Coverage* coverage = nullptr;
};

// Leaves the state on the path of the runs that return. Throws Blocked if the code cannot be unrolled.
Datum execute(SymbolicState& machine, llvm::Function& function, llvm::ArrayRef<Datum> arguments,
              const Surroundings& surroundings);

}  // namespace equiv::prover
