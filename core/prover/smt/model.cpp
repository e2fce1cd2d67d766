#include "core/prover/smt/model.h"

#include <random>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace equiv::prover {
namespace {

constexpr int kGuesses = 12;

}  // namespace

llvm::APInt Model::operator[](Term term) const {
  llvm::DenseMap<std::uint32_t, llvm::APInt> computed;
  const auto value_of = [&](Term next) {
    if (next.is_constant()) return next->value;
    if (next.is(Op::Variable)) {
      const auto given = values_.find(next->name);
      return given == values_.end() ? llvm::APInt::getZero(next.width()) : given->second.zextOrTrunc(next.width());
    }
    llvm::SmallVector<llvm::APInt, 3> operands;
    for (const Term part : next->parts()) operands.push_back(computed.at(part->id));
    return compute(*next.operator->(), operands);
  };
  for (const Term next : subterms(term)) computed.try_emplace(next->id, value_of(next));
  return computed.at(term->id);
}

std::optional<Model> guess_model(Term goal) {
  std::vector<Term> variables = subterms(goal);
  std::erase_if(variables, [](Term term) { return !term.is(Op::Variable); });
  std::mt19937_64 random;
  for (int guess = 0; guess < kGuesses; ++guess) {
    // Small numbers come first, since they make the plainest witnesses.
    const std::uint64_t mask = (std::uint64_t{1} << (guess * guess / 2)) - 1;
    Model model;
    for (const Term variable : variables) model.assign(variable->name, llvm::APInt(64, random() & mask));
    if (model.satisfies(goal)) return model;
  }
  return std::nullopt;
}

}  // namespace equiv::prover
