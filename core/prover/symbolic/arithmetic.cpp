#include <llvm/IR/Operator.h>

#include "core/prover/program/opcodes.h"
#include "core/prover/symbolic/operations.h"

namespace equiv::prover {
namespace {

using llvm::Instruction;

constexpr const char* kOddFloats = "it uses floating point in a way that has no model, such as -ffast-math";
constexpr const char* kOddUseOfUnset = "it may compute with an uninitialised value";

Op op_of(const llvm::BinaryOperator& instruction) {
  if (const std::optional<Op> op = prover::op_of(instruction.getOpcode())) return *op;
  throw Unmodelled{kOddFloats};
}

void require_integer(SymbolicState& machine, const Scalar& value) {
  machine.doubt_if(nonzero(value.block), "it computes with an address");
}

Scalar with_unset(Term bits, Term unset) {
  Scalar value = Scalar::integer(bits);
  value.unset = unset;
  return value;
}

// A known 0 in one operand of `and` settles that bit, as a known 1 does for `or`. Bit-fields are written so.
Scalar bitwise(Op op, const Scalar& a, const Scalar& b) {
  Term unset = a.unset | b.unset;
  if (op == Op::And && !unset.is_zero()) unset &= (a.bits | a.unset) & (b.bits | b.unset);
  if (op == Op::Or && !unset.is_zero()) unset &= (~a.bits | a.unset) & (~b.bits | b.unset);
  return with_unset(apply(op, a.bits, b.bits), unset);
}

Scalar shift(SymbolicState& machine, Op op, const Scalar& a, const Scalar& amount) {
  const Term is_set = equal(amount.unset, 0);
  machine.silent_fault_if(~is_set, kOddUseOfUnset);
  machine.overflow_if(is_set & shifts_too_far(amount.bits));
  const Term places = places_shifted(amount.bits);
  const Term unset = a.unset.is_zero() ? a.unset : apply(op, a.unset, places);
  return with_unset(apply(op, a.bits, places), ite(is_set, unset, unset.like(-1)));
}

Scalar division(SymbolicState& machine, Op op, const Scalar& a, const Scalar& b) {
  machine.crash_if_unset(b);
  machine.crash_if(equal(b.bits, 0));
  if (op == Op::SDiv || op == Op::SRem) {
    const Term lowest = machine.pool().constant(llvm::APInt::getSignedMinValue(a.bits.width()));
    machine.crash_if(equal(a.unset, 0) & equal(a.bits, lowest) & equal(b.bits, b.bits.like(-1)));
  }
  return computed_from(machine, {a}, apply(op, a.bits, b.bits));
}

// Where nsw, nuw, exact or disjoint is untrue.
Term breaks_promise(const llvm::BinaryOperator& instruction, Op op, Term a, Term b) {
  Term broken = a->pool->truth(false);
  const Term result = apply(op, a, b);
  if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
    for (const bool is_signed : {false, true}) {
      if (!(is_signed ? instruction.hasNoSignedWrap() : instruction.hasNoUnsignedWrap())) continue;
      broken |=
          op == Op::Shl ? ~equal(apply(is_signed ? Op::AShr : Op::LShr, result, b), a) : overflows(op, a, b, is_signed);
    }
  } else if (llvm::isa<llvm::PossiblyExactOperator>(instruction) && instruction.isExact()) {
    broken = ~equal(apply(op == Op::UDiv || op == Op::SDiv ? Op::Mul : Op::Shl, result, b), a);
  } else if (instruction.hasPoisonGeneratingFlags()) {
    broken = nonzero(a & b);
  }
  return broken;
}

Term holds(llvm::CmpInst::Predicate predicate, Term a, Term b) {
  switch (predicate) {
    case llvm::CmpInst::ICMP_EQ: return equal(a, b);
    case llvm::CmpInst::ICMP_ULT: return unsigned_less(a, b);
    case llvm::CmpInst::ICMP_SLT: return signed_less(a, b);
    case llvm::CmpInst::ICMP_UGT: return unsigned_less(b, a);
    case llvm::CmpInst::ICMP_SGT: return signed_less(b, a);
    default: return ~holds(llvm::CmpInst::getInversePredicate(predicate), a, b);
  }
}

}  // namespace

Term overflows(Op op, Term a, Term b, bool is_signed) {
  const unsigned width = a.width();
  const unsigned wide = op == Op::Mul ? 2 * width : width + 1;
  const auto widen = [&](Term term) { return is_signed ? sign_extend(term, wide) : zero_extend(term, wide); };
  const Term exact = apply(op, widen(a), widen(b));
  if (!is_signed) return unsigned_less(widen(a.like(-1)), exact);
  const Term highest = a->pool->constant(llvm::APInt::getSignedMaxValue(width));
  return signed_less(exact, widen(~highest)) | signed_less(widen(highest), exact);
}

