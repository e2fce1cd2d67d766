// The order of the passes.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Verifier.h>

#include "core/ir/unspecified.h"
#include "core/model/obstacle.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover::passes {
namespace {

constexpr int kMostRounds = 16;

void tidy(llvm::Function& function, const Deadline& deadline) {
  repeat({merge_blocks, promote_locals, fold_constants, straighten_conditions, drop_repeats, drop_unused, split_joins},
         kMostRounds, function, deadline);
}

// Callees come before their callers. The flag says whether the function is part of a cycle.
std::vector<std::pair<llvm::Function*, bool>> bottom_up(llvm::Module& module) {
  llvm::CallGraph graph(module);
  std::vector<std::pair<llvm::Function*, bool>> order;
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
    for (const llvm::CallGraphNode* node : *group) {
      llvm::Function* function = node->getFunction();
      if (function != nullptr && !function->isDeclaration()) order.emplace_back(function, group.hasCycle());
    }
  }
  return order;
}

bool makes_unset_memory(const llvm::Instruction& instruction) {
  const auto is_undefined = [](const llvm::Use& operand) { return llvm::isa<llvm::UndefValue>(operand); };
  if (llvm::isa<llvm::AllocaInst>(instruction) || llvm::any_of(instruction.operands(), is_undefined)) return true;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr || llvm::isa<llvm::IntrinsicInst>(call) || call->onlyReadsMemory()) return false;
  // Any function that is not in sight and gives a pointer may be an allocator.
  const llvm::Function* callee = call->getCalledFunction();
  if (callee != nullptr && !callee->isDeclaration()) return false;
  return call->getType()->isPointerTy() || (callee != nullptr && callee->getName() == "posix_memalign");
}

}  // namespace

void repeat(std::initializer_list<bool (*)(llvm::Function&)> passes, int rounds, llvm::Function& function,
            const Deadline& deadline) {
  for (bool changed = true; std::exchange(changed, false) && rounds > 0; --rounds) {
    for (const auto pass : passes) {
      give_up_if_passed(deadline);
      changed |= pass(function);
    }
  }
  merge_blocks(function);
}

bool touches_float_environment(const llvm::Function& function) {
  return ir::is_of_float_environment(function.getName());
}

bool normalise(llvm::Module& module, llvm::GlobalValue& root, bool is_given_set_memory, const Deadline& deadline) {
  if (llvm::any_of(module, touches_float_environment)) return false;
  std::vector<llvm::Function*> normalised;
  for (const auto& [function, is_recursive] : bottom_up(module)) {
    drop_assert_text(*function);
    // After a longjmp, what a local holds depends on where it was kept.
    if (function->callsFunctionThatReturnsTwice()) continue;
    drop_idle_handlers(*function);
    lift_checks(*function);
    tidy(*function, deadline);
    if (inline_helpers(*function)) tidy(*function, deadline);
    if (!is_recursive) function->setDoesNotRecurse();
    normalised.push_back(function);
  }
  for (llvm::Function*& function : llvm::reverse(normalised)) {
    if (function != &root && function->use_empty()) std::exchange(function, nullptr)->eraseFromParent();
  }
  std::erase(normalised, nullptr);

  const bool memory_may_be_unset = !is_given_set_memory || llvm::any_of(module, [](const llvm::Function& function) {
    return llvm::any_of(llvm::instructions(function), makes_unset_memory);
  });
  bool takes_memory_for_set = false;
  for (llvm::Function* function : normalised) {
    drop_needless_uses(*function, /*memory_may_be_unset=*/true);
    if (!memory_may_be_unset) takes_memory_for_set |= drop_needless_uses(*function, /*memory_may_be_unset=*/false);
    tidy(*function, deadline);
    hoist_pure(*function);
    drop_repeats(*function);
    merge_blocks(*function);
    put_in_order(*function);
    if (llvm::verifyFunction(*function)) {
      throw ObstacleError(Reason::InternalError, "normalising broke the code of " + source_name(*function));
    }
  }
  return takes_memory_for_set;
}

}  // namespace equiv::prover::passes
