#include <fmt/format.h>
#include <llvm/CodeGen/Analysis.h>

#include "core/prover/program/patterns.h"
#include "core/prover/symbolic/operations.h"

namespace equiv::prover {
namespace {

using llvm::cast;
using llvm::Instruction;

Scalar allocate(SymbolicState& machine, const llvm::AllocaInst& slot) {
  const std::optional<llvm::TypeSize> size = slot.getAllocationSize(slot.getDataLayout());
  if (!size) throw Unmodelled{"it has a local array of variable length"};
  if (*size > kLargestBlock) throw Unmodelled{"it has a local variable that is too large"};
  const BlockId id = machine.add_block({.kind = Block::Kind::Local, .name = "a local variable", .size = *size});
  if (llvm::none_of(slot.users(), llvm::IsaPred<llvm::LifetimeIntrinsic>)) machine.start_lifetime(id);
  return Scalar::pointer(machine.pool(), id);
}

Scalar element_address(SymbolicState& machine, const llvm::GetElementPtrInst& address, Scalar base,
                       llvm::ArrayRef<Scalar> indices) {
  base.unset |= computed_from(machine, indices, base.bits).unset;
  const Term offset = displaced(base.bits.like(0), address, words_of(indices), [&](Term index, std::uint64_t stride) {
    machine.silent_fault_if(is_far(index, stride), "it may form a pointer out of bounds");
  });
  return machine.advance(base, offset);
}

// A pointer keeps its block through these.
bool moves_bits(const Instruction& instruction) {
  return llvm::isa<llvm::TruncInst, llvm::ZExtInst, llvm::BitCastInst, llvm::PtrToIntInst, llvm::IntToPtrInst>(
             instruction) &&
         !instruction.hasPoisonGeneratingFlags();
}

void require_plain(const Instruction& access) {
  if (access.isVolatile()) throw Unmodelled{"it uses volatile memory"};
  if (access.isAtomic()) throw Unmodelled{"it uses atomic operations"};
}

void check_range(SymbolicState& machine, const llvm::MDNode& promise, const Scalar& value) {
  const llvm::ConstantRange range = llvm::getConstantRangeFromMetadata(promise);
  const Term low = machine.pool().constant(range.getLower());
  const Term high = machine.pool().constant(range.getUpper());
  machine.silent_fault_if(~unsigned_less(value.bits - low, high - low), "it may load a value that its type rules out");
}

SymbolicValue load(SymbolicState& machine, const llvm::LoadInst& instruction, const Scalar& pointer) {
  require_plain(instruction);
  if (const llvm::StringRef stream = standard_stream(instruction); !stream.empty())
    return {Scalar::pointer(machine.pool(), stream == "stdout" ? kOutputBlock : kErrorBlock)};
  SymbolicValue value;
  for (const ScalarField& leaf : leaves_of(*instruction.getType(), instruction.getDataLayout())) {
    value.push_back(machine.load(pointer.plus(leaf.offset), leaf.bytes()).resized(leaf.width));
  }
  if (const llvm::MDNode* range = instruction.getMetadata(llvm::LLVMContext::MD_range)) {
    check_range(machine, *range, value.front());
  }
  return value;
}

void store(SymbolicState& machine, const llvm::StoreInst& instruction, const SymbolicValue& value,
           const Scalar& pointer) {
  require_plain(instruction);
  const auto leaves = leaves_of(*instruction.getValueOperand()->getType(), instruction.getDataLayout());
  for (const auto& [leaf, part] : llvm::zip_equal(leaves, value)) {
    machine.store(pointer.plus(leaf.offset), part.resized(leaf.bytes() * 8));
  }
}

SymbolicValue choose(SymbolicState& machine, const Scalar& condition, const SymbolicValue& then,
                     const SymbolicValue& otherwise) {
  // The source has a branch here, though MemorySanitizer may not see one.
  machine.silent_fault_if(condition.unset, "it may test an uninitialised value");
  SymbolicValue chosen = select(machine.path.decided(condition.bits), then, otherwise);
  for (Scalar& part : chosen) part.unset = ite(condition.unset, part.unset.like(-1), part.unset);
  return chosen;
}

SymbolicValue extract_member(const llvm::ExtractValueInst& instruction, const SymbolicValue& whole) {
  const auto* first =
      whole.begin() + llvm::ComputeLinearIndex(instruction.getOperand(0)->getType(), instruction.getIndices());
  return {first, first + leaves_of(*instruction.getType(), instruction.getDataLayout()).size()};
}

SymbolicValue insert_member(const llvm::InsertValueInst& instruction, SymbolicValue whole,
                            const SymbolicValue& member) {
  llvm::copy(member, whole.begin() + llvm::ComputeLinearIndex(instruction.getType(), instruction.getIndices()));
  return whole;
}

}  // namespace

SymbolicValue perform(SymbolicState& machine, const Instruction& instruction, llvm::ArrayRef<SymbolicValue> operands) {
  const auto scalar = [&](std::size_t position) -> const Scalar& { return operands[position].front(); };
  const bool only_moves = llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::ExtractValueInst>(instruction);
  if (!only_moves && uses_vectors(instruction)) throw Unmodelled{"it uses vectors"};
  if (moves_bits(instruction))
    return {scalar(0).resized(leaves_of(*instruction.getType(), instruction.getDataLayout()).front().width)};
  if (llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::FCmpInst>(instruction)) {
    if (std::optional<SymbolicValue> result = compute(machine, instruction, flattened(operands)))
      return *std::move(result);
    throw Unmodelled{llvm::isa<llvm::AddrSpaceCastInst>(instruction)
                         ? "it uses another address space"
                         : "it uses floating point in a way that has no model, such as -ffast-math"};
  }
  switch (instruction.getOpcode()) {
    case Instruction::ICmp: return {comparison(machine, cast<llvm::ICmpInst>(instruction), scalar(0), scalar(1))};
    case Instruction::Select: return choose(machine, scalar(0), operands[1], operands[2]);
    case Instruction::Alloca: return {allocate(machine, cast<llvm::AllocaInst>(instruction))};
    case Instruction::GetElementPtr:
      return {element_address(machine, cast<llvm::GetElementPtrInst>(instruction), scalar(0),
                              flattened(operands.drop_front()))};
    case Instruction::Load: return load(machine, cast<llvm::LoadInst>(instruction), scalar(0));
    case Instruction::Store: store(machine, cast<llvm::StoreInst>(instruction), operands[0], scalar(1)); return {};
    case Instruction::ExtractValue: return extract_member(cast<llvm::ExtractValueInst>(instruction), operands[0]);
    case Instruction::InsertValue:
      return insert_member(cast<llvm::InsertValueInst>(instruction), operands[0], operands[1]);
    default:
      require_plain(instruction);
      throw Unmodelled{fmt::format("it uses the instruction {}, which has no model", instruction.getOpcodeName())};
  }
}

}  // namespace equiv::prover
