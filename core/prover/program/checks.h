// Recognises patterns in Clang's IR: a UBSan check, which is a branch one of whose targets only traps; a call on a
// range of bytes; and a struct that is packed into a number for the calling convention.
#pragma once

#include <optional>

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>

#include "core/model/text.h"

namespace equiv::prover {

struct Check {
  // Clang's SanitizerHandler numbers, which no installed header gives.
  static constexpr std::uint64_t kAdd = 0, kFloatToInteger = 5, kMultiply = 12, kNegate = 13, kShift = 20,
                                 kSubtract = 21, kNullPointer = 22;
  // The prover's own: memcpy or its kin is not given a null pointer with no bytes.
  static constexpr std::uint64_t kNullRange = 255;

  bool passes_if = true;  // the value of the branch's condition on which the run goes on
  llvm::BasicBlock* next = nullptr;
  llvm::BasicBlock* trap = nullptr;
  llvm::ConstantInt* kind = nullptr;

  // Whether shipped code would go on with some value.
  bool is_for_overflow() const {
    return llvm::is_contained({kAdd, kFloatToInteger, kMultiply, kNegate, kShift, kSubtract}, kind->getZExtValue());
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

// The length, in a call of memcpy or its kin; null for any other call. Such a call is undefined for a null pointer even
// if the length is zero, and GCC drops later tests of that pointer.
inline llvm::Value* length_of_range(const llvm::CallBase& call) {
  if (const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) return bulk->getLength();
  const llvm::Function* callee = call.getCalledFunction();
  const bool is_such = callee != nullptr && callee->isDeclaration() && !call.arg_empty() &&
                       is_listed(callee->getName(), "bcmp memchr memcmp memcpy memmove memset strncmp strncpy strnlen");
  llvm::Value* last = is_such ? call.getArgOperand(call.arg_size() - 1) : nullptr;
  return is_such && last->getType()->isIntegerTy() ? last : nullptr;
}

// Whether the value is a struct packed for the calling convention, whose padding may well be uninitialised.
inline bool is_packed_struct(const llvm::Value& value) {
  if (value.getType()->isAggregateType()) return true;
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  if (load == nullptr) return false;
  const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(load->getPointerOperand()->stripInBoundsOffsets());
  if (slot == nullptr) return false;
  // A struct of an odd size is first copied into a wider number.
  const auto copies_a_struct = [](const llvm::User* user) {
    const auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(user);
    const auto* source = copy == nullptr ? nullptr : llvm::dyn_cast<llvm::AllocaInst>(copy->getSource());
    return source != nullptr && source->getAllocatedType()->isStructTy();
  };
  const llvm::DataLayout& layout = load->getDataLayout();
  return layout.getTypeStoreSize(load->getType()) == layout.getTypeStoreSize(slot->getAllocatedType()) &&
         (slot->getAllocatedType()->isStructTy() || llvm::any_of(slot->users(), copies_a_struct));
}

}  // namespace equiv::prover
