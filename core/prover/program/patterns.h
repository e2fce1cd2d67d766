// Recognises what Clang's IR spells out in several steps or under several names, so that the passes and the executors
// agree on what is a sanitizer's check, a call of the library or a failed assert.
#pragma once

#include <optional>
#include <vector>

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "core/model/text.h"

namespace equiv::prover {

// A list of its own, so the function may be changed meanwhile.
template <class Kind, class Function>
std::vector<Kind*> instructions_of(Function& function) {
  std::vector<Kind*> found;
  for (auto& instruction : llvm::instructions(function)) {
    if (Kind* one = llvm::dyn_cast<std::remove_const_t<Kind>>(&instruction)) found.push_back(one);
  }
  return found;
}

inline auto back_edges_of(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> edges;
  llvm::FindFunctionBackedges(function, edges);
  return edges;
}

inline bool holds_pointer(const llvm::Type* type) {
  return type->isPointerTy() || llvm::any_of(type->subtypes(), holds_pointer);
}

inline bool uses_vectors(const llvm::Instruction& instruction) {
  const auto is_vector = [](const llvm::Value* value) { return value->getType()->isVectorTy(); };
  return is_vector(&instruction) || llvm::any_of(instruction.operand_values(), is_vector);
}

// "memcpy" for llvm.memcpy.p0.p0.i64 too.
inline llvm::StringRef base_name(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  return name.consume_front("llvm.") ? name.split('.').first : name;
}

// Null unless the value is a direct call.
inline const llvm::Function* callee_of(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
  return call != nullptr ? call->getCalledFunction() : nullptr;
}

// Whether it calls a function that has no body, and whose name is_listed().
inline bool calls_library(const llvm::Value& value, std::string_view names = "*") {
  const llvm::Function* callee = callee_of(value);
  return callee != nullptr && callee->isDeclaration() && is_listed(callee->getName(), names);
}

inline bool branches_to_failed_assert(const llvm::User* user) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(user);
  return branch != nullptr && llvm::any_of(branch->successors(), [](const llvm::BasicBlock* next) {
           const auto* call = llvm::dyn_cast<llvm::CallBase>(&next->front());
           return call != nullptr && call->getCalledOperand()->getName() == "__assert_fail";
         });
}

// "stdout" or "stderr" for a load of that variable of the C library; empty for any other value.
inline llvm::StringRef standard_stream(const llvm::Value& value) {
  const auto* load = value.getType()->isPointerTy() ? llvm::dyn_cast<llvm::LoadInst>(&value) : nullptr;
  const auto* global = load == nullptr ? nullptr : llvm::dyn_cast<llvm::GlobalVariable>(load->getPointerOperand());
  const bool is_stream = global != nullptr && global->isDeclaration() && is_listed(global->getName(), "stdout stderr");
  return is_stream ? global->getName() : "";
}

// A UBSan check: a branch, one of whose targets only traps.
struct SanitizerCheck {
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

inline std::optional<SanitizerCheck> as_check(const llvm::Instruction& terminator) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
  if (branch == nullptr || !branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) {
    return std::nullopt;
  }
  for (const unsigned failing : {1, 0}) {
    llvm::BasicBlock* trap = branch->getSuccessor(failing);
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&trap->front());
    if (call == nullptr || call->getIntrinsicID() != llvm::Intrinsic::ubsantrap) continue;
    return SanitizerCheck{failing == 1, branch->getSuccessor(1 - failing), trap,
                          llvm::cast<llvm::ConstantInt>(call->getArgOperand(0))};
  }
  return std::nullopt;
}

// The length, in a call of memcpy or its kin; null for any other call. Such a call is undefined for a null pointer even
// if the length is zero, and GCC drops later tests of that pointer.
inline llvm::Value* length_of_range(const llvm::CallBase& call) {
  if (const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) return bulk->getLength();
  const bool is_such =
      calls_library(call, "bcmp memchr memcmp memcpy memmove memset strncmp strncpy strnlen") && !call.arg_empty();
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
