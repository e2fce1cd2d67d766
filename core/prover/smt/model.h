// Values for variables, and so for every term.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/prover/smt/term.h"

namespace equiv::prover {

class Model {
 public:
  void assign(const std::string& variable, const llvm::APInt& value) { values_.insert_or_assign(variable, value); }

  // A variable that was given no value is zero.
  llvm::APInt operator[](Term term) const;
  bool satisfies(Term condition) const { return (*this)[condition].isOne(); }

 private:
  std::map<std::string, llvm::APInt> values_;
};

// Tries a few fixed assignments, which is far cheaper than starting a solver. Failing shows nothing.
std::optional<Model> guess_model(Term goal);

}  // namespace equiv::prover
