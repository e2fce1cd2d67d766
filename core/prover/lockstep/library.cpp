#include "core/prover/lockstep/library.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "core/prover/models/models.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/patterns.h"

namespace equiv::prover::lockstep {

void skip_frees_of_null(llvm::Function& function) {
  // free, and the forms of operator delete.
  constexpr std::string_view kDeallocators = "free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm";
  for (llvm::CallInst* call : instructions_of<llvm::CallInst>(function)) {
    if (!calls_library(*call, kDeallocators) || call->arg_empty() || !call->getType()->isVoidTy()) continue;
    llvm::Value* is_given = llvm::IRBuilder<>(call).CreateIsNotNull(call->getArgOperand(0));
    call->moveBefore(llvm::SplitBlockAndInsertIfThen(is_given, call, /*Unreachable=*/false));
  }
}

void check_empty_ranges(llvm::Function& function) {
  for (llvm::CallBase* call : instructions_of<llvm::CallBase>(function)) {
    llvm::Value* length = length_of_range(*call);
    const auto* fixed = llvm::dyn_cast_or_null<llvm::Constant>(length);
    if (length == nullptr || (fixed != nullptr && !fixed->isNullValue())) continue;
    llvm::IRBuilder<> builder(call);
    for (llvm::Value* pointer : call->args()) {
      if (!pointer->getType()->isPointerTy()) continue;
      passes::mark_check(*builder.CreateOr(builder.CreateIsNotNull(pointer), builder.CreateIsNotNull(length)),
                         *builder.getInt8(SanitizerCheck::kNullRange), *call);
    }
  }
}

llvm::Function* model_for(const llvm::CallBase& call) {
  const auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&call);
  if (bulk != nullptr && llvm::isa<llvm::Constant>(bulk->getLength())) return nullptr;
  return prover::model_for(call, *call.getCalledFunction());
}

llvm::CallBase& redirect(llvm::CallBase& call, llvm::Function& model) {
  if (!llvm::isa<llvm::MemIntrinsic>(call)) return call;
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> arguments;
  for (const auto& [parameter, argument] : llvm::zip(model.args(), call.args()))
    arguments.push_back(parameter.getType()->isPointerTy() ? argument
                                                           : builder.CreateZExt(argument, parameter.getType()));
  llvm::CallInst& plain = *builder.CreateCall(&model, arguments);
  call.eraseFromParent();
  return plain;
}

bool is_model(const llvm::Function& function) { return function.getName().starts_with("model:"); }

}  // namespace equiv::prover::lockstep