Term shifts_too_far(Term amount) { return ~unsigned_less(amount, amount.like(amount.width())); }

Term places_shifted(Term amount) {
  if (shifts_too_far(amount).is_false()) return amount;
  const Term reduced = amount & amount.like(static_cast<std::int64_t>(llvm::PowerOf2Ceil(amount.width()) - 1));
  return ite(amount->pool->named("shifts wrap around", 1), reduced, amount);
}

Term is_far(Term index, std::uint64_t stride) {
  const auto reach = static_cast<std::int64_t>(2 * kAddressSpace / std::max<std::uint64_t>(stride, 1));
  return signed_less(index, index.like(-reach)) | signed_less(index.like(reach), index);
}

Scalar computed_from(SymbolicState& machine, llvm::ArrayRef<Scalar> operands, Term bits) {
  Term is_unset = machine.pool().truth(false);
  for (const Scalar& operand : operands) {
    require_integer(machine, operand);
    const Term is_any_unset = nonzero(operand.unset);
    // The bits that are set might be enough to settle the result, and then there would be no fault.
    machine.doubt_if(is_any_unset & ~equal(operand.unset, operand.unset.like(-1)), kOddUseOfUnset);
    is_unset |= is_any_unset;
  }
  return with_unset(bits, ite(is_unset, bits.like(-1), bits.like(0)));
}

Scalar binary_operation(SymbolicState& machine, const llvm::BinaryOperator& instruction, const Scalar& a,
                        const Scalar& b) {
  const Op op = op_of(instruction);
  const Term broken = breaks_promise(instruction, op, a.bits, b.bits);
  if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
    machine.overflow_if(broken & equal(a.unset | b.unset, 0));
  } else {
    machine.silent_fault_if(broken, "it may subtract pointers that are not a whole number of elements apart");
  }
  if (op == Op::Sub && !(a.block.is_zero() && b.block.is_zero())) {
    const Term is_unknown = equal(a.block, kHiddenBlock) | equal(a.block, kTornBlock);
    machine.doubt_if(is_unknown | ~equal(a.block, b.block), "it computes with an address");
    return computed_from(machine, {with_unset(a.bits, a.unset), with_unset(b.bits, b.unset)}, a.bits - b.bits);
  }
  require_integer(machine, a);
  require_integer(machine, b);
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::Xor: return bitwise(op, a, b);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return shift(machine, op, a, b);
    case Op::Mul:
      // An even factor settles the low bits.
      machine.doubt_if(nonzero(a.unset | b.unset), kOddUseOfUnset);
      [[fallthrough]];
    case Op::Add:
    case Op::Sub: return computed_from(machine, {a, b}, apply(op, a.bits, b.bits));
    default: return division(machine, op, a, b);
  }
}

Term compare_values(const llvm::ICmpInst& instruction, const Scalar& a, const Scalar& b) {
  Term result = holds(instruction.getPredicate(), a.bits, b.bits);
  // A pointer just before its block still compares below it.
  if (instruction.isUnsigned() && !a.block.is_zero()) {
    result = ite(equal(a.block, kNoBlock), result, holds(instruction.getSignedPredicate(), a.bits, b.bits));
  }
  const Term if_apart = result->pool->truth(instruction.getPredicate() == llvm::CmpInst::ICMP_NE);
  return ite(equal(a.block, b.block), result, if_apart);
}

Scalar comparison(SymbolicState& machine, const llvm::ICmpInst& instruction, const Scalar& a, const Scalar& b) {
  if (!a.block.is_zero() || !b.block.is_zero()) {
    machine.check_comparable(a, b, instruction);
    if (instruction.isSigned()) throw Unmodelled{"it computes with an address"};
    if (instruction.isRelational()) {
      machine.doubt_if(nonzero(a.block) & (is_far(a.bits) | is_far(b.bits)),
                       "it may compare a pointer that is far out of bounds");
    }
  }
  return computed_from(machine, {with_unset(a.bits, a.unset), with_unset(b.bits, b.unset)},
                       compare_values(instruction, a, b));
}

Scalar conversion(SymbolicState& machine, const llvm::CastInst& instruction, const Scalar& a) {
  if (instruction.hasPoisonGeneratingFlags()) throw Unmodelled{"it uses a conversion that has no model"};
  const unsigned width = leaves_of(*instruction.getType(), instruction.getDataLayout()).front().width;
  switch (instruction.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::BitCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr: return a.resized(width);
    case Instruction::SExt:
      require_integer(machine, a);
      return with_unset(sign_extend(a.bits, width), sign_extend(a.unset, width));
    case Instruction::AddrSpaceCast: throw Unmodelled{"it uses another address space"};
    default: throw Unmodelled{kOddFloats};
  }
}

}  // namespace equiv::prover
