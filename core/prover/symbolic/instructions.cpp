#include <fmt/format.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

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
  const auto marks_lifetime = [](const llvm::User* user) { return llvm::isa<llvm::LifetimeIntrinsic>(user); };
  if (llvm::none_of(slot.users(), marks_lifetime)) machine.start_lifetime(id);
  return Scalar::pointer(machine.pool(), id);
}

Scalar element_address(SymbolicState& machine, const llvm::GetElementPtrInst& address, llvm::ArrayRef<Datum> operands) {
  const llvm::DataLayout& layout = address.getDataLayout();
  Scalar base = operands.front().front();
  Term offset = base.bits.like(0);
  auto step = llvm::gep_type_begin(address);
  for (const Datum& operand : operands.drop_front()) {
    const Scalar index = computed_from(machine, operand, sign_extend(operand.front().bits, 64));
    base.unset |= index.unset;
    if (llvm::StructType* record = step.getStructTypeOrNull()) {
      offset = offset + offset.like(layout.getStructLayout(record)->getElementOffset(index.bits->value.getZExtValue()));
    } else {
      const std::uint64_t stride = step.getSequentialElementStride(layout);
      machine.silent_fault_if(is_far(index.bits, stride), "it may form a pointer out of bounds");
      offset = offset + index.bits * offset.like(static_cast<std::int64_t>(stride));
    }
    ++step;
  }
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

Scalar address_of(const Leaf& leaf, Scalar pointer) {
  pointer.bits = pointer.bits + pointer.bits.like(leaf.offset);
  return pointer;
}

void check_range(SymbolicState& machine, const llvm::MDNode& promise, const Scalar& value) {
  const llvm::ConstantRange range = llvm::getConstantRangeFromMetadata(promise);
  const Term low = machine.pool().constant(range.getLower());
  const Term high = machine.pool().constant(range.getUpper());
  machine.silent_fault_if(~unsigned_less(value.bits - low, high - low), "it may load a value that its type rules out");
}

Datum load(SymbolicState& machine, const llvm::LoadInst& instruction, const Scalar& pointer) {
  require_plain(instruction);
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(instruction.getPointerOperand());
  if (variable != nullptr && variable->isDeclaration() && instruction.getType()->isPointerTy()) {
    if (variable->getName() == "stdout") return {Scalar::pointer(machine.pool(), kOutputBlock)};
    if (variable->getName() == "stderr") return {Scalar::pointer(machine.pool(), kErrorBlock)};
  }
  Datum value;
  for (const Leaf& leaf : leaves_of(*instruction.getType(), instruction.getDataLayout())) {
    value.push_back(machine.load(address_of(leaf, pointer), leaf.bytes()).resized(leaf.width));
  }
  if (const llvm::MDNode* range = instruction.getMetadata(llvm::LLVMContext::MD_range)) {
    check_range(machine, *range, value.front());
  }
  return value;
}

void store(SymbolicState& machine, const llvm::StoreInst& instruction, const Datum& value, const Scalar& pointer) {
  require_plain(instruction);
  const auto leaves = leaves_of(*instruction.getValueOperand()->getType(), instruction.getDataLayout());
  for (const auto& [leaf, part] : llvm::zip_equal(leaves, value)) {
    machine.store(address_of(leaf, pointer), part.resized(leaf.bytes() * 8));
  }
}

Datum choose(SymbolicState& machine, const Scalar& condition, const Datum& then, const Datum& otherwise) {
  // The source has a branch here, though MemorySanitizer may not see one.
  machine.silent_fault_if(condition.unset, "it may test an uninitialised value");
  Datum chosen = select(machine.path.decided(condition.bits), then, otherwise);
  for (Scalar& part : chosen) part.unset = ite(condition.unset, part.unset.like(-1), part.unset);
  return chosen;
}

Datum extract_member(const llvm::ExtractValueInst& instruction, const Datum& whole) {
  const llvm::DataLayout& layout = instruction.getDataLayout();
  const auto* first =
      whole.begin() + position_of(*instruction.getOperand(0)->getType(), instruction.getIndices(), layout);
  return {first, first + leaves_of(*instruction.getType(), layout).size()};
}

Datum insert_member(const llvm::InsertValueInst& instruction, Datum whole, const Datum& member) {
  llvm::copy(member, whole.begin() +
                         position_of(*instruction.getType(), instruction.getIndices(), instruction.getDataLayout()));
  return whole;
}

}  // namespace

Datum perform(SymbolicState& machine, const Instruction& instruction, llvm::ArrayRef<Datum> operands) {
  const auto scalar = [&](std::size_t position) -> const Scalar& { return operands[position].front(); };
  const auto is_vector = [](const llvm::Value* value) { return value->getType()->isVectorTy(); };
  const bool only_moves = llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::ExtractValueInst>(instruction);
  if (!only_moves && (is_vector(&instruction) || llvm::any_of(instruction.operand_values(), is_vector))) {
    throw Unmodelled{"it uses vectors"};
  }
  if (moves_bits(instruction))
    return {scalar(0).resized(leaves_of(*instruction.getType(), instruction.getDataLayout()).front().width)};
  if (llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CastInst, llvm::FCmpInst>(instruction)) {
    llvm::SmallVector<Scalar> scalars;
    for (const Datum& operand : operands) scalars.append(operand);
    if (std::optional<Datum> result = compute(machine, instruction, scalars)) return *std::move(result);
    throw Unmodelled{llvm::isa<llvm::AddrSpaceCastInst>(instruction)
                         ? "it uses another address space"
                         : "it uses floating point in a way that has no model, such as -ffast-math"};
  }
  switch (instruction.getOpcode()) {
    case Instruction::ICmp: return {comparison(machine, cast<llvm::ICmpInst>(instruction), scalar(0), scalar(1))};
    case Instruction::Select: return choose(machine, scalar(0), operands[1], operands[2]);
    case Instruction::Alloca: return {allocate(machine, cast<llvm::AllocaInst>(instruction))};
    case Instruction::GetElementPtr:
      return {element_address(machine, cast<llvm::GetElementPtrInst>(instruction), operands)};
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
