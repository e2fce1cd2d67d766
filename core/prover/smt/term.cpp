#include "core/prover/smt/term.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace equiv::prover {
namespace {

constexpr unsigned kMostChoices = 16;

unsigned count_choices(const Expression& expression) {
  if (expression.op == Op::Constant) return 1;
  if (expression.op != Op::Ite) return 0;
  const unsigned then = expression.operands[1]->choices;
  const unsigned otherwise = expression.operands[2]->choices;
  return then != 0 && otherwise != 0 && then + otherwise <= kMostChoices ? then + otherwise : 0;
}

std::uint64_t digest_of(const Expression& expression) {
  llvm::SmallVector<std::uint64_t, 8> words{static_cast<std::uint64_t>(expression.op), expression.width,
                                            expression.low_bit};
  words.append(expression.value.getRawData(), expression.value.getRawData() + expression.value.getNumWords());
  if (expression.symbol != nullptr) words.push_back(llvm::xxh3_64bits(expression.symbol->name));
  for (const Term part : expression.parts()) words.push_back(part->digest);
  return llvm::xxh3_64bits({reinterpret_cast<const std::uint8_t*>(words.data()), words.size_in_bytes()});
}

}  // namespace

std::span<const Term> Expression::parts() const { return {operands.begin(), std::ranges::find(operands, Term())}; }

Term Term::like(std::int64_t value) const {
  return node_->pool->constant(llvm::APInt(64, static_cast<std::uint64_t>(value)).sextOrTrunc(width()));
}

std::size_t TermPool::Hash::operator()(const Expression& expression) const {
  llvm::hash_code hash =
      llvm::hash_combine(expression.op, expression.width, expression.low_bit, expression.value, expression.symbol);
  for (const Term part : expression.parts()) hash = llvm::hash_combine(hash, part->id);
  return hash;
}

Node& TermPool::add(const Expression& expression, TermFacts facts) {
  const auto id = static_cast<std::uint32_t>(nodes_.size());
  return nodes_.emplace_back(
      Node{expression, this, id, digest_of(expression), std::move(facts), count_choices(expression), {}});
}

Term TermPool::constant(const llvm::APInt& value) {
  const Expression expression{.op = Op::Constant, .width = value.getBitWidth(), .value = value};
  const auto [entry, is_new] = known_.try_emplace(expression);
  if (is_new) entry->second = Term(&add(expression, {value, llvm::KnownBits::makeConstant(value)}));
  return entry->second;
}

Term TermPool::variable(std::string_view hint, unsigned width) {
  Node& node = add({.op = Op::Variable, .width = width}, {llvm::ConstantRange::getFull(width), llvm::KnownBits(width)});
  node.name = fmt::format("v{}_{}", ++variables_, hint);
  node.digest = llvm::xxh3_64bits(node.name);
  std::ranges::replace_if(node.name, [](char letter) { return !llvm::isAlnum(letter); }, '_');
  return Term(&node);
}

Term TermPool::named(const std::string& name, unsigned width) {
  constexpr std::size_t kLongestHint = 32;
  const auto [entry, is_new] = named_.try_emplace({name, width});
  if (is_new) entry->second = variable(std::string_view(name).substr(0, kLongestHint), width);
  return entry->second;
}

Term TermPool::intern(const Expression& expression) {
  const bool has_meaning = expression.op != Op::Call || expression.symbol->compute;
  if (has_meaning && std::ranges::all_of(expression.parts(), &Term::is_constant)) {
    llvm::SmallVector<llvm::APInt, 3> values;
    for (const Term part : expression.parts()) values.push_back(part->value);
    return constant(compute(expression, values));
  }
  if (const auto entry = known_.find(expression); entry != known_.end()) return entry->second;
  TermFacts facts = deduce(expression);
  const llvm::APInt* only = facts.range.getSingleElement();
  const Term term = only != nullptr ? constant(*only) : Term(&add(expression, std::move(facts)));
  known_.emplace(expression, term);
  return term;
}

std::vector<Term> constants_among(Term choice) {
  std::vector<Term> constants;
  llvm::DenseSet<std::uint32_t> seen;
  for (std::vector<Term> pending{choice}; !pending.empty();) {
    const Term next = pending.back();
    pending.pop_back();
    if (!seen.insert(next->id).second) continue;
    if (next.is_constant()) constants.push_back(next);
    if (next.is(Op::Ite)) pending.insert(pending.end(), {next[1], next[2]});
  }
  return constants;
}

std::vector<Term> subterms(llvm::ArrayRef<Term> roots) {
  std::vector<Term> found;
  llvm::DenseSet<std::uint32_t> seen;
  const auto add = [&](Term term) {
    seen.insert(term->id);
    found.push_back(term);
  };
  for (const Term root : roots) visit_bottom_up(root, [&](Term term) { return seen.contains(term->id); }, add);
  return found;
}

std::vector<Term> rebuild(llvm::ArrayRef<Term> roots, llvm::function_ref<Term(Term was, Term is)> change) {
  llvm::DenseMap<std::uint32_t, Term> changed;
  const auto as_changed = [&](Term term) { return changed.at(term->id); };
  for (const Term term : subterms(roots)) {
    std::array<Term, 3> parts;
    std::ranges::transform(term->parts(), parts.begin(), as_changed);
    const Term is = change(term, with_operands(term, parts));
    changed[term->id] = is;
  }
  std::vector<Term> results;
  std::ranges::transform(roots, std::back_inserter(results), as_changed);
  return results;
}

}  // namespace equiv::prover
