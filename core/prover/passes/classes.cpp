#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "core/prover/passes/passes.h"

namespace equiv::prover::passes {
namespace {

constexpr llvm::StringLiteral kCheck = "equiv.check";
constexpr llvm::StringLiteral kUse = "equiv.use";
constexpr llvm::StringLiteral kUnset = "equiv.unset";
constexpr llvm::StringLiteral kRethrow = "equiv.rethrow";

bool calls(const llvm::Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && llvm::isa<llvm::Function>(call->getCalledOperand()) &&
         call->getCalledOperand()->getName() == name;
}

llvm::CallInst* mark(llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments, llvm::Instruction& before,
                     llvm::Type* result = nullptr) {
  llvm::IRBuilder<> builder(&before);
  auto* type = llvm::FunctionType::get(result != nullptr ? result : builder.getVoidTy(), /*isVarArg=*/true);
  llvm::CallInst* call = builder.CreateCall(before.getModule()->getOrInsertFunction(name, type), arguments);
  if (name != kRethrow) call->setDoesNotThrow();
  return call;
}

bool can_fault(const llvm::BinaryOperator& operation) {
  if (operation.getType()->isFPOrFPVectorTy()) return false;
  if (operation.hasPoisonGeneratingFlags()) return true;
  const auto* right = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
  if (operation.isShift()) return right == nullptr || right->uge(right->getBitWidth());
  return operation.isIntDivRem() && (right == nullptr || right->isZero() || right->isMinusOne());
}

}  // namespace

bool is_marker(const llvm::GlobalValue& global) {
  return llvm::is_contained({kCheck, kUse, kUnset, kRethrow}, global.getName());
}
bool is_check_marker(const llvm::Instruction& instruction) { return calls(instruction, kCheck); }
bool is_use_marker(const llvm::Instruction& instruction) { return calls(instruction, kUse); }
bool is_unset_marker(const llvm::Instruction& instruction) { return calls(instruction, kUnset); }
bool is_rethrow_marker(const llvm::Instruction& instruction) { return calls(instruction, kRethrow); }

llvm::Value* mark_unset(llvm::Type& type, llvm::Instruction& before) { return mark(kUnset, {}, before, &type); }
void mark_rethrow(llvm::Value& exception, llvm::Instruction& before) { mark(kRethrow, {&exception}, before); }
void mark_check(llvm::Value& is_ok, llvm::Value& kind, llvm::Instruction& before) {
  mark(kCheck, {&is_ok, &kind}, before);
}
void mark_use(llvm::Value& value, llvm::Instruction& before) { mark(kUse, {&value}, before); }

bool is_within_local(const llvm::Value* address) {
  return llvm::isa<llvm::AllocaInst>(address->stripInBoundsConstantOffsets());
}

bool commutes(const llvm::Instruction& instruction) {
  // LLVM leaves open which zero fmin(0.0, -0.0) gives. The machine does not.
  if (llvm::isa<llvm::CallBase>(instruction) && instruction.getType()->isFPOrFPVectorTy()) return false;
  const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&instruction);
  return comparison != nullptr ? comparison->isCommutative() : instruction.isCommutative();
}

bool is_pure(const llvm::Instruction& instruction) {
  if (const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) return !can_fault(*operation);
  if (const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    // abs() of the lowest integer is an overflow.
    return call->getCalledFunction()->isSpeculatable() && call->doesNotAccessMemory() &&
           call->getIntrinsicID() != llvm::Intrinsic::abs;
  }
  return llvm::isa<llvm::CastInst, llvm::CmpInst, llvm::UnaryOperator, llvm::GetElementPtrInst, llvm::ExtractValueInst,
                   llvm::InsertValueInst>(instruction);
}

bool is_probe(const llvm::Instruction& instruction) {
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return load->isSimple();
  if (llvm::isa<llvm::BinaryOperator>(instruction)) return !is_pure(instruction);
  // A select stands for a branch, whose condition must be initialised.
  return llvm::isa<llvm::SelectInst>(instruction) || is_check_marker(instruction) || is_use_marker(instruction);
}

}  // namespace equiv::prover::passes
