#include "core/prover/lockstep/word.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "core/prover/program/linked_module.h"
#include "core/prover/program/opcodes.h"
#include "core/prover/smt/floats.h"
#include "core/prover/symbolic/operations.h"

namespace equiv::prover::lockstep {
namespace {

using llvm::cast;
using llvm::Instruction;
using Words = llvm::ArrayRef<Word>;

constexpr std::uint64_t kWidestWord = 1 << 14;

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
Word bitwise(Op op, const Word& a, const Word& b) {
  const Term unset = a.unset | b.unset;
  if (op == Op::Xor) return {a.bits ^ b.bits, unset};
  if (op == Op::And) return {a.bits & b.bits, unset & (a.bits | a.unset) & (b.bits | b.unset)};
  return {joined(a.bits, b.bits), unset & (~a.bits | a.unset) & (~b.bits | b.unset)};
}

Word shift(Op op, const Word& a, const Word& amount, Faults& faults) {
  faults.use(amount);
  faults.has_overflowed |= shifts_too_far(amount.bits);
  const Term places = places_shifted(amount.bits);
  return {shifted(op, a.bits, places), a.unset.is_zero() ? a.unset : shifted(op, a.unset, places)};
}

Word division(Op op, const Word& a, const Word& b, Faults& faults) {
  faults.use(b);
  faults.has_crashed |= equal(b.bits, 0);
  if (op == Op::SDiv || op == Op::SRem) {
    const Term lowest = a.bits->pool->constant(llvm::APInt::getSignedMinValue(a.bits.width()));
    faults.has_crashed |= equal(a.bits, lowest) & equal(b.bits, b.bits.like(-1));
  }
  return computed_from(a, apply(op, a.bits, b.bits));
}

Word binary(const Instruction& instruction, Op op, const Word& a, const Word& b, Faults& faults) {
  if (instruction.isBitwiseLogicOp()) return bitwise(op, a, b);
  if (instruction.isShift()) return shift(op, a, b, faults);
  if (instruction.isIntDivRem()) return division(op, a, b, faults);
  if (instruction.hasNoSignedWrap()) faults.has_overflowed |= overflows(op, a.bits, b.bits, /*is_signed=*/true);
  if (instruction.hasNoUnsignedWrap()) faults.has_overflowed |= overflows(op, a.bits, b.bits, /*is_signed=*/false);
  return computed_from({a, b}, apply(op, a.bits, b.bits));
}

Term holds(llvm::CmpInst::Predicate predicate, Term a, Term b) {
  if (predicate == llvm::CmpInst::ICMP_EQ) return equal(a, b);
  if (llvm::ICmpInst::isGT(predicate)) return holds(llvm::CmpInst::getSwappedPredicate(predicate), b, a);
  if (llvm::ICmpInst::isLT(predicate)) return apply(llvm::CmpInst::isSigned(predicate) ? Op::SLess : Op::ULess, a, b);
  return ~holds(llvm::CmpInst::getInversePredicate(predicate), a, b);
}

Word element_address(const llvm::GetElementPtrInst& address, Words operands) {
  const llvm::DataLayout& layout = address.getDataLayout();
  Term sum = operands.front().bits;
  auto step = llvm::gep_type_begin(address);
  for (const Word& operand : operands.drop_front()) {
    const Term index = operand.bits.width() < 64 ? sign_extend(operand.bits, 64) : extract(operand.bits, 0, 64);
    llvm::StructType* record = step.getStructTypeOrNull();
    sum = sum + (record != nullptr
                     ? sum.like(layout.getStructLayout(record)->getElementOffset(index->value.getZExtValue()))
                     : index * sum.like(step.getSequentialElementStride(layout)));
    ++step;
  }
  return computed_from(operands, sum);
}

Word checked_arithmetic(const llvm::WithOverflowInst& call, Words operands) {
  const llvm::DataLayout& layout = call.getDataLayout();
  const Op op = op_of(call.getBinaryOp()).value_or(Op::Add);
  const Term a = operands[0].bits;
  const Term b = operands[1].bits;
  return Word::uninitialised(*a->pool, width_of(*call.getType(), layout))
      .with(computed_from(operands, apply(op, a, b)), 0)
      .with(computed_from(operands, overflows(op, a, b, call.isSigned())), offset_in(*call.getType(), 1, layout));
}

Term with_bytes_swapped(Term a) {
  return a.width() == 8 ? a : concat(extract(a, 0, 8), with_bytes_swapped(extract(a, 8, a.width() - 8)));
}

std::optional<Word> intrinsic(const llvm::IntrinsicInst& call, Words operands, Faults& faults) {
  if (const auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call))
    return checked_arithmetic(*checked, operands);
  if (operands.empty() || call.getType()->isVoidTy() || call.getType()->isFPOrFPVectorTy()) return std::nullopt;
  const Term a = operands.front().bits;
  if (const auto* extreme = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&call))
    return computed_from(operands, ite(holds(extreme->getPredicate(), a, operands[1].bits), a, operands[1].bits));
  switch (call.getIntrinsicID()) {
    case llvm::Intrinsic::expect:
    case llvm::Intrinsic::expect_with_probability:
    case llvm::Intrinsic::threadlocal_address: return operands.front();
    case llvm::Intrinsic::bswap: return Word{with_bytes_swapped(a), with_bytes_swapped(operands.front().unset)};
    case llvm::Intrinsic::abs:
      faults.has_overflowed |= operands[1].bits & overflows(Op::Sub, a.like(0), a, /*is_signed=*/true);
      return computed_from(operands, ite(signed_less(a, a.like(0)), a.like(0) - a, a));
    default: break;
  }
  const bool is_pure = call.doesNotAccessMemory() && (call.getCalledFunction()->isSpeculatable() ||
                                                      call.getIntrinsicID() == llvm::Intrinsic::eh_typeid_for ||
                                                      call.getIntrinsicID() == llvm::Intrinsic::is_constant);
  if (!is_pure) return std::nullopt;
  const unsigned width = width_of(*call.getType(), call.getDataLayout());
  return computed_from(operands, uninterpreted(call.getCalledFunction()->getName().str(), width, bits_of(operands)));
}

