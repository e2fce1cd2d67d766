// The Formulas for constants, conversions and sums.
#include <cmath>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/prover/summary/formulas.h"

namespace equiv::prover::summary {
namespace {

using Kind = ValueSort::Kind;

bool is_standard(unsigned width) { return width >= 8 && llvm::isPowerOf2_32(width); }
unsigned room_for(unsigned width) { return std::max<unsigned>(32, llvm::PowerOf2Ceil(width)); }

Formula cast(const Formula& formula, const ValueSort& sort, unsigned width) {
  return {fmt::format("({}){}", type_name(sort, width), formula.at(Precedence::Prefix)), Precedence::Prefix, sort};
}

template <class Real>
std::string real_text(Real real, const char* suffix) {
  if (std::isnan(real)) return "NAN";
  if (std::isinf(real)) return real < 0 ? "-INFINITY" : "INFINITY";
  const std::string text = fmt::format("{}", real);
  return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") + suffix;
}

std::string number_text(const llvm::APInt& value, bool is_signed) {
  if (is_signed && value.isMinSignedValue() && value.getBitWidth() >= 32)
    return value.getBitWidth() == 32 ? "INT_MIN" : "LONG_MIN";
  const bool is_mask = value.ugt(255) && (value.isShiftedMask() && !value.isPowerOf2());
  if ((is_signed && value.isNegative()) || (!is_mask && value.getActiveBits() < (is_signed ? 64 : 32)))
    return llvm::toString(value, 10, is_signed);
  return "0x" + llvm::StringRef(llvm::toString(value, 16, /*Signed=*/false)).lower();
}

}  // namespace

Formula Formulas::literal(const llvm::APInt& value, const ValueSort& sort, bool stands_alone) {
  const unsigned width = value.getBitWidth();
  Formula formula{.sort = sort};
  if (sort.kind == Kind::Float && (width == 32 || width == 64)) {
    formula.text = width == 32 ? real_text(value.bitsToFloat(), "f") : real_text(value.bitsToDouble(), "");
  } else if (sort.kind == Kind::Float) {
    return converted(literal(value, {.is_signed = false}), width, sort);
  } else if (sort.kind == Kind::Pointer) {
    return value.isZero() ? Formula{"NULL", Precedence::Whole, sort}
                          : cast(literal(value, {.is_signed = false}), sort, width);
  } else if (sort.kind == Kind::Bool && value.ule(1)) {
    formula.text = value.isOne() ? "true" : "false";
  } else {
    const bool is_signed = sort.is_signed.value_or(is_standard(width));
    formula = {number_text(value, is_signed), Precedence::Whole, {.is_signed = is_signed}};
    // In hexadecimal, C may take it for unsigned.
    if (is_signed && width > 32 && value.getActiveBits() == 32) stands_alone = true;
    if (stands_alone && !formula.text.ends_with("_MIN"))
      formula.text += std::string(is_signed || width == 8 || width == 16 ? "" : "u") + (width > 32 ? "l" : "");
    if (stands_alone && width > 64) return cast(formula, formula.sort, width);
  }
  if (formula.text.starts_with('-')) formula.level = Precedence::Prefix;
  return formula;
}

Formula Formulas::converted(Formula formula, unsigned width, const ValueSort& sort) {
  if (formula.sort.kind == sort.kind && sort.kind != Kind::Integer) return formula;
  if (formula.sort.kind == Kind::Float)
    formula = {"bits_of(" + formula.text + ')', Precedence::Whole, {.is_signed = false}};
  if (formula.sort.kind == Kind::Pointer) formula = cast(formula, {.is_signed = sort.is_signed.value_or(false)}, width);
  if (sort.kind == Kind::Float)
    return {fmt::format("{}_from_bits({})", width == 32 ? "float" : "double", formula.text), Precedence::Whole, sort};
  if (sort.kind == Kind::Pointer) return cast(formula, sort, width);
  if (sort.kind == Kind::Bool) return formula;
  if (formula.sort.kind == Kind::Bool) formula.sort = {.is_signed = false};
  if (!sort.is_signed || sort.is_signed == formula.sort.is_signed) return formula;
  if (is_standard(width) || !*sort.is_signed) return cast(formula, sort, std::max(width, 2U));
  const unsigned spare = room_for(width) - width;
  const Formula at_top{fmt::format("{} << {}", formula.at(Precedence::Prefix), spare), Precedence::Shift};
  return {fmt::format("{} >> {}", cast(at_top, sort, room_for(width)).text, spare), Precedence::Shift, sort};
}

// C computes in int or wider.
Formula Formulas::fitted(Formula formula, unsigned width) {
  if (width >= 32 && is_standard(width)) return formula;
  if (is_standard(width)) return cast(formula, {.is_signed = formula.sort.is_signed.value_or(true)}, width);
  const ValueSort room{.is_signed = false};
  return {fmt::format("{} & {}", cast(formula, room, room_for(width)).text,
                      number_text(llvm::APInt::getAllOnes(width), false)),
          Precedence::Bits, room};
}

Formulas::Total Formulas::total_of(Term term) {
  LinearSum sum = as_sum(term, [&](Term part) { return has_name(part); });
  // What is added comes before what is taken away.
  const auto rank = [&](const LinearSum::Part& part) {
    return std::tuple(part.times.isNegative(), age_of(part.term), part.term->id);
  };
  llvm::sort(sum.parts, [&](const LinearSum::Part& a, const LinearSum::Part& b) { return rank(a) < rank(b); });
  Total total{.constant = sum.constant};
  for (const auto& [part, times] : sum.parts) total.addends.push_back({of(part), part, times});
  return total;
}

Formula Formulas::sum(const Total& total) {
  const unsigned width = total.constant.getBitWidth();
  Formula whole{.level = Precedence::Sum, .sort = {.is_signed = true}};
  std::vector<Formula> operands;
  for (const Addend& addend : total.addends) {
    const std::optional<bool> is_signed = operands.emplace_back(converted(addend.formula, width, {})).sort.is_signed;
    if (whole.sort.is_signed != false && is_signed != true) whole.sort.is_signed = is_signed;
  }
  const auto is_taken_away = [](const llvm::APInt& amount) {
    return amount.isNegative() && !amount.isMinSignedValue() && (-amount).getActiveBits() <= 16;
  };
  const auto add = [&](bool is_minus, const std::string& text) {
    whole.text += (whole.text.empty() ? (is_minus ? "-" : "") : (is_minus ? " - " : " + ")) + text;
  };
  const auto add_constant = [&] {
    const bool is_minus = !total.addends.empty() && is_taken_away(total.constant);
    add(is_minus, literal(is_minus ? -total.constant : total.constant, whole.sort).text);
  };
  const bool leads = total.addends.empty() || (is_taken_away(total.addends.front().times) && !total.constant.isZero() &&
                                               !total.constant.isNegative());
  if (leads) add_constant();
  for (const auto& [addend, operand] : llvm::zip_equal(total.addends, operands)) {
    const bool is_minus = is_taken_away(addend.times);
    const llvm::APInt times = is_minus ? -addend.times : addend.times;
    const bool is_bare = times.isOne() && !(is_minus && whole.text.empty());
    const std::string text = operand.at(is_bare ? Precedence::Product : Precedence::Prefix);
    add(is_minus, times.isOne() ? (text.starts_with('-') ? '(' + text + ')' : text)
                                : literal(times, whole.sort).text + " * " + text);
  }
  if (!leads && !total.constant.isZero()) add_constant();
  if (total.addends.size() + (total.constant.isZero() ? 0 : 1) == 1) whole.level = Precedence::Product;
  return fitted(std::move(whole), width);
}

Formula Formulas::widened(Term term, unsigned width, bool is_signed) {
  Formula narrow = as(term, {.is_signed = is_signed});
  if (width == 32 && (term.width() == 1 || is_standard(term.width()))) {
    narrow.sort = {.is_signed = true};
    return narrow;
  }
  const ValueSort sort{.is_signed = is_standard(width) && (is_signed || term.width() < 32)};
  Formula wide = is_standard(width) || !is_signed ? cast(narrow, sort, width) : fitted(narrow, width);
  if (is_standard(width)) wide.unwidened = narrow.text;
  return wide;
}

Formula Formulas::extracted(Term term) {
  const unsigned width = term.width();
  Formula whole = of(term[0]);
  if (whole.sort.kind == Kind::Bool && term->low_bit == 0) return whole;
  whole = converted(whole, term[0].width(), {});
  if (term->low_bit > 0)
    whole = {fmt::format("{} >> {}", whole.at(Precedence::Prefix), term->low_bit), Precedence::Shift, whole.sort};
  if (width == 1) return {fmt::format("({} & 1) != 0", whole.at(Precedence::Prefix)), Precedence::Equality, kTruth};
  return is_standard(width) ? cast(whole, {.is_signed = whole.sort.is_signed.value_or(true)}, width)
                            : fitted(whole, width);
}

}  // namespace equiv::prover::summary
