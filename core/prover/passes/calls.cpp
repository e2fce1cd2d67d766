// Passes that turn calls into code, and code into calls.
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "core/ir/unspecified.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::passes {
namespace {

using llvm::dyn_cast;

constexpr unsigned kLargestHelper = 1000;
constexpr unsigned kLargestCaller = 10'000;

bool needs_its_own_frame(const llvm::Instruction& instruction) {
  if (const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction)) return !slot->isStaticAlloca();
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr &&
         (call->isMustTailCall() || call->isInlineAsm() || call->getIntrinsicID() == llvm::Intrinsic::returnaddress ||
          call->getIntrinsicID() == llvm::Intrinsic::frameaddress);
}

bool fits_in_place_of(const llvm::CallBase& call, llvm::Function* callee) {
  const llvm::Function& caller = *call.getFunction();
  if (callee->isVarArg() || callee->hasWeakAnyLinkage() || call.isMustTailCall()) return false;
  // Another build may pass other arguments here.
  if (!ir::other_readings_of(caller).empty()) return false;
  if (callee->hasPersonalityFn() && caller.hasPersonalityFn() &&
      callee->getPersonalityFn() != caller.getPersonalityFn()) {
    return false;
  }
  // These decide, among other things, whether a multiplication and an addition of floats are fused.
  for (const char* setting : {"target-cpu", "target-features"}) {
    if (callee->hasFnAttribute(setting) && callee->getFnAttribute(setting) != caller.getFnAttribute(setting))
      return false;
  }
  return callee->getCallingConv() == call.getCallingConv() && llvm::isInlineViable(*callee).isSuccess() &&
         llvm::none_of(llvm::instructions(*callee), needs_its_own_frame);
}

bool can_inline(const llvm::CallInst& call) {
  llvm::Function* callee = call.getCalledFunction();
  return callee != nullptr && !callee->isDeclaration() && callee->doesNotRecurse() && !call.hasByValArgument() &&
         callee->getInstructionCount() <= kLargestHelper && fits_in_place_of(call, callee);
}

// Moves the copied locals to the caller's entry. Those that lived as long as the call now say so.
void adopt_locals(llvm::BasicBlock& entry, llvm::Instruction& after_call) {
  llvm::BasicBlock& home = entry.getParent()->getEntryBlock();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(entry)) {
    if (!llvm::isa<llvm::AllocaInst>(instruction)) continue;
    instruction.moveBefore(&home.front());
    if (llvm::any_of(instruction.users(), llvm::IsaPred<llvm::LifetimeIntrinsic>)) continue;
    const std::uint64_t size = *llvm::cast<llvm::AllocaInst>(instruction).getAllocationSize(home.getDataLayout());
    llvm::IRBuilder<> builder(&entry.front());
    builder.CreateLifetimeStart(&instruction, builder.getInt64(size));
    builder.SetInsertPoint(&after_call);
    builder.CreateLifetimeEnd(&instruction, builder.getInt64(size));
  }
}

// LLVM's own inliner simplifies as it copies, and may drop an instruction that faults. Returns the copied blocks.
llvm::SmallVector<llvm::BasicBlock*> inline_call(llvm::CallInst& call, const llvm::Function& callee,
                                                 bool result_is_used) {
  llvm::Function& caller = *call.getFunction();
  if (callee.hasPersonalityFn()) caller.setPersonalityFn(callee.getPersonalityFn());
  llvm::ValueToValueMapTy copies;
  for (const llvm::Argument& parameter : callee.args()) {
    llvm::Value* argument = call.getArgOperand(parameter.getArgNo());
    copies[&parameter] = argument;
    if (call.paramHasAttr(parameter.getArgNo(), llvm::Attribute::NoUndef)) mark_use(*argument, call);
  }
  llvm::SmallVector<llvm::BasicBlock*> body;
  for (const llvm::BasicBlock& block : callee) {
    copies[&block] = body.emplace_back(llvm::CloneBasicBlock(&block, copies, "", &caller));
  }
  llvm::remapInstructionsInBlocks(body, copies);

  llvm::BasicBlock* before = call.getParent();
  llvm::BasicBlock* after = before->splitBasicBlock(&call);
  before->getTerminator()->setSuccessor(0, body.front());
  adopt_locals(*body.front(), call);
  llvm::PHINode* result =
      call.getType()->isVoidTy() ? nullptr : llvm::PHINode::Create(call.getType(), 0, "", after->begin());
  for (llvm::BasicBlock* block : body) {
    auto* exit = dyn_cast<llvm::ReturnInst>(block->getTerminator());
    if (exit == nullptr) continue;
    if (result != nullptr) {
      result->addIncoming(exit->getReturnValue(), block);
      if (result_is_used) mark_use(*exit->getReturnValue(), *exit);
    }
    exit->eraseFromParent();
    llvm::BranchInst::Create(after, block);
  }
  if (result != nullptr) call.replaceAllUsesWith(result);
  call.eraseFromParent();
  return body;
}

