#include "core/prover/smt/model.h"

#include <random>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "core/model/contract.h"

namespace equiv::prover {
namespace {

// Small numbers come first, since they make the plainest witnesses.
constexpr std::array kSampleWidths{0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64};

// Of some function or other, and the same in every run. Small values are likelier, as they are in programs.
llvm::APInt arbitrary_value(Term call, std::span<const llvm::APInt> operands) {
  std::string key = call->symbol->name;
  for (const llvm::APInt& operand : operands) key += ' ' + llvm::toString(operand, 36, /*Signed=*/false);
  const std::uint64_t hash = llvm::xxh3_64bits(key);
  return llvm::APInt(64, (hash >> 8) & low_mask(kSampleWidths.at(hash % kSampleWidths.size())))
      .zextOrTrunc(call.width());
}

}  // namespace

void Model::assign(const std::string& variable, const llvm::APInt& value) {
  values_.insert_or_assign(variable, value);
  computed_.clear();
}

llvm::APInt Model::operator[](Term term) const {
  const auto is_computed = [&](Term part) { return computed_.contains(part->id); };
  visit_bottom_up(term, is_computed, [&](Term part) { computed_.try_emplace(part->id, value_from_parts(part)); });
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
  if (!term.is(Op::Call) || term->symbol->compute) return compute(term.node(), operands);
  const auto given = values_.find(name_of_value(term));
  return given == values_.end() ? arbitrary_value(term, operands) : given->second.zextOrTrunc(term.width());
}

std::string name_of_value(Term call) { return "c" + llvm::utohexstr(call->digest); }

std::vector<Model> sample_models(llvm::ArrayRef<Term> terms) {
  std::vector<Term> variables = subterms(terms);
  std::erase_if(variables, [](Term part) { return !part.is(Op::Variable); });
  std::mt19937_64 random;
  std::vector<Model> samples;
  for (const unsigned width : kSampleWidths) {
    Model& model = samples.emplace_back();
    for (const Term variable : variables) model.assign(variable->name, llvm::APInt(64, random() & low_mask(width)));
  }
  return samples;
}

}  // namespace equiv::prover
