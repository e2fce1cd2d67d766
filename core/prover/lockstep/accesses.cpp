#include "core/prover/lockstep/accesses.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ConstantFolding.h>

#include "core/prover/lockstep/locals.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::lockstep {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Blocks = llvm::SetVector<const llvm::BasicBlock*>;

bool is_from(const llvm::Value* value, const llvm::Argument& pointer) {
  return value != nullptr && sources_of(*value).contains(pointer.getArgNo());
}

// Whether it is undefined for the pointer to be null here.
bool needs(const llvm::Instruction& instruction, const llvm::Argument& pointer) {
  const auto is_it = [&](const llvm::Value* address) { return address != nullptr && origin_of(*address) == &pointer; };
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  if (call == nullptr) return is_it(llvm::getLoadStorePointerOperand(&instruction));
  const auto* transfer = dyn_cast<llvm::MemIntrinsic>(call);
  return llvm::any_of(call->args(), [&](const llvm::Use& argument) {
    return argument->getType()->isPointerTy() && is_it(argument) &&
           (transfer != nullptr ? isa<llvm::Constant>(transfer->getLength())
                                : call->paramHasAttr(argument.getOperandNo(), llvm::Attribute::NonNull));
  });
}

bool is_outside_call(const llvm::Instruction& instruction) {
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && !isa<llvm::IntrinsicInst>(call) &&
         (call->getCalledFunction() == nullptr || !passes::is_marker(*call->getCalledFunction()));
}

class Accesses {
 public:
  explicit Accesses(const llvm::Argument& pointer) : pointer_(pointer) {
    for (const llvm::Instruction& instruction : llvm::instructions(*pointer.getParent())) {
      const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
      escapes_ |= store != nullptr ? is_from(store->getValueOperand(), pointer)
                                   : is_outside_call(instruction) && names_it(instruction);
    }
  }

  bool may_touch(const llvm::Instruction& instruction) const {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address != nullptr) {
      const bool is_elsewhere = llvm::isa_and_nonnull<llvm::AllocaInst, llvm::GlobalValue>(origin_of(*address));
      return is_from(address, pointer_) || (escapes_ && !is_elsewhere);
    }
    const bool is_access =
        is_outside_call(instruction) || isa<llvm::MemIntrinsic>(instruction) || instruction.isAtomic();
    return is_access && instruction.mayReadOrWriteMemory() && (escapes_ || names_it(instruction));
  }

  bool may_write(const llvm::Instruction& instruction) const {
    const auto* transfer = dyn_cast<llvm::MemIntrinsic>(&instruction);
    return instruction.mayWriteToMemory() && may_touch(instruction) &&
           (transfer == nullptr || escapes_ || is_from(transfer->getRawDest(), pointer_));
  }

  bool may_touch(const llvm::BasicBlock& block) const {
    return llvm::any_of(block, [&](const llvm::Instruction& instruction) { return may_touch(instruction); });
  }

 private:
  bool names_it(const llvm::Instruction& instruction) const {
    return llvm::any_of(instruction.operand_values(),
                        [&](const llvm::Value* value) { return is_from(value, pointer_); });
  }

  const llvm::Argument& pointer_;
  bool escapes_ = false;
};

// The blocks that can be run to their ends from there, without one that `stops`.
Blocks reached_from(const llvm::BasicBlock& start, llvm::function_ref<bool(const llvm::BasicBlock&)> stops) {
  Blocks seen;
  Blocks passed;
  seen.insert(&start);
  for (std::size_t next = 0; next < seen.size(); ++next) {
    const llvm::BasicBlock* block = seen[next];
    if (stops(*block)) continue;
    passed.insert(block);
    seen.insert(llvm::succ_begin(block), llvm::succ_end(block));
  }
  return passed;
}

// An exception and a failed assert are ends too, but only the first is one that a caller means to bring about.
bool ends_call(const llvm::BasicBlock* block) {
  return isa<llvm::ReturnInst, llvm::ResumeInst>(block->getTerminator()) ||
         llvm::any_of(*block, [](const llvm::Instruction& instruction) {
           const auto* call = dyn_cast<llvm::CallBase>(&instruction);
           return call != nullptr && call->doesNotReturn() && !call->doesNotThrow();
         });
}

bool always_runs(const llvm::Function& function, llvm::function_ref<bool(const llvm::Instruction&)> is_wanted) {
  const auto has_one = [&](const llvm::BasicBlock& block) { return llvm::any_of(block, is_wanted); };
  return llvm::none_of(reached_from(function.getEntryBlock(), has_one), ends_call);
}

// What a test of the length comes to. It is no guard if it depends on a loop, or does not depend on the length.
struct Guard {
  bool is_one = false;
  const llvm::Constant* answer = nullptr;  // null if other values decide it too
};

