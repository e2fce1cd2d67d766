// Arithmetic where an operand may be a pointer, which is a block and an offset here. The rest is semantics/evaluate.h.
#include "core/prover/symbolic/operations.h"

namespace equiv::prover {
namespace {

constexpr const char* kComputesWithAddress = "it computes with an address";

void require_integers(SymbolicState& machine, llvm::ArrayRef<Scalar> values) {
  for (const Scalar& value : values) machine.doubt_if(nonzero(value.block), kComputesWithAddress);
}

}  // namespace

Term is_far(Term index, std::uint64_t stride) {
  const auto reach = static_cast<std::int64_t>(2 * kAddressSpace / std::max<std::uint64_t>(stride, 1));
  return signed_less(index, index.like(-reach)) | signed_less(index.like(reach), index);
}

Scalar computed_from(SymbolicState& machine, llvm::ArrayRef<Scalar> operands, Term bits) {
  require_integers(machine, operands);
  return Scalar::integer(computed_from(words_of(operands), bits, machine));
}

std::optional<SymbolicValue> compute(SymbolicState& machine, const llvm::Instruction& instruction,
                                     llvm::ArrayRef<Scalar> operands) {
  // Before any fault, which would excuse the doubt though it came of taking an offset for a number.
  if (instruction.getOpcode() != llvm::Instruction::Sub) {
    require_integers(machine, operands);
  } else {
    const Term block = operands[0].block;
    machine.doubt_if(equal(block, kHiddenBlock) | equal(block, kTornBlock) | ~equal(block, operands[1].block),
                     kComputesWithAddress);
  }
  const std::optional<BitValue> whole = evaluate(instruction, words_of(operands), machine);
  if (!whole) return std::nullopt;
  if (instruction.getType()->isFloatingPointTy() || instruction.getOperand(0)->getType()->isFloatingPointTy())
    machine.assume("floats round to nearest, and nothing depends on which NaN an operation gives");
  SymbolicValue result;
  for (const auto& [offset, width] : leaves_of(*instruction.getType(), instruction.getDataLayout()))
    result.push_back(Scalar::integer(whole->part(8 * offset, width)));
  return result;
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
    if (instruction.isSigned()) throw Unmodelled{kComputesWithAddress};
    if (instruction.isRelational()) {
      machine.doubt_if(nonzero(a.block) & (is_far(a.bits) | is_far(b.bits)),
                       "it may compare a pointer that is far out of bounds");
    }
  }
  return Scalar::integer(computed_from({a.word(), b.word()}, compare_values(instruction, a, b), machine));
}

}  // namespace equiv::prover