bool works_on_vectors(const Instruction& instruction) {
  const auto is_vector = [](const llvm::Value* value) { return value->getType()->isVectorTy(); };
  return !llvm::isa<llvm::BitCastInst, llvm::ExtractValueInst, llvm::InsertValueInst>(instruction) &&
         (is_vector(&instruction) || llvm::any_of(instruction.operand_values(), is_vector));
}

}  // namespace

Word Word::uninitialised(TermPool& pool, unsigned width) { return {pool.constant(width, 0), ~pool.constant(width, 0)}; }

Word Word::resized(unsigned width) const {
  const auto resize = [&](Term term) {
    return width < term.width() ? extract(term, 0, width) : zero_extend(term, width);
  };
  return {resize(bits), resize(unset)};
}

Word Word::with(const Word& part, unsigned low_bit) const {
  const auto splice = [&](Term whole, Term piece) {
    const unsigned high = low_bit + piece.width();
    if (low_bit > 0) piece = concat(piece, extract(whole, 0, low_bit));
    return high < whole.width() ? concat(extract(whole, high, whole.width() - high), piece) : piece;
  };
  return {splice(bits, part.bits), splice(unset, part.unset)};
}

Word select(Term condition, const Word& then, const Word& otherwise) {
  return {ite(condition, then.bits, otherwise.bits), ite(condition, then.unset, otherwise.unset)};
}

unsigned width_of(llvm::Type& type, const llvm::DataLayout& layout) {
  const std::uint64_t width = type.isSized() && !type.isScalableTy() ? layout.getTypeSizeInBits(&type) : 0;
  if (width == 0 || width > kWidestWord) give_up("it uses a type that has no model");
  return width;
}

unsigned offset_in(llvm::Type& aggregate, llvm::ArrayRef<unsigned> indices, const llvm::DataLayout& layout) {
  if (indices.empty()) return 0;
  llvm::Type& member = *llvm::ExtractValueInst::getIndexedType(&aggregate, indices.front());
  auto* record = llvm::dyn_cast<llvm::StructType>(&aggregate);
  const std::uint64_t bytes = record != nullptr ? layout.getStructLayout(record)->getElementOffset(indices.front())
                                                : indices.front() * layout.getTypeAllocSize(&member);
  return 8 * bytes + offset_in(member, indices.drop_front(), layout);
}

Word computed_from(Words operands, Term bits) {
  Term is_unset = bits->pool->truth(false);
  for (const Word& operand : operands) is_unset |= nonzero(operand.unset);
  return {bits, ite(is_unset, bits.like(-1), bits.like(0))};
}

llvm::SmallVector<Term> bits_of(Words words) {
  return llvm::to_vector(llvm::map_range(words, [](const Word& word) { return word.bits; }));
}

std::optional<Word> evaluate(const Instruction& instruction, Words operands, Faults& faults) {
  if (works_on_vectors(instruction)) return std::nullopt;
  if (const auto real = float_operation(instruction, bits_of(operands))) return computed_from(operands, *real);
  if (const auto op = op_of(instruction.getOpcode())) return binary(instruction, *op, operands[0], operands[1], faults);
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) return intrinsic(*call, operands, faults);
  const llvm::DataLayout& layout = instruction.getDataLayout();
  const auto width = [&] { return width_of(*instruction.getType(), layout); };
  switch (instruction.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::BitCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::Freeze: return operands[0].resized(width());
    case Instruction::SExt:
      return Word{sign_extend(operands[0].bits, width()), sign_extend(operands[0].unset, width())};
    case Instruction::ICmp:
      return computed_from(operands,
                           holds(cast<llvm::ICmpInst>(instruction).getPredicate(), operands[0].bits, operands[1].bits));
    case Instruction::Select: faults.use(operands[0]); return select(operands[0].bits, operands[1], operands[2]);
    case Instruction::GetElementPtr: return element_address(cast<llvm::GetElementPtrInst>(instruction), operands);
    case Instruction::ExtractValue: {
      const auto indices = cast<llvm::ExtractValueInst>(instruction).getIndices();
      const unsigned low_bit = offset_in(*instruction.getOperand(0)->getType(), indices, layout);
      return Word{extract(operands[0].bits, low_bit, width()), extract(operands[0].unset, low_bit, width())};
    }
    case Instruction::InsertValue:
      return operands[0].with(operands[1], offset_in(*instruction.getType(),
                                                     cast<llvm::InsertValueInst>(instruction).getIndices(), layout));
    default: return std::nullopt;
  }
}

}  // namespace equiv::prover::lockstep
