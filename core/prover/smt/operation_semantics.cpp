// What each operation means: on values, and on what is known about values.
#include <stdexcept>

#include "core/prover/smt/term.h"

namespace equiv::prover {
namespace {

using llvm::APInt;
using llvm::ConstantRange;
using llvm::KnownBits;

ConstantRange range_of_comparison(llvm::CmpInst::Predicate holds, const ConstantRange& a, const ConstantRange& b) {
  if (a.icmp(holds, b)) return {APInt(1, 1)};
  if (a.icmp(llvm::CmpInst::getInversePredicate(holds), b)) return {APInt(1, 0)};
  return ConstantRange::getFull(1);
}

ConstantRange range_of(const Expression& expression) {
  const unsigned width = expression.width;
  const ConstantRange& a = expression.operands[0]->facts.range;
  const ConstantRange& b = expression.parts().back()->facts.range;
  ConstantRange any = ConstantRange::getFull(width);
  // LLVM's ranges leave out the cases that it calls undefined. Here those have values.
  const auto can_be = [&](std::int64_t value) { return b.contains(expression.operands[1].like(value)->value); };
  const bool shifts_within = b.getUnsignedMax().ult(width);
  switch (expression.op) {
    case Op::Not: return a.binaryNot();
    case Op::And: return a.binaryAnd(b);
    case Op::Add: return a.add(b);
    case Op::Sub: return a.sub(b);
    case Op::Mul: return a.multiply(b);
    case Op::UDiv: return can_be(0) ? any : a.udiv(b);
    case Op::URem: return can_be(0) ? any : a.urem(b);
    case Op::SDiv: return can_be(0) || can_be(-1) ? any : a.sdiv(b);
    case Op::SRem: return can_be(0) || can_be(-1) ? any : a.srem(b);
    case Op::LShr: return shifts_within ? a.lshr(b) : any;
    case Op::AShr: return shifts_within ? a.ashr(b) : any;
    case Op::Equal: return range_of_comparison(llvm::CmpInst::ICMP_EQ, a, b);
    case Op::ULess: return range_of_comparison(llvm::CmpInst::ICMP_ULT, a, b);
    case Op::SLess: return range_of_comparison(llvm::CmpInst::ICMP_SLT, a, b);
    case Op::Ite: return expression.operands[1]->facts.range.unionWith(b);
    case Op::Extract: return expression.low_bit == 0 ? a.zextOrTrunc(width) : any;
    case Op::Concat: return expression.operands[0].is_zero() ? b.zeroExtend(width) : any;
    case Op::SignExtend: return a.signExtend(width);
    default: return any;
  }
}

KnownBits bits_of(const Expression& expression) {
  const unsigned width = expression.width;
  const KnownBits& a = expression.operands[0]->facts.bits;
  const KnownBits& b = expression.parts().back()->facts.bits;
  const bool shifts_within = b.getMaxValue().ult(width);
  switch (expression.op) {
    case Op::Not: return a ^ KnownBits::makeConstant(APInt::getAllOnes(width));
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Add:
    case Op::Sub: return KnownBits::computeForAddSub(expression.op == Op::Add, /*NSW=*/false, /*NUW=*/false, a, b);
    case Op::Mul: return KnownBits::mul(a, b);
    case Op::Shl: return shifts_within ? KnownBits::shl(a, b) : KnownBits(width);
    case Op::LShr: return shifts_within ? KnownBits::lshr(a, b) : KnownBits(width);
    case Op::Ite: return expression.operands[1]->facts.bits.intersectWith(b);
    case Op::Extract: return a.extractBits(width, expression.low_bit);
    case Op::Concat: return a.concat(b);
    case Op::SignExtend: return a.sext(width);
    default: return {width};
  }
}

}  // namespace

APInt compute(const Expression& expression, std::span<const APInt> operands) {
  const unsigned width = expression.width;
  const APInt& a = operands.front();
  const APInt& b = operands.back();
  switch (expression.op) {
    case Op::Not: return ~a;
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::UDiv: return b.isZero() ? APInt::getAllOnes(width) : a.udiv(b);
    case Op::URem: return b.isZero() ? a : a.urem(b);
    case Op::SDiv:
      if (b.isZero()) return a.isNegative() ? APInt(width, 1) : APInt::getAllOnes(width);
      return a.sdiv(b);
    case Op::SRem: return b.isZero() ? a : a.srem(b);
    case Op::Shl: return a.shl(b);
    case Op::LShr: return a.lshr(b);
    case Op::AShr: return a.ashr(b);
    case Op::Equal: return {1, a == b ? 1U : 0U};
    case Op::ULess: return {1, a.ult(b) ? 1U : 0U};
    case Op::SLess: return {1, a.slt(b) ? 1U : 0U};
    case Op::Ite: return a.isOne() ? operands[1] : b;
    case Op::Extract: return a.extractBits(width, expression.low_bit);
    case Op::Concat: return a.concat(b);
    case Op::SignExtend: return a.sext(width);
    case Op::Call: return expression.symbol->compute(operands);
    case Op::Constant:
    case Op::Variable: break;
  }
  throw std::logic_error("a term without operands is not an operation");
}

TermFacts deduce(const Expression& expression) {
  KnownBits bits = bits_of(expression);
  if (bits.isConstant()) return {bits.getConstant(), bits};
  return {range_of(expression).intersectWith(ConstantRange::fromKnownBits(bits, /*IsSigned=*/false)), std::move(bits)};
}

}  // namespace equiv::prover
