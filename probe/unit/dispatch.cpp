#include "probe/unit/dispatch.h"

#include <fmt/format.h>
#include <llvm/Analysis/TypeMetadataUtils.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "core/ir/canonical.h"

namespace equiv::probe {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Symbol::IndirectCall::Kind;

// A class that is private to its unit has no name here. All such classes count as one.
std::string_view class_name(const llvm::Metadata* type) {
  const auto* name = dyn_cast<llvm::MDString>(type);
  return name != nullptr ? name->getString() : "";
}

bool is_mark(const llvm::Value* value) {
  const auto* call = dyn_cast<llvm::IntrinsicInst>(value);
  return call != nullptr && (call->getIntrinsicID() == llvm::Intrinsic::type_test ||
                             call->getIntrinsicID() == llvm::Intrinsic::public_type_test);
}

Symbol::IndirectCall describe(const llvm::CallBase& call) {
  const std::string type = ir::call_type(*call.getFunctionType());
  const llvm::Value* callee = call.getCalledOperand();
  const auto* entry = dyn_cast<llvm::LoadInst>(callee);
  // A pointer to a member chooses between two callees.
  if (entry == nullptr) return {isa<llvm::CallBase>(callee) ? Kind::Plain : Kind::Either, type};

  llvm::APInt offset(64, 0);
  const auto* table = dyn_cast<llvm::LoadInst>(
      entry->getPointerOperand()->stripAndAccumulateConstantOffsets(call.getDataLayout(), offset, true));
  if (table == nullptr) return {Kind::Plain, type};
  const auto mark = llvm::find_if(table->users(), is_mark);
  if (mark != table->user_end()) {
    const llvm::Metadata* owner = llvm::cast<llvm::MetadataAsValue>(mark->getOperand(1))->getMetadata();
    return {Kind::Virtual, type, slot_name(class_name(owner), offset.getSExtValue())};
  }
  // An attribute can keep Clang from marking a class's calls. They still pass the object whose table they read.
  return {llvm::is_contained(call.args(), table->getPointerOperand()) ? Kind::Either : Kind::Plain, type};
}

}  // namespace

std::string slot_name(std::string_view mangled_class, std::int64_t offset) {
  return fmt::format("{}+{}", mangled_class, offset);
}

std::set<Symbol::IndirectCall> indirect_calls_in(const llvm::Function& function) {
  std::set<Symbol::IndirectCall> calls;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && call->isIndirectCall()) calls.insert(describe(*call));
  }
  return calls;
}

std::map<std::string, std::set<std::string>> slots_in(const llvm::GlobalVariable& variable) {
  constexpr std::int64_t kWidth = sizeof(void*);
  auto& table = const_cast<llvm::GlobalVariable&>(variable);
  const auto entry_at = [&](std::int64_t offset) {
    return llvm::getPointerAtOffset(table.getInitializer(), offset, *table.getParent());
  };
  llvm::SmallVector<llvm::MDNode*> marks;
  if (variable.hasInitializer()) variable.getMetadata(llvm::LLVMContext::MD_type, marks);
  std::map<std::string, std::set<std::string>> slots;
  for (const llvm::MDNode* mark : marks) {
    const std::int64_t start = llvm::mdconst::extract<llvm::ConstantInt>(mark->getOperand(0))->getSExtValue();
    // Every later entry has a mark of its own, for pointers to members.
    if (llvm::isa_and_nonnull<llvm::Function>(entry_at(start - kWidth))) continue;
    for (std::int64_t offset = 0; const llvm::Constant* entry = entry_at(start + offset); offset += kWidth) {
      if (entry->isNullValue()) continue;
      if (!isa<llvm::Function, llvm::GlobalAlias>(entry)) break;
      slots[entry->getName().str()].insert(slot_name(class_name(mark->getOperand(1)), offset));
    }
  }
  return slots;
}

void erase_dispatch_marks(llvm::Module& module) {
  for (llvm::Function& function : module) {
    std::vector<llvm::Instruction*> marks;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (is_mark(&instruction) && llvm::all_of(instruction.users(), llvm::IsaPred<llvm::AssumeInst>))
        marks.push_back(&instruction);
    }
    for (llvm::Instruction* mark : marks) {
      while (!mark->use_empty()) mark->user_back()->eraseFromParent();
      mark->eraseFromParent();
    }
  }
  llvm::removeFromUsedLists(module, [](llvm::Constant* kept) {
    const auto* table = dyn_cast<llvm::GlobalVariable>(kept);
    return table != nullptr && table->hasMetadata(llvm::LLVMContext::MD_type);
  });
  for (llvm::GlobalObject& object : module.global_objects()) {
    object.eraseMetadata(llvm::LLVMContext::MD_type);
    object.eraseMetadata(llvm::LLVMContext::MD_vcall_visibility);
  }
}

}  // namespace equiv::probe
