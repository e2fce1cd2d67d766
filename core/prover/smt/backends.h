// The ways in which a script can be put to a solver. Z3 is a library, and runs in a worker that serves query after
// query; cvc5 is a program, and is started for each.
//
// A solver's turn is measured in work, so that a busy machine gives the same answer: Z3's in its resource count, a
// program's in processor time. Both are given as the seconds that they take on an idle machine.
#pragma once

#include <string>
#include <vector>

#include "core/prover/smt/smtlib.h"
#include "core/system/deadline.h"

namespace equiv::prover {

struct Solver {
  enum class Kind {
    Program,  // on the PATH, unless its name is a path; it reads a script, and prints its answer and any model
    Worker,   // one of equiv's helpers, NAME-worker, which answers as core/prover/z3/worker.cpp does
  };

  std::string name;
  std::vector<std::string> options;
  Seconds first_slice{};
  std::string logics = "*";  // those that it is worth trying on
  Kind kind = Kind::Program;
};

// In the order in which they are tried.
const std::vector<Solver>& standard_solvers();

// A solver that is missing, fails, or does not take the script's logic gives Answer::Unknown.
SolverResponse consult(const Solver& solver, const std::string& script, Seconds work, const Deadline& deadline);

}  // namespace equiv::prover
