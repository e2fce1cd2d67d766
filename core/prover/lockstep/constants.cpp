#include "core/prover/lockstep/constants.h"

#include <bit>

#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

namespace equiv::prover::lockstep {
namespace {

using llvm::dyn_cast;

// Of a larger one, a solver knows only that it is the same as one that holds the same.
constexpr std::uint64_t kLargestKnownTable = 2048;

}  // namespace

Term Constants::address_of(const llvm::GlobalValue& global) {
  return pool_.named(counterparts_.identity(global) + " address", kAddressWidth);
}

BitValue Constants::word_of(const llvm::Constant& constant) {
  const unsigned width = width_of(*constant.getType(), layout_);
  if (llvm::isa<llvm::UndefValue>(constant)) return BitValue::uninitialised(pool_, width);
  if (constant.isNullValue()) return BitValue::set(pool_.constant(width, 0));
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant))
    return BitValue::set(pool_.constant(integer->getValue()));
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant))
    return BitValue::set(pool_.constant(real->getValue().bitcastToAPInt()));
  if (const auto* global = dyn_cast<llvm::GlobalValue>(&constant)) return BitValue::set(address_of(*global));
  if (constant.getType()->isAggregateType()) return aggregate_of(constant, width);
  if (const auto* expression = dyn_cast<llvm::ConstantExpr>(&constant)) {
    const llvm::Constant& operand = *expression->getOperand(0);
    llvm::APInt offset(kAddressWidth, 0);
    if (expression->isCast() && expression->getOpcode() != llvm::Instruction::AddrSpaceCast)
      return word_of(operand).resized(width);
    if (const auto* address = dyn_cast<llvm::GEPOperator>(expression);
        address != nullptr && address->accumulateConstantOffset(layout_, offset))
      return BitValue::set(word_of(operand).bits + pool_.constant(offset));
  }
  give_up("it uses a constant that has no model");
}

BitValue Constants::aggregate_of(const llvm::Constant& constant, unsigned width) {
  BitValue whole = BitValue::set(pool_.constant(width, 0));
  for (unsigned index = 0; const llvm::Constant* member = constant.getAggregateElement(index); ++index) {
    if (!member->isNullValue()) whole = whole.with(word_of(*member), offset_in(*constant.getType(), index, layout_));
  }
  return whole;
}

Term Constants::narrowed(const llvm::GlobalVariable& table, Term offset, Term loaded) {
  const auto* array = dyn_cast<llvm::ConstantDataArray>(table.getInitializer());
  if (array == nullptr || !array->getElementType()->isIntegerTy(loaded.width()) ||
      offset->facts.bits.countMinTrailingZeros() < llvm::Log2_64(array->getElementByteSize()))
    return loaded;
  std::uint64_t any = 1;
  for (std::uint64_t index = 0; index < array->getNumElements(); ++index) any |= array->getElementAsInteger(index);
  return zero_extend(extract(loaded, 0, std::bit_width(any)), loaded.width());
}

Memory Constants::contents_of(const llvm::GlobalVariable& table) {
  const auto [entry, is_new] = contents_.try_emplace(&table, Memory::filled(BitValue::set(pool_.constant(8, 0))));
  Memory& contents = entry->second;
  const std::uint64_t size = layout_.getTypeAllocSize(table.getValueType());
  if (!is_new || size == 0) return contents;
  if (size > kLargestKnownTable) {
    contents.bytes = pool_.named("table " + counterparts_.digest(counterparts_.form_of(table)), kAddressWidth);
    return contents;
  }
  // In static storage, whatever has no value is zero.
  const BitValue whole = word_of(*table.getInitializer()).resized(8 * size);
  for (std::uint64_t offset = 0; offset < size; offset += 8) {
    const unsigned width = 8 * std::min<std::uint64_t>(8, size - offset);
    contents.store(pool_.constant(kAddressWidth, offset), BitValue::set(extract(whole.bits, 8 * offset, width)));
  }
  return contents;
}

}  // namespace equiv::prover::lockstep
