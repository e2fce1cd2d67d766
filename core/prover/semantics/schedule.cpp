#include "core/prover/semantics/schedule.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "core/prover/program/linked_module.h"

namespace equiv::prover {

Schedule::Schedule(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  loops_.analyze(dominators);
  llvm::ReversePostOrderTraversal<const llvm::Function*> order(&function);
  if (llvm::containsIrreducibleCFG<const llvm::BasicBlock*>(order, loops_)) {
    throw Unmodelled{source_name(function) + " jumps into the middle of a loop"};
  }
  for (llvm::Loop* loop : loops_) llvm::formLCSSARecursively(*loop, dominators, &loops_, nullptr);
  for (const llvm::BasicBlock* block : order) {
    const llvm::Loop* loop = loop_of(*block);
    steps_[loop].push_back(block);
    if (loop != nullptr && loop->getHeader() == block) steps_[loop->getParentLoop()].push_back(block);
  }
}

}  // namespace equiv::prover
