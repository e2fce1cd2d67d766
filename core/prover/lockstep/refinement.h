// Solves a goal by abstraction refinement. Memory, multiplication and floats start out as uninterpreted functions, and
// get their definitions only while the goal stays satisfiable.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "core/prover/smt/term.h"
#include "core/system/deadline.h"
#include "core/verdict/ledger.h"

namespace equiv::prover::lockstep {

struct RefinementQuery {
  std::string name;
  std::string text;
  Term goal;
  std::vector<Term> watched;
  // The terms that both versions compute. What lies deep within them is unlikely to matter, and is at first left out.
  llvm::DenseSet<std::uint32_t> common;
  bool wants_any_model = false;  // so there is no point in refining one
};

struct RefinementAnswer {
  // Sat only says that the most precise abstraction that could be afforded did not rule the goal out.
  Query query;
  std::vector<llvm::APInt> values;  // of the watched terms, after Sat
};

llvm::DenseSet<std::uint32_t> common_to(const Both<std::vector<Term>>& roots);

// Each abstraction gets at most `patience` of the solvers' work.
RefinementAnswer ask(const RefinementQuery& question, Seconds patience, const Deadline& deadline);

}  // namespace equiv::prover::lockstep
