// Passes that give a repetition the same shape in both versions.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "core/prover/passes/passes.h"

namespace equiv::prover::passes {
namespace {

using llvm::BasicBlock;

constexpr std::size_t kLargestTest = 200;

// Where the loop goes on from a block that tests whether to leave it; null for any other block.
BasicBlock* after_test(BasicBlock& block, const llvm::Loop& loop) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (branch == nullptr || !loop.isLoopExiting(&block) || block.size() > kLargestTest) return nullptr;
  return branch->getSuccessor(loop.contains(branch->getSuccessor(0)) ? 0 : 1);
}

// The blocks of `while (a && b)`; none if the loop has a test at its bottom.
std::vector<BasicBlock*> tests_at_top(const llvm::Loop& loop) {
  std::vector<BasicBlock*> tests;
  llvm::SmallVector<BasicBlock*> latches;
  loop.getLoopLatches(latches);
  if (llvm::all_of(latches, [&](const BasicBlock* latch) { return loop.isLoopExiting(latch); })) return tests;
  for (BasicBlock* block = loop.getHeader(); BasicBlock* next = after_test(*block, loop); block = next) {
    if (next == loop.getHeader() || next->getSinglePredecessor() == nullptr) break;
    tests.push_back(block);
    if (llvm::any_of(*next, [](const llvm::Instruction& step) {
          return !step.isTerminator() && !is_pure(step) && !is_probe(step);
        }))
      break;
  }
  return tests;
}

bool is_tail_call(const llvm::CallInst& call) {
  const llvm::Instruction* next = call.getNextNode();
  while (is_use_marker(*next) && next->getOperand(0) == &call) next = next->getNextNode();
  const auto* exit = llvm::dyn_cast<llvm::ReturnInst>(next);
  return exit != nullptr && (exit->getReturnValue() == nullptr || exit->getReturnValue() == &call);
}

}  // namespace

bool rotate_loops(llvm::Function& function) {
  std::vector<BasicBlock*> tests;
  const llvm::DominatorTree before(function);
  const llvm::LoopInfo loops(before);
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) llvm::append_range(tests, tests_at_top(*loop));
  for (BasicBlock* test : tests) {
    const llvm::DominatorTree dominators(function);
    llvm::SmallSetVector<BasicBlock*, 4> entries;
    for (BasicBlock* source : llvm::predecessors(test)) {
      if (!dominators.dominates(test, source)) entries.insert(source);
    }
    for (BasicBlock* entry : entries) give_own_copy(*test, *entry);
  }
  return !tests.empty();
}

bool loop_tail_calls(llvm::Function& function, const llvm::Function& callee) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    // Each call would need locals of its own.
    if (llvm::isa<llvm::AllocaInst>(instruction) || function.isVarArg()) return false;
    auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || call->getCalledFunction() != &callee || call->hasByValArgument()) continue;
    if (is_tail_call(*call)) calls.push_back(call);
  }
  if (calls.empty()) return false;
  BasicBlock& entry = function.getEntryBlock();
  BasicBlock* head = entry.splitBasicBlock(entry.begin());
  for (llvm::Argument& parameter : function.args()) {
    auto* value = llvm::PHINode::Create(parameter.getType(), 0, parameter.getName() + ".0", head->getFirstNonPHIIt());
    parameter.replaceAllUsesWith(value);
    value->addIncoming(&parameter, &entry);
    for (llvm::CallInst* call : calls) {
      llvm::Value& argument = *call->getArgOperand(parameter.getArgNo());
      if (call->paramHasAttr(parameter.getArgNo(), llvm::Attribute::NoUndef)) mark_use(argument, *call);
    }
  }
  for (llvm::CallInst* call : calls) {
    BasicBlock* block = call->getParent();
    for (const auto& [value, argument] : llvm::zip(head->phis(), call->args())) value.addIncoming(argument, block);
    while (&block->back() != call) block->back().eraseFromParent();
    call->eraseFromParent();
    llvm::BranchInst::Create(head, block);
  }
  return true;
}

}  // namespace equiv::prover::passes
