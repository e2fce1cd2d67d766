// The sanitizer's checks, as they look in IR: a branch, one of whose targets only traps.
#pragma once

#include <optional>

#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

namespace equiv::prover {

struct Check {
  bool passes_if = true;  // the value of the branch's condition on which the run goes on
  llvm::BasicBlock* next = nullptr;
  llvm::BasicBlock* trap = nullptr;
  llvm::ConstantInt* kind = nullptr;

  // Whether shipped code would go on with a wrapped value.
  bool is_for_overflow() const {
    // Clang's SanitizerHandler numbers, which no installed header gives.
    constexpr std::uint64_t kAdd = 0, kMultiply = 12, kNegate = 13, kShift = 20, kSubtract = 21;
    return llvm::is_contained({kAdd, kMultiply, kNegate, kShift, kSubtract}, kind->getZExtValue());
  }
};

inline std::optional<Check> as_check(const llvm::Instruction& terminator) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
  if (branch == nullptr || !branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) {
    return std::nullopt;
  }
  for (const unsigned failing : {1, 0}) {
    llvm::BasicBlock* trap = branch->getSuccessor(failing);
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&trap->front());
    if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::ubsantrap) continue;
    return Check{failing == 1, branch->getSuccessor(1 - failing), trap,
                 llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))};
  }
  return std::nullopt;
}

}  // namespace equiv::prover
