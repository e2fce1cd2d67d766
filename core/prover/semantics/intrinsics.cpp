// LLVM's intrinsics on integers.
#include "core/prover/semantics/evaluate.h"

namespace equiv::prover {
namespace {

using Words = llvm::ArrayRef<BitValue>;

Term count_ones(Term a) {
  Term count = a.like(0);
  for (unsigned bit = 0; bit < a.width(); ++bit) count = count + zero_extend(extract(a, bit, 1), a.width());
  return count;
}

Term reverse(Term a, unsigned piece) {
  Term reversed = extract(a, 0, piece);
  for (unsigned low = piece; low < a.width(); low += piece) reversed = concat(reversed, extract(a, low, piece));
  return reversed;
}

BitValue count_zeros(Words operands, bool is_leading, FaultSink& faults) {
  const Term a = operands[0].bits;
  Term count = a.like(a.width());
  for (unsigned zeros = a.width(); zeros-- > 0;)
    count = ite(extract(a, is_leading ? a.width() - 1 - zeros : zeros, 1), a.like(zeros), count);
  // Poison is no fault until it is used: ffs() computes this for zero, then discards it.
  BitValue result = computed_from(operands[0], count, faults);
  result.unset |= ite(operands[1].bits & equal(a, 0), a.like(-1), a.like(0));
  return result;
}

Term funnel_shift(Words operands, bool is_left) {
  const unsigned width = operands[0].bits.width();
  const Term both = concat(operands[0].bits, operands[1].bits);
  const Term amount = zero_extend(apply(Op::URem, operands[2].bits, operands[2].bits.like(width)), 2 * width);
  return extract(apply(is_left ? Op::Shl : Op::LShr, both, amount), is_left ? width : 0, width);
}

BitValue checked_arithmetic(const llvm::WithOverflowInst& call, Words operands, FaultSink& faults) {
  const llvm::DataLayout& layout = call.getDataLayout();
  const Op op = op_of(call.getBinaryOp()).value_or(Op::Add);
  const Term has_overflowed = overflows(op, operands[0].bits, operands[1].bits, call.isSigned());
  return BitValue::uninitialised(*has_overflowed->pool, width_of(*call.getType(), layout))
      .with(wrapping(op, operands[0], operands[1], faults), 0)
      .with(computed_from(operands, has_overflowed, faults), offset_in(*call.getType(), 1, layout));
}

}  // namespace

std::optional<BitValue> evaluate_intrinsic(const llvm::IntrinsicInst& call, Words operands, FaultSink& faults) {
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call))
    return checked_arithmetic(*checked, operands, faults);
  if (operands.empty()) return std::nullopt;
  const auto [a, unset] = operands.front();
  const auto result = [&](Term bits) { return computed_from(operands, bits, faults); };
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call))
    return result(ite(holds(extreme->getPredicate(), a, operands[1].bits), a, operands[1].bits));
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::expect_with_probability:
    case llvm::Intrinsic::threadlocal_address: return operands.front();
    case llvm::Intrinsic::bswap: return BitValue{reverse(a, 8), reverse(unset, 8)};
    case llvm::Intrinsic::bitreverse: return BitValue{reverse(a, 1), reverse(unset, 1)};
    case llvm::Intrinsic::ctlz: return count_zeros(operands, /*is_leading=*/true, faults);
    case llvm::Intrinsic::cttz: return count_zeros(operands, /*is_leading=*/false, faults);
    case llvm::Intrinsic::ctpop: return result(count_ones(a));
    case llvm::Intrinsic::fshl: return result(funnel_shift(operands, /*is_left=*/true));
    case llvm::Intrinsic::fshr: return result(funnel_shift(operands, /*is_left=*/false));
    case llvm::Intrinsic::abs:
      faults.overflow_if(operands[1].bits & overflows(Op::Sub, a.like(0), a, /*is_signed=*/true));
      return computed_from(operands[0], ite(signed_less(a, a.like(0)), a.like(0) - a, a), faults);
    default: return std::nullopt;
  }
}

}  // namespace equiv::prover