// Sends what the blocks throw to the handler, whose phis take these values.
void unwind_to(llvm::BasicBlock& handler, llvm::ArrayRef<llvm::Value*> values,
               llvm::ArrayRef<llvm::BasicBlock*> blocks) {
  std::vector<llvm::CallInst*> throwers;
  for (llvm::BasicBlock* block : blocks) {
    if (auto* resume = dyn_cast<llvm::ResumeInst>(block->getTerminator())) {
      mark_rethrow(*resume->getValue(), *resume);
      resume->eraseFromParent();
      llvm::IRBuilder<>(block).CreateUnreachable();
    }
    for (llvm::Instruction& instruction : *block) {
      auto* call = dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && !call->doesNotThrow()) throwers.push_back(call);
    }
  }
  for (llvm::CallInst* call : throwers) {
    llvm::BasicBlock* source = call->getParent();
    llvm::changeToInvokeAndSplitBasicBlock(call, &handler);
    for (const auto& [phi, value] : llvm::zip_equal(handler.phis(), values)) phi.addIncoming(value, source);
  }
}

}  // namespace

void drop_assert_text(llvm::Function& function) {
  for (llvm::CallBase* call : instructions_of<llvm::CallBase>(function)) {
    if (!calls_library(*call, "__assert_fail _ZSt21__glibcxx_assert_fail*")) continue;
    for (llvm::Use& argument : call->args()) argument = llvm::Constant::getNullValue(argument->getType());
  }
}

// Clang notices that a callee cannot throw only if it happens to compile the callee first.
void drop_idle_handlers(llvm::Function& function) {
  for (llvm::CallBase* call : instructions_of<llvm::CallBase>(function)) {
    if (!call->doesNotThrow()) continue;
    call->setDoesNotThrow();
    if (auto* invoke = dyn_cast<llvm::InvokeInst>(call)) llvm::changeToCall(invoke);
  }
  llvm::EliminateUnreachableBlocks(function);
  const auto may_throw = [](const llvm::Instruction& instruction) {
    return instruction.mayThrow(/*IncludePhaseOneUnwind=*/true);
  };
  if (llvm::none_of(llvm::instructions(function), may_throw)) function.setDoesNotThrow();
  if (llvm::none_of(function, [](const llvm::BasicBlock& block) { return block.isEHPad(); }))
    function.setPersonalityFn(nullptr);
}

void lift_checks(llvm::Function& function) {
  for (llvm::BasicBlock& block : function) {
    llvm::Instruction& branch = *block.getTerminator();
    const std::optional<SanitizerCheck> check = as_check(branch);
    if (!check) continue;
    llvm::IRBuilder<> builder(&branch);
    llvm::Value* condition = branch.getOperand(0);
    mark_check(check->passes_if ? *condition : *builder.CreateNot(condition), *check->kind, branch);
    builder.CreateBr(check->next);
    branch.eraseFromParent();
  }
}

// C lets a function return no value if its caller ignores it. MemorySanitizer does not.
void mark_results(llvm::Function& function) {
  for (llvm::ReturnInst* exit : instructions_of<llvm::ReturnInst>(function)) {
    llvm::Value* result = exit->getReturnValue();
    if (result != nullptr && !is_packed_struct(*result)) mark_use(*result, *exit);
  }
}

bool inline_body(llvm::CallBase& call, llvm::Function& body) {
  if (!fits_in_place_of(call, &body)) return false;

  auto* invoke = dyn_cast<llvm::InvokeInst>(&call);
  if (invoke == nullptr) {
    inline_call(llvm::cast<llvm::CallInst>(call), body, /*result_is_used=*/false);
    return true;
  }
  llvm::BasicBlock& handler = *invoke->getUnwindDest();
  llvm::SmallVector<llvm::Value*> values;
  for (llvm::PHINode& phi : handler.phis())
    values.push_back(phi.removeIncomingValue(invoke->getParent(), /*DeletePHIIfEmpty=*/false));
  llvm::CallInst* plain = llvm::createCallMatchingInvoke(invoke);
  plain->insertBefore(invoke);
  invoke->replaceAllUsesWith(plain);
  llvm::BranchInst::Create(invoke->getNormalDest(), invoke->getIterator());
  invoke->eraseFromParent();
  unwind_to(handler, values, inline_call(*plain, body, /*result_is_used=*/false));
  return true;
}

bool inline_helpers(llvm::Function& function) {
  bool changed = false;
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    if (callee_of(*call) == &function || !can_inline(*call) || function.getInstructionCount() > kLargestCaller)
      continue;
    inline_call(*call, *call->getCalledFunction(), !call->getType()->isAggregateType());
    changed = true;
  }
  return changed;
}

}  // namespace equiv::prover::passes
