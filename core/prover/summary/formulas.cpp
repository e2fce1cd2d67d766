// The Formulas for operators. numbers.cpp and places.cpp have the rest.
#include "core/prover/summary/formulas.h"

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::prover::summary {
namespace {

using Kind = ValueSort::Kind;
using Style = SymbolNotation::Style;

Precedence level_of(std::string_view sign) {
  if (is_listed(sign, "== !=")) return Precedence::Equality;
  if (is_listed(sign, "< <= > >=")) return Precedence::Order;
  if (is_listed(sign, "<< >>")) return Precedence::Shift;
  if (is_listed(sign, "+ -")) return Precedence::Sum;
  return is_listed(sign, "& | ^") ? Precedence::Bits : Precedence::Product;
}

// With brackets also where C needs none, but a reader does.
Formula infix(const Formula& left, std::string_view sign, const Formula& right, const ValueSort& sort) {
  const Precedence level = level_of(sign);
  const bool is_arithmetic = level == Precedence::Sum || level == Precedence::Product;
  const Precedence least =
      is_arithmetic ? level
                    : (level == Precedence::Bits || level == Precedence::Shift ? Precedence::Prefix : Precedence::Sum);
  const Precedence right_least =
      is_arithmetic ? (level == Precedence::Sum ? Precedence::Product : Precedence::Prefix) : least;
  return {fmt::format("{} {} {}", left.at(least), sign, right.at(right_least)), level, sort};
}

// As C's usual conversions have it.
ValueSort common(const ValueSort& a, const ValueSort& b) {
  return a.is_signed == true || b.is_signed == false ? ValueSort{.is_signed = b.is_signed}
                                                     : ValueSort{.is_signed = a.is_signed};
}

}  // namespace

std::size_t Formulas::age_of(Term term) {
  if (term.is_constant()) return 0;
  if (const auto known = ages_.find(term->id); known != ages_.end()) return known->second;
  const SymbolNotation* meaning = vocabulary_.find(term);
  std::size_t age = meaning != nullptr ? meaning->age : 0;
  for (const Term part : term->parts()) age = std::max(age, age_of(part));
  // A division comes after the test that guards it.
  if (is_division(term) && !term[1].is_constant()) ++age;
  return ages_[term->id] = age;
}

Formula Formulas::as(Term term, const ValueSort& sort) {
  if (term.is_constant()) return literal(term->value, sort);
  if (term.is(Op::Ite) && !has_name(term) && sort.kind != Kind::Integer) return choice(term, &sort);
  return converted(of(term), term.width(), sort);
}

// Where no other operand gives a constant its type.
Formula Formulas::alone(Term term, const ValueSort& sort) {
  return term.is_constant() ? literal(term->value, sort, /*stands_alone=*/true) : as(term, sort);
}

Formula Formulas::of(Term term) {
  if (has_name(term)) return names.at(term->id);
  if (term.is_constant()) return literal(term->value, term.width() == 1 ? kTruth : ValueSort(), /*stands_alone=*/true);
  if (term.is(Op::Variable) || term.is(Op::Call)) return meant(term);
  if (term.is(Op::Ite)) return choice(term, nullptr);
  if (term.is(Op::Extract)) return extracted(term);
  if (term.width() == 1) return condition(term, /*is_negated=*/false);
  if (term.is(Op::SignExtend)) return widened(term[0], term.width(), /*is_signed=*/true);
  if (term.is(Op::Concat) && term[0].is_zero()) return widened(term[1], term.width(), /*is_signed=*/false);
  if (term.is(Op::Concat)) {
    const Term high = apply(Op::Shl, zero_extend(term[0], term.width()), term.like(term[1].width()));
    return of(high | zero_extend(term[1], term.width()));
  }
  if (term.is(Op::Not)) {
    const Formula operand = as(term[0], {});
    return fitted({'~' + operand.at(Precedence::Prefix), Precedence::Prefix, operand.sort}, term.width());
  }
  if (term.is(Op::Add) || term.is(Op::Sub) || (term.is(Op::Mul) && term[1].is_constant() && !term[0].is(Op::Add))) {
    Total total = total_of(term);
    return is_address(total) ? pointer(std::move(total)) : sum(total);
  }
  return binary(term);
}

Formula Formulas::meant(Term term) {
  const SymbolNotation* meaning = vocabulary_.find(term);
  if (meaning != nullptr && meaning->style == Style::Address)
    return pointer(
        {{{{meaning->text, Precedence::Whole, meaning->sort}, term, llvm::APInt(64, 1)}}, llvm::APInt(64, 0)});
  if (meaning != nullptr && meaning->style == Style::Read && meaning->text.empty())
    return place(term[0], meaning->sort, term.width());
  if (meaning != nullptr && meaning->is_name_or_read()) return {meaning->text, Precedence::Whole, meaning->sort};
  if (term.is(Op::Variable)) return {term->name.find("exception") != std::string::npos ? "exception" : term->name};

  std::vector<Formula> operands;
  std::vector<std::string> texts;
  for (const auto& [position, part] : llvm::enumerate(term->parts())) {
    const bool is_first_cast = meaning != nullptr && meaning->style == Style::Prefix;
    const Formula& operand =
        operands.emplace_back(meaning == nullptr ? of(part)
                                                 : (is_first_cast ? alone(part, meaning->operands[position])
                                                                  : as(part, meaning->operands[position])));
    texts.push_back(operand.text);
  }
  if (meaning == nullptr || meaning->style == Style::Call) {
    const std::string name = meaning != nullptr ? meaning->text : std::string(split(term->symbol->name, ' ').front());
    return {fmt::format("{}({})", name, fmt::join(texts, ", ")), Precedence::Whole,
            meaning != nullptr ? meaning->sort : ValueSort()};
  }
  if (meaning->style == Style::Infix) return infix(operands[0], meaning->text, operands[1], meaning->sort);
  return {meaning->text + operands[0].at(texts[0].starts_with('-') ? Precedence::Whole : Precedence::Prefix),
          Precedence::Prefix, meaning->sort};
}

// Two terms in one sort, which is that of the first that is no constant.
std::pair<Formula, Formula> Formulas::alike(Term a, Term b) {
  if (a.is_constant() && !b.is_constant()) {
    auto [second, first] = alike(b, a);
    return {std::move(first), std::move(second)};
  }
  Formula first = of(a);
  if (first.sort.kind == Kind::Integer && !first.sort.is_signed && a.width() < 32)
    first = converted(first, a.width(), {.is_signed = true});
  const bool sign_matters = a.width() < 32 || b.is_constant();
  return {first, as(b, first.sort.kind != Kind::Integer || sign_matters ? first.sort : ValueSort())};
}

Formula Formulas::choice(Term term, const ValueSort* wanted) {
  auto [then, otherwise] =
      wanted != nullptr ? std::pair(as(term[1], *wanted), as(term[2], *wanted)) : alike(term[1], term[2]);
  const ValueSort sort = then.sort.kind == Kind::Integer ? common(then.sort, otherwise.sort) : then.sort;
  return {fmt::format("{} ? {} : {}", of(term[0]).at(Precedence::Either), then.at(Precedence::Either), otherwise.text),
          Precedence::Choice, sort};
}

Formula Formulas::condition(Term term, bool is_negated) {
  if (!has_name(term)) {
    if (term.is(Op::Not)) return condition(term[0], !is_negated);
    if (term.is(Op::Equal) || term.is(Op::ULess) || term.is(Op::SLess)) return comparison(term, is_negated);
    if (term.is(Op::And) || term.is(Op::Or)) {
      const bool is_both = term.is(Op::And) != is_negated;
      const Precedence level = is_both ? Precedence::Both : Precedence::Either;
      const std::size_t first = age_of(term[0]) <= age_of(term[1]) ? 0 : 1;
      const auto side = [&](std::size_t position) {
        const Formula formula = condition(term[position], is_negated);
        return formula.level == level ? formula.text : formula.at(Precedence::Equality);
      };
      return {side(first) + (is_both ? " && " : " || ") + side(1 - first), level, kTruth};
    }
    // On one bit, to add or to take away is to flip.
    if (term.is(Op::Xor) || term.is(Op::Add) || term.is(Op::Sub))
      return infix(of(term[0]), is_negated ? "==" : "!=", of(term[1]), kTruth);
    if (is_division(term) || llvm::is_contained({Op::Mul, Op::Shl, Op::LShr, Op::AShr}, term->op))
      give_up("it computes with single bits in a way that has no words");
  }
  const Formula formula = of(term);
  return is_negated ? Formula{'!' + formula.at(Precedence::Prefix), Precedence::Prefix, kTruth} : formula;
}

Formula Formulas::comparison(Term term, bool is_negated) {
  const bool is_swapped = term[0].is_constant() || (!term[1].is_constant() && age_of(term[0]) > age_of(term[1]));
  const Term a = term[is_swapped ? 1 : 0];
  const Term b = term[is_swapped ? 0 : 1];
  auto [left, right] = alike(a, b);
  const ValueSort sort{.is_signed = term.is(Op::Equal) ? std::nullopt : std::optional(term.is(Op::SLess))};
  if (left.sort.kind == Kind::Float ||
      (!term.is(Op::Equal) && (left.sort.kind != Kind::Pointer || term.is(Op::SLess)))) {
    left = converted(left, a.width(), sort);
    right = b.is_constant() ? literal(b->value, left.sort) : converted(right, b.width(), sort);
  }
  const char* order = is_swapped ? (is_negated ? "<=" : ">") : (is_negated ? ">=" : "<");
  return infix(left, term.is(Op::Equal) ? (is_negated ? "!=" : "==") : order, right, kTruth);
}

Formula Formulas::binary(Term term) {
  static const std::map<Op, std::pair<const char*, std::optional<bool>>> kOperators{
      {Op::And, {"&", {}}},     {Op::Or, {"|", {}}},       {Op::Xor, {"^", {}}},    {Op::Mul, {"*", {}}},
      {Op::UDiv, {"/", false}}, {Op::URem, {"%", false}},  {Op::SDiv, {"/", true}}, {Op::SRem, {"%", true}},
      {Op::Shl, {"<<", {}}},    {Op::LShr, {">>", false}}, {Op::AShr, {">>", true}}};
  const auto& [sign, is_signed] = kOperators.at(term->op);
  const ValueSort wanted{.is_signed = is_signed};
  if (level_of(sign) == Precedence::Shift) {
    const Formula left = alone(term[0], wanted);
    Formula amount = as(term[1], {});
    if (!amount.unwidened.empty()) amount = {amount.unwidened, Precedence::Choice};
    return fitted(infix(left, sign, amount, left.sort), term.width());
  }
  const bool is_swapped = !is_signed && !term[1].is_constant() && age_of(term[0]) > age_of(term[1]);
  const Formula left = as(term[is_swapped ? 1 : 0], wanted);
  const Formula right = as(term[is_swapped ? 0 : 1], term[1].is_constant() ? left.sort : wanted);
  return fitted(infix(left, sign, right, common(left.sort, right.sort)), term.width());
}

}  // namespace equiv::prover::summary
