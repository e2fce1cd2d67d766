// A satisfying assignment: values for variables, from which any term of one pool can be evaluated.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/prover/smt/term.h"

namespace equiv::prover {

class Model {
 public:
  void assign(const std::string& variable, const llvm::APInt& value);

  // A variable that was given no value is zero. A call with a meaning has the value that it means.
  llvm::APInt operator[](Term term) const;
  bool satisfies(Term condition) const { return (*this)[condition].isOne(); }

 private:
  llvm::APInt value_from_parts(Term term) const;

  std::map<std::string, llvm::APInt> values_;
  mutable llvm::DenseMap<std::uint32_t, llvm::APInt> computed_;  // by the id of a term
};

// What a script, and so a solver's model, calls the value of a Call.
std::string name_of_value(Term call);

// A few fixed assignments to the variables of some terms. Trying them is far cheaper than starting a solver.
std::vector<Model> sample_models(llvm::ArrayRef<Term> terms);

}  // namespace equiv::prover