Guard guard_in(llvm::Value& condition, const llvm::Argument& length, llvm::Constant& number) {
  bool is_tested = false;
  bool is_in_loop = false;
  const std::function<llvm::Constant*(llvm::Value*)> fold = [&](llvm::Value* value) -> llvm::Constant* {
    is_tested |= value == &length;
    is_in_loop |= isa<llvm::PHINode>(value);
    auto* step = dyn_cast<llvm::Instruction>(value);
    if (step == nullptr || isa<llvm::PHINode, llvm::LoadInst>(step) || is_outside_call(*step))
      return value == &length ? &number : dyn_cast<llvm::Constant>(value);
    llvm::SmallVector<llvm::Constant*> operands;
    for (llvm::Value* operand : step->operand_values()) operands.push_back(fold(operand));
    return llvm::is_contained(operands, nullptr)
               ? nullptr
               : llvm::ConstantFoldInstOperands(step, operands, step->getDataLayout());
  };
  const llvm::Constant* answer = fold(&condition);
  return {is_tested && !is_in_loop, answer};
}

}  // namespace

Positions sources_of(const llvm::Value& value) {
  Positions sources;
  llvm::SetVector<const llvm::Value*> seen;
  seen.insert(&value);
  for (std::size_t next = 0; next < seen.size(); ++next) {
    const auto* argument = dyn_cast<llvm::Argument>(seen[next]);
    if (argument != nullptr && argument->getType()->isPointerTy()) sources.insert(argument->getArgNo());
    if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(seen[next])) {
      seen.insert(address->getPointerOperand());
    } else if (const auto* step = dyn_cast<llvm::Instruction>(seen[next]);
               step != nullptr && !isa<llvm::LoadInst, llvm::CallBase, llvm::CmpInst>(step)) {
      seen.insert(step->value_op_begin(), step->value_op_end());
    }
  }
  return sources;
}

bool is_always_accessed(const llvm::Argument& pointer) {
  return always_runs(*pointer.getParent(), [&](const llvm::Instruction& step) { return needs(step, pointer); });
}

bool is_always_written(const llvm::Argument& pointer) {
  return always_runs(*pointer.getParent(), [&](const llvm::Instruction& step) {
    const auto* store = dyn_cast<llvm::StoreInst>(&step);
    return store != nullptr && origin_of(*store->getPointerOperand()) == &pointer;
  });
}

bool is_output(const llvm::Argument& pointer) {
  const auto has = [&](unsigned opcode) {
    return llvm::any_of(llvm::instructions(*pointer.getParent()), [&](const llvm::Instruction& instruction) {
      return instruction.getOpcode() == opcode && is_from(llvm::getLoadStorePointerOperand(&instruction), pointer);
    });
  };
  return has(llvm::Instruction::Store) && !has(llvm::Instruction::Load);
}

bool refuses_huge_length(const llvm::Argument& length, const llvm::Argument& pointer) {
  const Accesses accesses(pointer);
  const auto touches_it = [&](const llvm::BasicBlock& block) { return accesses.may_touch(block); };
  const auto leaves_it_alone = [&](const llvm::BasicBlock& start) {
    return llvm::none_of(llvm::depth_first(&start), [&](const llvm::BasicBlock* block) { return touches_it(*block); });
  };
  const unsigned width = length.getType()->getIntegerBitWidth();
  for (const llvm::BasicBlock* block : reached_from(pointer.getParent()->getEntryBlock(), touches_it)) {
    const auto* branch = dyn_cast<llvm::BranchInst>(block->getTerminator());
    if (branch == nullptr || branch->isUnconditional()) continue;
    for (const llvm::APInt& huge : {llvm::APInt::getSignedMaxValue(width), llvm::APInt::getMaxValue(width)}) {
      const auto [is_guard, answer] =
          guard_in(*branch->getCondition(), length, *llvm::ConstantInt::get(length.getType(), huge));
      const auto refuses = [&](unsigned way) {
        return (answer == nullptr || answer->isOneValue() == (way == 0)) && leaves_it_alone(*branch->getSuccessor(way));
      };
      if (is_guard && (refuses(0) || refuses(1))) return true;
    }
  }
  return false;
}

bool can_tell_aliasing(const llvm::Argument& a, const llvm::Argument& b) {
  const auto follows = [&](const Accesses& written, const Accesses& touched) {
    auto touches = instructions_of<const llvm::Instruction>(*a.getParent());
    std::erase_if(touches, [&](const llvm::Instruction* instruction) { return !touched.may_touch(*instruction); });
    return llvm::any_of(llvm::instructions(*a.getParent()), [&](const llvm::Instruction& write) {
      return written.may_write(write) && llvm::any_of(touches, [&](const llvm::Instruction* touch) {
               return llvm::isPotentiallyReachable(&write, touch);
             });
    });
  };
  const std::array both{Accesses(a), Accesses(b)};
  return follows(both[0], both[1]) || follows(both[1], both[0]);
}

}  // namespace equiv::prover::lockstep
