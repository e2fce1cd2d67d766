// Terms with some of their variables replaced. Once a loop's variables are the same in both versions, all that the
// versions compute alike from them is one term, and never reaches a solver.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "core/prover/smt/term.h"

namespace equiv::prover::lockstep {

class Substitution {
 public:
  // The value's own variables are replaced in turn, so it must not lead back to this one. The first definition counts.
  void define(Term variable, Term value) { definitions_.try_emplace(variable->id, value); }
  // The value is taken as it is.
  void assign(Term variable, Term value) { results_[variable->id] = value; }

  // To be called only after the last define() or assign().
  Term operator()(Term term);

 private:
  llvm::DenseMap<std::uint32_t, Term> definitions_;
  llvm::DenseMap<std::uint32_t, Term> results_;
};

}  // namespace equiv::prover::lockstep
