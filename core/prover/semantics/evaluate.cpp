#include "core/prover/semantics/evaluate.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "core/prover/program/patterns.h"
#include "core/prover/smt/floats.h"

namespace equiv::prover {
namespace {

using llvm::cast;
using llvm::Instruction;
using Words = llvm::ArrayRef<BitValue>;

constexpr const char* kBrokenPromise = "it may break a promise that its IR makes";

// Bytes that are put together with shifts and ors come out as the same term as a load of them all.
Term shifted(Op op, Term a, Term amount) {
  const unsigned width = a.width();
  if (!amount.is_constant() || amount.is_zero() || amount->value.uge(width)) return apply(op, a, amount);
  const unsigned places = amount->value.getZExtValue();
  if (op == Op::Shl) return concat(extract(a, 0, width - places), a->pool->constant(places, 0));
  const Term high = extract(a, places, width - places);
  return op == Op::LShr ? zero_extend(high, width) : sign_extend(high, width);
}

Term joined(Term a, Term b) {
  for (const auto& [high, low] : {std::pair(a, b), std::pair(b, a)}) {
    const unsigned seam = high->facts.bits.countMinTrailingZeros();
    if (seam > 0 && seam < a.width() && low->facts.bits.countMaxActiveBits() <= seam)
      return concat(extract(high, seam, a.width() - seam), extract(low, 0, seam));
  }
  return a | b;
}

// A known 0 in one operand of `and` settles that bit, as a known 1 does for `or`.
BitValue bitwise(Op op, const BitValue& a, const BitValue& b) {
  const Term unset = a.unset | b.unset;
  if (op == Op::Xor) return {a.bits ^ b.bits, unset};
  if (op == Op::And) return {a.bits & b.bits, unset & (a.bits | a.unset) & (b.bits | b.unset)};
  return {joined(a.bits, b.bits), unset & (~a.bits | a.unset) & (~b.bits | b.unset)};
}

Term shifts_too_far(Term amount) { return ~unsigned_less(amount, amount.like(amount.width())); }

// Past the width, a scalar instruction takes the amount modulo the width, while vector code and constant folding shift
// every bit out. A proof must hold either way.
Term places_shifted(Term amount) {
  if (shifts_too_far(amount).is_false()) return amount;
  const Term reduced = amount & amount.like(static_cast<std::int64_t>(llvm::PowerOf2Ceil(amount.width()) - 1));
  return ite(amount->pool->named("shifts wrap around", 1), reduced, amount);
}

BitValue shift(Op op, const BitValue& a, const BitValue& amount, FaultSink& faults) {
  const Term is_set = equal(amount.unset, 0);
  faults.use_silently(amount);
  faults.overflow_if(is_set & shifts_too_far(amount.bits));
  const Term places = places_shifted(amount.bits);
  const Term unset = a.unset.is_zero() ? a.unset : shifted(op, a.unset, places);
  return {shifted(op, a.bits, places), ite(is_set, unset, unset.like(-1))};
}

BitValue division(Op op, const BitValue& a, const BitValue& b, FaultSink& faults) {
  faults.use(b);
  faults.crash_if(equal(b.bits, 0));
  if (op == Op::SDiv || op == Op::SRem) {
    const Term lowest = a.bits->pool->constant(llvm::APInt::getSignedMinValue(a.bits.width()));
    faults.crash_if(equal(a.unset, 0) & equal(a.bits, lowest) & equal(b.bits, b.bits.like(-1)));
  }
  return computed_from(a, apply(op, a.bits, b.bits), faults);
}

// Where nsw, nuw, exact or disjoint is untrue.
Term breaks_promise(const Instruction& instruction, Op op, Term a, Term b) {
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

// Where a conversion's nneg, nsw or nuw is untrue.
Term loses_value(const Instruction& conversion, Term a, unsigned width) {
  const auto* truncation = llvm::dyn_cast<llvm::TruncInst>(&conversion);
  if (truncation == nullptr) return signed_less(a, a.like(0));
  const Term kept = extract(a, 0, width);
  return (a->pool->truth(truncation->hasNoSignedWrap()) & ~equal(sign_extend(kept, a.width()), a)) |
         (a->pool->truth(truncation->hasNoUnsignedWrap()) & ~equal(zero_extend(kept, a.width()), a));
}

void check_promise(const Instruction& instruction, Op op, const BitValue& a, const BitValue& b, FaultSink& faults) {
  using namespace llvm::PatternMatch;
  const Term broken = breaks_promise(instruction, op, a.bits, b.bits);
  if (llvm::isa<llvm::OverflowingBinaryOperator>(instruction)) {
    faults.overflow_if(broken & equal(a.unset | b.unset, 0));
  } else if (op == Op::SDiv || match(instruction.getOperand(0), m_Sub(m_PtrToInt(m_Value()), m_Value()))) {
    faults.misaligned_if(broken);
  } else {
    faults.silent_fault_if(broken, kBrokenPromise);
  }
}

BitValue binary(const Instruction& instruction, Op op, const BitValue& a, const BitValue& b, FaultSink& faults) {
  if (instruction.hasPoisonGeneratingFlags()) check_promise(instruction, op, a, b, faults);
  if (instruction.isBitwiseLogicOp()) return bitwise(op, a, b);
  if (instruction.isShift()) return shift(op, a, b, faults);
  return instruction.isIntDivRem() ? division(op, a, b, faults) : wrapping(op, a, b, faults);
}

}  // namespace

std::optional<Op> op_of(unsigned opcode) {
  switch (opcode) {
    case Instruction::And: return Op::And;
    case Instruction::Or: return Op::Or;
    case Instruction::Xor: return Op::Xor;
    case Instruction::Add: return Op::Add;
    case Instruction::Sub: return Op::Sub;
    case Instruction::Mul: return Op::Mul;
    case Instruction::UDiv: return Op::UDiv;
    case Instruction::URem: return Op::URem;
    case Instruction::SDiv: return Op::SDiv;
    case Instruction::SRem: return Op::SRem;
    case Instruction::Shl: return Op::Shl;
    case Instruction::LShr: return Op::LShr;
    case Instruction::AShr: return Op::AShr;
    default: return std::nullopt;
  }
}

Term holds(llvm::CmpInst::Predicate predicate, Term a, Term b) {
  if (predicate == llvm::CmpInst::ICMP_EQ) return equal(a, b);
  if (llvm::ICmpInst::isGT(predicate)) return holds(llvm::CmpInst::getSwappedPredicate(predicate), b, a);
  if (llvm::ICmpInst::isLT(predicate)) return apply(llvm::CmpInst::isSigned(predicate) ? Op::SLess : Op::ULess, a, b);
  return ~holds(llvm::CmpInst::getInversePredicate(predicate), a, b);
}

Term overflows(Op op, Term a, Term b, bool is_signed) {
  const unsigned width = a.width();
  const unsigned wide = op == Op::Mul ? 2 * width : width + 1;
  const auto widen = [&](Term term) { return extend(term, wide, is_signed); };
  const Term exact = apply(op, widen(a), widen(b));
  if (!is_signed) return unsigned_less(widen(a.like(-1)), exact);
  const Term highest = a->pool->constant(llvm::APInt::getSignedMaxValue(width));
  return signed_less(exact, widen(~highest)) | signed_less(widen(highest), exact);
}

Term displaced(Term start, const llvm::GetElementPtrInst& address, Words indices,
               llvm::function_ref<void(Term index, std::uint64_t stride)> on_element) {
  const llvm::DataLayout& layout = address.getDataLayout();
  auto step = llvm::gep_type_begin(address);
  for (const Term given : bits_of(indices)) {
    const Term index = given.width() < 64 ? sign_extend(given, 64) : extract(given, 0, 64);
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      start = start + start.like(layout.getStructLayout(record)->getElementOffset(index->value.getZExtValue()));
    } else {
      if (on_element) on_element(index, step.getSequentialElementStride(layout));
      start = start + index * start.like(step.getSequentialElementStride(layout));
    }
    ++step;
  }
  return start;
}

BitValue computed_from(Words operands, Term bits, FaultSink& faults) {
  Term is_unset = bits->pool->truth(false);
  for (const BitValue& operand : operands) {
    faults.spread(operand, /*is_factor=*/false);
    is_unset |= nonzero(operand.unset);
  }
  return {bits, ite(is_unset, bits.like(-1), bits.like(0))};
}

BitValue wrapping(Op op, const BitValue& a, const BitValue& b, FaultSink& faults) {
  if (op == Op::Mul) faults.spread({a.bits, a.unset | b.unset}, /*is_factor=*/true);
  return computed_from({a, b}, apply(op, a.bits, b.bits), faults);
}

std::optional<BitValue> evaluate(const Instruction& instruction, Words operands, FaultSink& faults) {
  const bool only_moves = llvm::isa<llvm::BitCastInst, llvm::ExtractValueInst, llvm::InsertValueInst>(instruction);
  if (!only_moves && uses_vectors(instruction)) return std::nullopt;
  if (const auto real = float_operation(instruction, bits_of(operands))) return computed_from(operands, *real, faults);
  if (const auto op = op_of(instruction.getOpcode())) return binary(instruction, *op, operands[0], operands[1], faults);
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return evaluate_intrinsic(*call, operands, faults);
  const llvm::DataLayout& layout = instruction.getDataLayout();
  const auto width = [&] { return width_of(*instruction.getType(), layout); };
  if (instruction.isCast() && instruction.hasPoisonGeneratingFlags())
    faults.silent_fault_if(loses_value(instruction, operands[0].bits, width()), kBrokenPromise);
  switch (instruction.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::BitCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::Freeze: return operands[0].resized(width());
    case Instruction::SExt:
      return BitValue{sign_extend(operands[0].bits, width()), sign_extend(operands[0].unset, width())};
    case Instruction::ICmp:
      return computed_from(operands,
                           holds(cast<llvm::ICmpInst>(instruction).getPredicate(), operands[0].bits, operands[1].bits),
                           faults);
    case Instruction::Select:
      faults.use_silently(operands[0]);
      return select(operands[0].bits, operands[1], operands[2]);
    case Instruction::GetElementPtr:
      return computed_from(
          operands, displaced(operands[0].bits, cast<llvm::GetElementPtrInst>(instruction), operands.drop_front()),
          faults);
    case Instruction::ExtractValue: {
      const auto indices = cast<llvm::ExtractValueInst>(instruction).getIndices();
      const unsigned low_bit = offset_in(*instruction.getOperand(0)->getType(), indices, layout);
      return operands[0].part(low_bit, width());
    }
    case Instruction::InsertValue:
      return operands[0].with(operands[1], offset_in(*instruction.getType(),
                                                     cast<llvm::InsertValueInst>(instruction).getIndices(), layout));
    default: return std::nullopt;
  }
}

}  // namespace equiv::prover
