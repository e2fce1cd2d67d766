// Makes a term smaller by what is known where it stands: a test that is settled there goes, with the case that it
// guards. Like parts of a sum are collected. A doubt, or a lack of time, leaves the term as it is.
#pragma once

#include <map>
#include <vector>

#include "core/prover/smt/model.h"
#include "core/system/deadline.h"

namespace equiv::prover::summary {

struct LinearSum {
  struct Part {
    Term term;
    llvm::APInt times;
  };

  std::vector<Part> parts;
  llvm::APInt constant;
};

inline bool is_nothing_whole(Term /*term*/) { return false; }

// It does not look into the terms for which `is_whole` holds.
LinearSum as_sum(Term term, llvm::function_ref<bool(Term)> is_whole = is_nothing_whole);

// Of the term written out, up to `most`.
std::size_t size_of(Term term, std::size_t most, llvm::function_ref<bool(Term)> is_whole = is_nothing_whole);

class Simplifier {
 public:
  // `terms` hold all the variables that it will meet.
  Simplifier(llvm::ArrayRef<Term> terms, Deadline deadline)
      : models_(sample_models(terms)), deadline_(std::move(deadline)) {}

  bool is_impossible(Term condition);
  // Equal to the term wherever `given` holds.
  Term simplified(Term term, Term given);

 private:
  Term within(Term term, Term given);
  Term rebuilt(Term term, Term given);

  std::vector<Model> models_;
  Deadline deadline_;
  Term background_;  // what was given for the whole of the term at hand
  std::map<std::uint32_t, bool> impossible_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Term> known_;
};

}  // namespace equiv::prover::summary
