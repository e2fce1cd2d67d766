#include "core/prover/lockstep/locals.h"

#include <map>

#include <fmt/format.h>
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>

#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::lockstep {
namespace {

using llvm::dyn_cast;
using llvm::isa;

// Whether the use tells nothing of where the local lies, and lets no other code reach it.
bool hides_address(const llvm::Use& use, const llvm::AllocaInst& slot) {
  const auto& user = *llvm::cast<llvm::Instruction>(use.getUser());
  const auto is_own = [&](const llvm::Value* pointer) { return origin_of(*pointer) == &slot; };
  if (user.isVolatile() || user.isAtomic()) return false;
  if (isa<llvm::StoreInst>(user)) return use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex();
  if (const auto* comparison = dyn_cast<llvm::ICmpInst>(&user)) {
    const llvm::Value* rival = user.getOperand(1 - use.getOperandNo());
    return isa<llvm::ConstantPointerNull>(rival) ? comparison->isEquality() : is_own(rival);
  }
  if (isa<llvm::PtrToIntInst>(user)) {
    const auto is_own_address = [&](const llvm::Value* value) {
      return isa<llvm::PtrToIntInst>(value) && is_own(llvm::cast<llvm::User>(value)->getOperand(0));
    };
    return llvm::all_of(user.users(), [&](const llvm::User* difference) {
      return isa<llvm::SubOperator>(difference) && llvm::all_of(difference->operand_values(), is_own_address);
    });
  }
  return isa<llvm::LoadInst, llvm::MemIntrinsic, llvm::LifetimeIntrinsic>(user) || passes::is_use_marker(user);
}

bool is_private(const llvm::AllocaInst& slot) {
  llvm::SetVector<const llvm::Value*> pointers;
  pointers.insert(&slot);
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    if (origin_of(*pointers[next]) != &slot) return false;
    for (const llvm::Use& use : pointers[next]->uses()) {
      if (isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(use.getUser())) {
        pointers.insert(use.getUser());
      } else if (!hides_address(use, slot)) {
        return false;
      }
    }
  }
  return true;
}

// Whether anything that can run after the marker might touch its local.
bool is_followed_by_access(const llvm::Instruction& marker, const llvm::Value& slot) {
  const auto may_touch = [&](const llvm::Instruction& next) {
    if (isa<llvm::LifetimeIntrinsic>(next)) return false;
    if (passes::is_use_marker(next) || passes::is_check_marker(next) || passes::is_unset_marker(next)) return false;
    const llvm::Value* pointer = llvm::getLoadStorePointerOperand(&next);
    const llvm::Value* origin = pointer == nullptr ? nullptr : origin_of(*pointer);
    return next.mayReadOrWriteMemory() && (origin == &slot || !llvm::isa_and_nonnull<llvm::AllocaInst>(origin));
  };
  const llvm::BasicBlock& home = *marker.getParent();
  if (std::any_of(marker.getIterator(), home.end(), may_touch)) return true;
  return llvm::any_of(llvm::successors(&home), [&](const llvm::BasicBlock* next) {
    return llvm::any_of(llvm::depth_first(next),
                        [&](const llvm::BasicBlock* block) { return llvm::any_of(*block, may_touch); });
  });
}

bool may_repeat(const llvm::Instruction& instruction) {
  const llvm::BasicBlock* home = instruction.getParent();
  return llvm::any_of(llvm::successors(home),
                      [&](const llvm::BasicBlock* next) { return llvm::is_contained(llvm::depth_first(next), home); });
}

}  // namespace

void widen_lifetimes(llvm::Function& function) {
  const Locals locals = locals_of(function);
  for (llvm::LifetimeIntrinsic* marker : instructions_of<llvm::LifetimeIntrinsic>(function)) {
    const auto* local = locals.find(marker->getArgOperand(1));
    if (local == locals.end() || local->second.is_private) continue;
    // Before it first lives, nothing can point to it.
    const bool starts = marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start;
    if (starts ? !may_repeat(*marker) : !is_followed_by_access(*marker, *local->first)) marker->eraseFromParent();
  }
}

const llvm::Value* origin_of(const llvm::Value& pointer) {
  llvm::SmallVector<const llvm::Value*> origins;
  llvm::getUnderlyingObjects(&pointer, origins, nullptr, /*MaxLookup=*/0);
  return origins.size() == 1 ? origins.front() : nullptr;
}

Locals locals_of(const llvm::Function& function) {
  Locals locals;
  std::map<std::string, unsigned> counts;
  // In the order of their first use, which does not depend on what was inlined.
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    for (const llvm::Instruction& instruction : *block) {
      for (const llvm::Value* operand : instruction.operand_values()) {
        const auto* slot = dyn_cast<llvm::AllocaInst>(operand);
        if (slot == nullptr || !slot->isStaticAlloca() || locals.contains(slot)) continue;
        Local& local = locals[slot];
        local.size = slot->getAllocationSize(function.getDataLayout()).value_or(llvm::TypeSize::getZero());
        local.is_private = is_private(*slot);
        local.is_scoped = llvm::any_of(slot->users(), llvm::IsaPred<llvm::LifetimeIntrinsic>);
        std::string kind = fmt::format("{} local of {} bytes", local.is_private ? "private" : "shared", local.size);
        if (slot->getAlign() > kAlignmentOfTheStack) kind += fmt::format(" aligned to {}", slot->getAlign().value());
        local.name = fmt::format("{} #{}", kind, ++counts[kind]);
      }
    }
  }
  return locals;
}

}  // namespace equiv::prover::lockstep
