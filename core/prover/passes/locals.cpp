// Passes that rest on knowing what is initialised.
#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "core/prover/passes/passes.h"

namespace equiv::prover::passes {
namespace {

using llvm::dyn_cast;
using llvm::isa;

enum class Life { Dead, Unset, Set };

// The state that an instruction which names the local leaves it in; nothing if it faults, or if promotion would
// lose something that it says.
std::optional<Life> after(const llvm::Instruction& use, Life life, Life at_birth) {
  if (const auto* marker = dyn_cast<llvm::LifetimeIntrinsic>(&use)) {
    return marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start ? at_birth : Life::Dead;
  }
  if (isa<llvm::StoreInst>(use) && life != Life::Dead) return Life::Set;
  if (isa<llvm::LoadInst>(use) && life == Life::Set && !use.hasMetadata(llvm::LLVMContext::MD_range)) return Life::Set;
  return std::nullopt;
}

// Whether, on every path, it is written only while it lives and read only once it is set. `at_birth` is how it begins.
bool is_used_safely(const llvm::AllocaInst& slot, Life at_birth) {
  llvm::DenseMap<const llvm::BasicBlock*, llvm::SmallVector<const llvm::Instruction*>> uses;
  for (const llvm::User* user : slot.users()) {
    const auto* use = llvm::cast<llvm::Instruction>(user);
    uses[use->getParent()].push_back(use);
  }
  for (auto& [block, list] : uses) llvm::sort(list, [](const auto* a, const auto* b) { return a->comesBefore(b); });

  const bool is_scoped = llvm::any_of(slot.users(), llvm::IsaPred<llvm::LifetimeIntrinsic>);
  using Visit = std::pair<const llvm::BasicBlock*, Life>;
  llvm::DenseSet<Visit> seen;
  for (llvm::SmallVector<Visit> pending{{slot.getParent(), is_scoped ? Life::Dead : at_birth}}; !pending.empty();) {
    auto [block, life] = pending.pop_back_val();
    if (!seen.insert({block, life}).second) continue;
    for (const llvm::Instruction* use : uses.lookup(block)) {
      const std::optional<Life> next = after(*use, life, at_birth);
      if (!next) return false;
      life = *next;
    }
    for (const llvm::BasicBlock* successor : llvm::successors(block)) pending.emplace_back(successor, life);
  }
  return true;
}

bool may_be_unset(const llvm::Value& value, llvm::DenseSet<const llvm::Value*>& seen) {
  if (!seen.insert(&value).second || isa<llvm::AllocaInst>(value)) return false;
  if (const auto* constant = dyn_cast<llvm::Constant>(&value)) return isa<llvm::UndefValue>(constant);
  if (const auto* argument = dyn_cast<llvm::Argument>(&value)) return !argument->hasAttribute(llvm::Attribute::NoUndef);
  const auto& instruction = llvm::cast<llvm::Instruction>(value);
  if (is_pure(instruction) || isa<llvm::PHINode, llvm::BinaryOperator, llvm::SelectInst>(instruction)) {
    return llvm::any_of(instruction.operands(), [&](const llvm::Use& operand) { return may_be_unset(*operand, seen); });
  }
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || isa<llvm::IntrinsicInst>(call)) return true;
  const llvm::Function* callee = call->getCalledFunction();
  return !call->hasRetAttr(llvm::Attribute::NoUndef) && (callee == nullptr || !callee->isDeclaration());
}

std::vector<llvm::AllocaInst*> promotable_in(llvm::Function& function, Life at_birth) {
  std::vector<llvm::AllocaInst*> slots;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* slot = dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot == nullptr || slot->isArrayAllocation()) continue;
    if (llvm::isAllocaPromotable(slot) && is_used_safely(*slot, at_birth)) slots.push_back(slot);
  }
  return slots;
}

bool promote(llvm::ArrayRef<llvm::AllocaInst*> slots) {
  if (slots.empty()) return false;
  llvm::DominatorTree dominators(*slots.front()->getFunction());
  llvm::PromoteMemToReg(slots, dominators);
  return true;
}

// What the instruction comes to, once locals have been split and pointers to them are in sight.
llvm::Value* plain_value_of(llvm::Instruction& instruction) {
  using namespace llvm::PatternMatch;
  llvm::Value* inner = nullptr;
  if (match(&instruction, m_IntToPtr(m_PtrToInt(m_Value(inner)))) &&
      instruction.getOperand(0)->getType()->isIntegerTy(64))
    return inner->getType() == instruction.getType() ? inner : nullptr;
  if (match(&instruction, m_SpecificICmp(llvm::ICmpInst::ICMP_EQ, m_Value(inner), m_Zero())) && is_within_local(inner))
    return llvm::ConstantInt::getFalse(instruction.getContext());
  auto* member = dyn_cast<llvm::ExtractValueInst>(&instruction);
  return member == nullptr ? nullptr : llvm::FindInsertedValue(member->getAggregateOperand(), member->getIndices());
}

}  // namespace

bool promote_locals(llvm::Function& function) { return promote(promotable_in(function, Life::Unset)); }

bool promote_unset_locals(llvm::Function& function) {
  std::vector<llvm::AllocaInst*> slots = promotable_in(function, Life::Set);
  std::erase_if(slots, [](const llvm::AllocaInst* slot) { return slot->getAllocatedType()->isEmptyTy(); });
  for (llvm::AllocaInst* slot : slots) {
    llvm::SmallVector<llvm::Instruction*> births{slot};
    for (llvm::User* user : slot->users()) {
      auto* marker = dyn_cast<llvm::LifetimeIntrinsic>(user);
      if (marker != nullptr && marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start) births.push_back(marker);
    }
    for (llvm::Instruction* birth : births) {
      llvm::Instruction& next = *birth->getNextNode();
      llvm::IRBuilder<>(&next).CreateStore(mark_unset(*slot->getAllocatedType(), next), slot);
    }
  }
  return promote(slots);
}

bool drop_idle_markers(llvm::Function& function) {
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    llvm::Value* plain = plain_value_of(instruction);
    const bool is_idle = is_use_marker(instruction) ? is_within_local(instruction.getOperand(0))
                                                    : is_unset_marker(instruction) && instruction.use_empty();
    if (plain != nullptr) instruction.replaceAllUsesWith(plain);
    if (plain == nullptr && !is_idle) continue;
    instruction.eraseFromParent();
    changed = true;
  }
  return changed;
}

void copy_value_parameters(llvm::Function& function) {
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  for (llvm::Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr()) continue;
    llvm::AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType(), nullptr, parameter.getName());
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, {}, &parameter, {}, parameter.getPassPointeeByValueCopySize(function.getDataLayout()));
  }
}

bool drop_needless_uses(llvm::Function& function, bool memory_may_be_unset) {
  bool changed = false;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (!is_use_marker(instruction)) continue;
    llvm::DenseSet<const llvm::Value*> seen;
    if (memory_may_be_unset && may_be_unset(*instruction.getOperand(0), seen)) continue;
    instruction.eraseFromParent();
    changed = true;
  }
  return changed;
}

}  // namespace equiv::prover::passes
