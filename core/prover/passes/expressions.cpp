// Passes that give each value one spelling.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::passes {
namespace {

using namespace llvm::PatternMatch;
using llvm::dyn_cast;
using llvm::ICmpInst;
using llvm::isa;
using llvm::Value;

// Replaces each instruction for which `better` gives a value.
bool replace_each(llvm::Function& function, Value* (*better)(llvm::Instruction&)) {
  bool changed = false;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      Value* replacement = better(instruction);
      if (replacement == nullptr) continue;
      instruction.replaceAllUsesWith(replacement);
      instruction.eraseFromParent();
      changed = true;
    }
  }
  return changed;
}

bool is_never_null(const Value& pointer) {
  const auto* global = dyn_cast<llvm::GlobalValue>(&pointer);
  return isa<llvm::AllocaInst>(pointer) || (global != nullptr && !global->hasExternalWeakLinkage());
}

Value* folded(llvm::Instruction& instruction) {
  Value* inner = nullptr;
  if (auto* phi = dyn_cast<llvm::PHINode>(&instruction))
    return phi->getNumOperands() == 0 ? nullptr : phi->hasConstantValue();
  if (match(&instruction, m_Trunc(m_ZExtOrSExt(m_Value(inner)))) && inner->getType() == instruction.getType())
    return inner;
  if (auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
    const bool stays = address->hasAllZeroIndices() && address->getType() == address->getPointerOperandType();
    return stays ? address->getPointerOperand() : nullptr;
  }
  if (match(&instruction, m_Not(m_Not(m_Value(inner))))) return inner;
  if (match(&instruction, m_Intrinsic<llvm::Intrinsic::expect>(m_Value(inner)))) return inner;
  if (match(&instruction, m_Select(m_One(), m_Value(inner), m_Value()))) return inner;
  if (match(&instruction, m_Select(m_Zero(), m_Value(), m_Value(inner)))) return inner;
  if (match(&instruction, m_SpecificICmp(ICmpInst::ICMP_EQ, m_Value(inner), m_Zero())) && is_never_null(*inner)) {
    return llvm::ConstantInt::getFalse(instruction.getContext());
  }
  const auto is_number = [](const llvm::Use& operand) {
    return isa<llvm::ConstantInt, llvm::ConstantStruct, llvm::ConstantAggregateZero, llvm::Function>(operand);
  };
  if (!is_pure(instruction) || !llvm::all_of(instruction.operands(), is_number)) return nullptr;
  llvm::Constant* value = llvm::ConstantFoldInstruction(&instruction, instruction.getDataLayout());
  return llvm::isa_and_nonnull<llvm::ConstantInt, llvm::ConstantStruct, llvm::ConstantAggregateZero>(value) ? value
                                                                                                            : nullptr;
}

// Every comparison becomes == or <, perhaps negated, with any constant on the right.
Value* straightened(llvm::Instruction& instruction) {
  auto* comparison = dyn_cast<ICmpInst>(&instruction);
  if (comparison == nullptr || comparison->getType()->isVectorTy()) return nullptr;
  const ICmpInst::Predicate predicate = comparison->getPredicate();
  Value* left = comparison->getOperand(0);
  Value* right = comparison->getOperand(1);
  llvm::IRBuilder<> builder(comparison);

  Value* truth = nullptr;
  const llvm::APInt* number = nullptr;
  if (match(left, m_ZExt(m_Value(truth))) && truth->getType()->isIntegerTy(1) && match(right, m_APInt(number))) {
    const bool if_false = ICmpInst::compare(llvm::APInt(number->getBitWidth(), 0), *number, predicate);
    const bool if_true = ICmpInst::compare(llvm::APInt(number->getBitWidth(), 1), *number, predicate);
    if (if_false != if_true) return if_true ? truth : builder.CreateNot(truth);
    mark_use(*truth, *comparison);
    return builder.getInt1(if_true);
  }
  if (predicate == ICmpInst::ICMP_NE || ICmpInst::isNonStrictPredicate(predicate)) {
    return builder.CreateNot(builder.CreateICmp(comparison->getInversePredicate(), left, right));
  }
  const bool starts_with_constant = isa<llvm::Constant>(left) && !isa<llvm::Constant>(right);
  if (ICmpInst::isGT(predicate) || (comparison->isEquality() && starts_with_constant)) {
    return builder.CreateICmp(comparison->getSwappedPredicate(), right, left);
  }
  if (starts_with_constant && match(left, m_APInt(number)) &&
      !(comparison->isSigned() ? number->isMaxSignedValue() : number->isMaxValue())) {
    return builder.CreateNot(builder.CreateICmp(predicate, right, builder.getInt(*number + 1)));
  }
  return nullptr;
}

// `if (!c) a; else b;` becomes `if (c) b; else a;`.
bool drop_negation(llvm::Instruction& instruction) {
  Value* condition = nullptr;
  if (!isa<llvm::BranchInst, llvm::SelectInst>(instruction)) return false;
  if (!match(instruction.getOperand(0), m_Not(m_Value(condition)))) return false;
  instruction.setOperand(0, condition);
  if (auto* branch = dyn_cast<llvm::BranchInst>(&instruction)) {
    branch->swapSuccessors();
  } else {
    llvm::cast<llvm::SelectInst>(instruction).swapValues();
  }
  return true;
}

bool cannot_fail(const llvm::Instruction& instruction) {
  return (is_check_marker(instruction) && match(instruction.getOperand(0), m_One())) ||
         (is_use_marker(instruction) && isa<llvm::ConstantInt>(instruction.getOperand(0)));
}

}  // namespace

bool fold_constants(llvm::Function& function) { return replace_each(function, folded); }

bool straighten_conditions(llvm::Function& function) {
  bool changed = replace_each(function, straightened);
  for (llvm::Instruction& instruction : llvm::instructions(function)) changed |= drop_negation(instruction);
  return changed;
}

bool drop_unused(llvm::Function& function) {
  llvm::SmallVector<const llvm::Instruction*> pending;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (!is_pure(instruction) && !isa<llvm::PHINode>(instruction) && !cannot_fail(instruction))
      pending.push_back(&instruction);
  }
  llvm::DenseSet<const llvm::Instruction*> needed(pending.begin(), pending.end());
  while (!pending.empty()) {
    for (const llvm::Use& operand : pending.pop_back_val()->operands()) {
      const auto* source = dyn_cast<llvm::Instruction>(operand);
      if (source != nullptr && needed.insert(source).second) pending.push_back(source);
    }
  }
  std::vector<llvm::Instruction*> unused = instructions_of<llvm::Instruction>(function);
  std::erase_if(unused, [&](const llvm::Instruction* instruction) { return needed.contains(instruction); });
  for (llvm::Instruction* instruction : unused) instruction->dropAllReferences();
  for (llvm::Instruction* instruction : unused) instruction->eraseFromParent();
  return !unused.empty();
}

}  // namespace equiv::prover::passes
