#include "core/prover/foreign.h"

#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "core/prover/lockstep/memory.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover {
namespace {

using llvm::dyn_cast;
using llvm::isa;

constexpr llvm::StringLiteral kNarrowPointers = "-p:32:32";

// The instructions, the constants within them, and the initial values of globals.
std::vector<const llvm::User*> parts_of(const llvm::Module& module) {
  std::vector<const llvm::User*> parts;
  for (const llvm::GlobalVariable& variable : module.globals()) parts.push_back(&variable);
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) parts.push_back(&instruction);
  }
  for (std::size_t next = 0; next < parts.size(); ++next) {
    for (const llvm::Value* operand : parts[next]->operand_values()) {
      if (isa<llvm::ConstantExpr, llvm::ConstantAggregate>(operand)) parts.push_back(llvm::cast<llvm::User>(operand));
    }
  }
  return parts;
}

// The rungs take an access there for a crash, but a microcontroller has its flash there.
bool may_use_low_address(const llvm::User* part) {
  if (llvm::Operator::getOpcode(part) == llvm::Instruction::IntToPtr) {
    const auto* address = dyn_cast<llvm::ConstantInt>(part->getOperand(0));
    return address == nullptr || address->getValue().ult(lockstep::kLowestAddress);
  }
  const llvm::Value* pointer =
      isa<llvm::GEPOperator>(part) ? part->getOperand(0) : llvm::getLoadStorePointerOperand(part);
  return isa_and_nonnull<llvm::ConstantPointerNull>(pointer);
}

bool has_floats(const llvm::User* part) {
  return llvm::any_of(part->operand_values(),
                      [](const llvm::Value* one) { return one->getType()->isFPOrFPVectorTy(); });
}

bool is_plain_local(const llvm::Value* address) {
  const auto* slot = dyn_cast_or_null<llvm::AllocaInst>(address);
  return slot != nullptr && slot->getAllocatedType()->isPointerTy() && llvm::isAllocaPromotable(slot);
}

bool can_tell_width(const llvm::User* part) {
  if (is_plain_local(part) || is_plain_local(llvm::getLoadStorePointerOperand(part))) return false;
  if (const auto* variable = dyn_cast<llvm::GlobalVariable>(part)) return holds_pointer(variable->getValueType());
  if (const auto* slot = dyn_cast<llvm::AllocaInst>(part)) return holds_pointer(slot->getAllocatedType());
  // One that need not stay in bounds may wrap around.
  if (const auto* address = dyn_cast<llvm::GEPOperator>(part))
    return !address->isInBounds() || holds_pointer(address->getSourceElementType());
  if (const auto* call = dyn_cast<llvm::CallBase>(part)) {
    return call->isInlineAsm() || call->getAttributes().hasAttrSomewhere(llvm::Attribute::ByVal) ||
           call->getFunction()->isVarArg();
  }
  if (isa<llvm::LoadInst>(part)) return holds_pointer(part->getType());
  if (isa<llvm::StoreInst>(part)) return holds_pointer(part->getOperand(0)->getType());
  return isa<llvm::PtrToIntOperator, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::VAArgInst>(part);
}

}  // namespace

void admit_foreign(const Both<Subject>& subjects, const Both<LinkedModule>& programs) {
  std::string layout = programs.after.module->getDataLayoutStr();
  if (layout != programs.before.module->getDataLayoutStr()) give_up("the versions are for different machines");
  const std::size_t narrow = layout.find(kNarrowPointers);
  bool can_widen = narrow != std::string::npos;
  for (const Side side : kSides) {
    const llvm::Module& module = *programs[side].module;
    const std::vector<const llvm::User*> parts = parts_of(module);
    if (llvm::any_of(parts, has_floats)) give_up("its processor may round floats in its own way");
    if (llvm::any_of(parts, may_use_low_address)) give_up("it may use an address that is valid only on its machine");
    const auto is_of_c_library = [&](const llvm::Function& function) {
      return !function.isIntrinsic() && subjects[side].system_symbols.contains(function.getName().str());
    };
    can_widen = can_widen && llvm::none_of(parts, can_tell_width) && llvm::none_of(module, is_of_c_library);
  }
  if (!can_widen) return;
  layout.replace(narrow, kNarrowPointers.size(), "-p:64:64");
  for (const Side side : kSides) programs[side].module->setDataLayout(layout);
}

}  // namespace equiv::prover
