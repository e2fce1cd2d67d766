// Passes that make it no matter whether a value was kept in a temporary or computed afresh each time.
#include <unordered_map>

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>

#include "core/prover/passes/passes.h"

namespace equiv::prover::passes {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;

// What a load of this type from this address is known to give.
using Remembered = llvm::DenseMap<std::pair<llvm::Value*, llvm::Type*>, llvm::Value*>;

llvm::Value* recall(Instruction& instruction, Remembered& memory) {
  if (auto* load = dyn_cast<llvm::LoadInst>(&instruction); load != nullptr && load->isSimple()) {
    if (load->hasMetadata(llvm::LLVMContext::MD_range)) return nullptr;
    const auto [entry, is_new] = memory.try_emplace({load->getPointerOperand(), load->getType()}, load);
    return is_new ? nullptr : entry->second;
  }
  memory.clear();
  if (auto* store = dyn_cast<llvm::StoreInst>(&instruction); store != nullptr && store->isSimple()) {
    memory[{store->getPointerOperand(), store->getValueOperand()->getType()}] = store->getValueOperand();
  }
  return nullptr;
}

bool compute_the_same(const Instruction& a, const Instruction& b) {
  if (a.isIdenticalTo(&b)) return true;
  if (!commutes(a) || !a.isSameOperationAs(&b) || !a.hasSameSubclassOptionalData(&b)) return false;
  return a.getOperand(0) == b.getOperand(1) && a.getOperand(1) == b.getOperand(0) &&
         std::equal(a.op_begin() + 2, a.op_end(), b.op_begin() + 2);
}

std::size_t rough_hash(const Instruction& instruction) {
  std::size_t hash = instruction.getOpcode();
  for (const llvm::Value* operand : instruction.operand_values()) hash += llvm::hash_value(operand);
  return hash;
}

}  // namespace

bool drop_repeats(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  std::unordered_map<std::size_t, std::vector<Instruction*>> computed;
  const auto find_earlier = [&](Instruction& instruction) -> llvm::Value* {
    std::vector<Instruction*>& similar = computed[rough_hash(instruction)];
    for (Instruction* earlier : similar) {
      if (compute_the_same(*earlier, instruction) && dominators.dominates(earlier, &instruction)) return earlier;
    }
    similar.push_back(&instruction);
    return nullptr;
  };

  bool changed = false;
  llvm::DenseMap<const llvm::BasicBlock*, Remembered> memory_after;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    Remembered memory = memory_after.lookup(block->getSinglePredecessor());
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      if (llvm::isa<llvm::PHINode, llvm::BranchInst, llvm::SwitchInst>(instruction)) continue;
      const bool ignores_memory =
          is_pure(instruction) || (is_probe(instruction) && !llvm::isa<llvm::LoadInst>(instruction));
      llvm::Value* earlier = ignores_memory ? find_earlier(instruction) : recall(instruction, memory);
      if (earlier == nullptr) continue;
      instruction.replaceAllUsesWith(earlier);
      instruction.eraseFromParent();
      changed = true;
    }
    memory_after[block] = std::move(memory);
  }
  return changed;
}

void hoist_pure(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      if (!is_pure(instruction)) continue;
      llvm::BasicBlock* earliest = &function.getEntryBlock();
      for (llvm::Value* operand : instruction.operand_values()) {
        auto* source = dyn_cast<Instruction>(operand);
        if (source == nullptr) continue;
        // The result of an invoke does not exist in its own block.
        llvm::BasicBlock* needed = source->isTerminator() ? block : source->getParent();
        if (dominators.dominates(earliest, needed)) earliest = needed;
      }
      if (earliest == block) continue;
      instruction.moveBefore(earliest->getTerminator());
    }
  }
}

}  // namespace equiv::prover::passes
