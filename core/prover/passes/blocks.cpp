// Passes on the shape of the control flow.
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::passes {
namespace {

using llvm::BasicBlock;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

constexpr std::size_t kLargestJoin = 16;

const llvm::Value* condition_of(const Instruction& terminator) {
  const auto* branch = dyn_cast<llvm::BranchInst>(&terminator);
  const bool has_one = isa<llvm::SwitchInst>(terminator) || (branch != nullptr && branch->isConditional());
  return has_one ? terminator.getOperand(0) : nullptr;
}

bool only_forwards(const BasicBlock& block) {
  const auto* branch = dyn_cast<llvm::BranchInst>(block.getFirstNonPHI());
  return branch != nullptr && branch->isUnconditional() && !block.isEntryBlock();
}

// Whether the value is a constant for some way of entering the block.
bool depends_on_entry(const llvm::Value* value, const BasicBlock& block) {
  const auto* instruction = llvm::dyn_cast_or_null<Instruction>(value);
  if (instruction == nullptr || instruction->getParent() != &block) return false;
  if (isa<llvm::PHINode>(instruction))
    return llvm::any_of(instruction->operand_values(), llvm::IsaPred<llvm::ConstantData>);
  return llvm::any_of(instruction->operand_values(),
                      [&](const llvm::Value* part) { return depends_on_entry(part, block); });
}

// A join that only returns, or that only tests a flag which was set on the way in.
bool is_worth_splitting(const BasicBlock& block) {
  const Instruction& terminator = *block.getTerminator();
  const auto is_slight = [](const Instruction& instruction) {
    return isa<llvm::PHINode, llvm::LifetimeIntrinsic>(instruction) || instruction.isTerminator() ||
           is_pure(instruction) || is_use_marker(instruction) || is_check_marker(instruction);
  };
  return block.size() <= kLargestJoin && llvm::all_of(block, is_slight) &&
         (isa<llvm::ReturnInst>(terminator) || depends_on_entry(condition_of(terminator), block));
}

// The last use of a choice among locals, if that comes soon after the choice.
Instruction* last_use_of_choice(llvm::PHINode& choice) {
  if (!choice.getType()->isPointerTy() || llvm::none_of(choice.operand_values(), is_within_local)) return nullptr;
  std::size_t unseen = choice.getNumUses();
  std::size_t length = 0;
  for (Instruction& next : llvm::make_range(choice.getParent()->getFirstNonPHIIt(), choice.getParent()->end())) {
    const bool is_slight =
        is_pure(next) || is_probe(next) || isa<llvm::LifetimeIntrinsic, llvm::StoreInst, llvm::MemCpyInst>(next);
    if (!is_slight || ++length > kLargestJoin) break;
    unseen -= llvm::count(next.operand_values(), &choice);
    if (unseen == 0) return &next;
  }
  return nullptr;
}

void give_each_a_copy(BasicBlock& block) {
  const llvm::SmallSetVector<BasicBlock*, 4> sources(llvm::pred_begin(&block), llvm::pred_end(&block));
  for (BasicBlock* source : llvm::drop_begin(sources)) give_own_copy(block, *source);
}

// The joins that are not the heads of loops.
std::vector<BasicBlock*> joins_in(llvm::Function& function) {
  const auto back_edges = back_edges_of(function);
  std::vector<BasicBlock*> joins;
  for (BasicBlock& block : function) {
    if (!llvm::is_contained(llvm::make_second_range(back_edges), &block)) joins.push_back(&block);
  }
  return joins;
}

bool has_several_sources(const BasicBlock& block) {
  return !llvm::pred_empty(&block) && block.getUniquePredecessor() == nullptr;
}

}  // namespace

void give_own_copy(BasicBlock& block, BasicBlock& source) {
  llvm::ValueToValueMapTy copies;
  BasicBlock* copy = llvm::CloneBasicBlock(&block, copies, "", block.getParent());
  for (llvm::PHINode& phi : block.phis()) {
    auto* copied = llvm::cast<Instruction>(copies[&phi]);
    copies[&phi] = phi.getIncomingValueForBlock(&source);
    copied->eraseFromParent();
    phi.removeIncomingValueIf([&](unsigned index) { return phi.getIncomingBlock(index) == &source; }, false);
  }
  llvm::remapInstructionsInBlocks({copy}, copies);
  source.getTerminator()->replaceSuccessorWith(&block, copy);
  for (BasicBlock* next : llvm::successors(copy)) {
    for (llvm::PHINode& phi : next->phis()) {
      llvm::Value* value = phi.getIncomingValueForBlock(&block);
      phi.addIncoming(copies.count(value) != 0 ? &*copies[value] : value, copy);
    }
  }
  for (Instruction& instruction : block) {
    if (!instruction.isUsedOutsideOfBlock(&block)) continue;
    llvm::SSAUpdater updater;
    updater.Initialize(instruction.getType(), (instruction.getName() + ".").str());
    updater.AddAvailableValue(&block, &instruction);
    updater.AddAvailableValue(copy, copies[&instruction]);
    for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(instruction.uses()))) {
      const auto* user = llvm::cast<Instruction>(use->getUser());
      if (user->getParent() != &block || isa<llvm::PHINode>(user)) updater.RewriteUse(*use);
    }
  }
}

bool merge_blocks(llvm::Function& function) {
  bool changed = false;
  for (BasicBlock& block : function) {
    // It holds hints for the optimiser, which would keep two blocks apart.
    block.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    if (llvm::isa_and_nonnull<llvm::ConstantInt>(condition_of(*block.getTerminator()))) {
      changed |= llvm::ConstantFoldTerminator(&block);
    }
  }
  changed |= llvm::EliminateUnreachableBlocks(function);
  for (BasicBlock& block : llvm::make_early_inc_range(function)) {
    // LLVM would merge a block into a branch with two equal targets, and lose the test.
    const BasicBlock* source = block.getSinglePredecessor();
    if (source != nullptr && llvm::MergeBlockIntoPredecessor(&block)) {
      changed = true;
    } else if (only_forwards(block)) {
      changed |= llvm::TryToSimplifyUncondBranchFromEmptyBlock(&block);
    }
  }
  return changed;
}

bool split_joins(llvm::Function& function) {
  bool changed = false;
  for (BasicBlock* block : joins_in(function)) {
    if (!has_several_sources(*block) || !is_worth_splitting(*block)) continue;
    give_each_a_copy(*block);
    changed = true;
  }
  return changed;
}

// std::min gives a reference to one of two locals. Read apart, each can become a value.
bool separate_pointer_choices(llvm::Function& function) {
  bool changed = false;
  for (BasicBlock* block : joins_in(function)) {
    if (!has_several_sources(*block) || block->isEHPad()) continue;
    for (llvm::PHINode& choice : block->phis()) {
      Instruction* last_use = last_use_of_choice(choice);
      if (last_use == nullptr) continue;
      block->splitBasicBlock(last_use->getNextNode());
      give_each_a_copy(*block);
      changed = true;
      break;
    }
  }
  return changed;
}

}  // namespace equiv::prover::passes
