// Puts a goal to the solvers with as little of its meaning as will do. Memory, multiplication and floats start out as
// unknown functions, and gain their meanings only while the goal stays satisfiable.
#pragma once

#include "core/prover/smt/term.h"
#include "core/system/deadline.h"
#include "core/verdict/ledger.h"

namespace equiv::prover::lockstep {

struct Question {
  std::string name;
  std::string text;
  Term goal;
  std::vector<Term> watched;
  bool wants_any_model = false;  // so there is no point in looking closer at one
};

struct Reply {
  // Sat only says that the closest look that could be afforded did not rule the goal out.
  Query query;
  std::vector<llvm::APInt> values;  // of the watched terms, after Sat
};

// Each look gets at most `patience`.
Reply ask(const Question& question, Seconds patience, const Deadline& deadline);

}  // namespace equiv::prover::lockstep
