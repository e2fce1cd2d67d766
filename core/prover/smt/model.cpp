#include "core/prover/smt/model.h"

#include <random>

#include <llvm/ADT/SmallVector.h>

namespace equiv::prover {
namespace {

constexpr int kGuesses = 12;

}  // namespace

void Model::assign(const std::string& variable, const llvm::APInt& value) {
  values_.insert_or_assign(variable, value);
  computed_.clear();
}

llvm::APInt Model::operator[](Term term) const {
  // Terms can be too deep for recursion.
  for (std::vector<Term> pending{term}; !pending.empty();) {
    const Term next = pending.back();
    const auto parts = next->parts();
    const auto missing = std::ranges::find_if(parts, [&](Term part) { return !computed_.contains(part->id); });
    if (missing != parts.end()) {
      pending.push_back(*missing);
    } else {
      computed_.try_emplace(next->id, value_from_parts(next));
      pending.pop_back();
    }
  }
  return computed_.at(term->id);
}

llvm::APInt Model::value_from_parts(Term term) const {
  if (term.is_constant()) return term->value;
  if (term.is(Op::Variable)) {
    const auto given = values_.find(term->name);
    return given == values_.end() ? llvm::APInt::getZero(term.width()) : given->second.zextOrTrunc(term.width());
  }
  llvm::SmallVector<llvm::APInt, 3> operands;
  for (const Term part : term->parts()) operands.push_back(computed_.at(part->id));
  return compute(term.node(), operands);
}

std::optional<Model> guess_model(Term goal, const Deadline& deadline) {
  std::vector<Term> variables = subterms(goal);
  std::erase_if(variables, [](Term term) { return !term.is(Op::Variable); });
  std::mt19937_64 random;
  for (int guess = 0; guess < kGuesses && !deadline.passed(); ++guess) {
    // Small numbers come first, since they make the plainest witnesses.
    const std::uint64_t mask = (std::uint64_t{1} << (guess * guess / 2)) - 1;
    Model model;
    for (const Term variable : variables) model.assign(variable->name, llvm::APInt(64, random() & mask));
    if (model.satisfies(goal)) return model;
  }
  return std::nullopt;
}

}  // namespace equiv::prover
