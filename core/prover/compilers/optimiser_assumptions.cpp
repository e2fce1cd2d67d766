// An optimiser believes what the source promises: that a pointer is aligned, not null or the only one to its object, or
// that a function has no effect. The provers run the code as it is written, and never check such a promise. So the new
// version may make none that the old one did not, unless it plainly keeps it.
#include <set>

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "core/ir/unspecified.h"
#include "core/model/text.h"
#include "core/prover/compilers/compilers.h"

namespace equiv::prover {
namespace {

using llvm::Attribute;
using llvm::dyn_cast;
using llvm::isa;

// What the stack and malloc give unasked, and the least at which an instruction traps on a misaligned address.
constexpr std::uint64_t kUsualAlignment = 16;

// Unoptimised code keeps each argument in a variable.
bool is_tested_for_null(const llvm::Argument& pointer) {
  const auto is_test = [](const llvm::User* user) {
    const auto* test = dyn_cast<llvm::ICmpInst>(user);
    return test != nullptr && !test->hasMetadata(llvm::LLVMContext::MD_nosanitize) &&
           llvm::any_of(test->operand_values(), llvm::IsaPred<llvm::ConstantPointerNull>);
  };
  return llvm::any_of(pointer.users(), [&](const llvm::User* user) {
    const auto* store = dyn_cast<llvm::StoreInst>(user);
    return store != nullptr && llvm::any_of(store->getPointerOperand()->users(), [&](const llvm::User* load) {
             return llvm::any_of(load->users(), is_test);
           });
  });
}

bool is_local_or_constant(const llvm::Value& address) {
  const llvm::Value* object = llvm::getUnderlyingObject(&address);
  const auto* global = dyn_cast<llvm::GlobalVariable>(object);
  return isa<llvm::AllocaInst>(object) || (global != nullptr && global->isConstant());
}

// Whether it has no more effects than its `pure` or `const` allows.
bool keeps_to_its_effects(const llvm::Function& function) {
  return llvm::all_of(llvm::instructions(function), [&](const llvm::Instruction& instruction) {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (const auto* transfer = dyn_cast<llvm::MemIntrinsic>(&instruction)) address = transfer->getRawDest();
    const bool is_unseen = address != nullptr ? is_local_or_constant(*address) : isa<llvm::IntrinsicInst>(instruction);
    return is_unseen ||
           !(function.doesNotAccessMemory() ? instruction.mayReadOrWriteMemory() : instruction.mayWriteToMemory());
  });
}

// Those that its code may not keep.
std::set<std::string> promises_of(const llvm::Function& function) {
  std::set<std::string> promises;
  const auto is_pointer = [](const llvm::Argument& argument) {
    return argument.getType()->isPointerTy() && !argument.hasStructRetAttr();
  };
  for (const llvm::Argument& argument : llvm::make_filter_range(function.args(), is_pointer)) {
    if (argument.hasNoAliasAttr() && llvm::count_if(function.args(), is_pointer) > 1)
      promises.insert(fmt::format("a restrict parameter {}", argument.getArgNo() + 1));
    if (argument.hasAttribute(Attribute::NonNull) && is_tested_for_null(argument))
      promises.insert(fmt::format("a nonnull parameter {} that it tests for null", argument.getArgNo() + 1));
  }
  // A reference says how much it refers to, as well.
  const llvm::AttributeSet result = function.getAttributes().getRetAttrs();
  if (result.hasAttribute(Attribute::NonNull) && !result.hasAttribute(Attribute::Alignment))
    promises.insert("the attribute returns_nonnull");
  if (result.hasAttribute(Attribute::NoAlias)) promises.insert("the attribute malloc");
  if (function.onlyReadsMemory() && !keeps_to_its_effects(function))
    promises.insert(function.doesNotAccessMemory() ? "the attribute const" : "the attribute pure");
  return promises;
}

struct Demands {
  std::set<std::string> hazards;
  std::size_t aligned_accesses = 0;  // through pointers; each counts once for each call of its function
  std::multiset<std::uint64_t> aligned_locals;

  explicit Demands(llvm::Module& module) {
    for (llvm::Function& function : module) {
      for (const std::string_view hazard : split(ir::hazards_of(function), '\n')) hazards.emplace(hazard);
      for (llvm::Instruction& instruction : llvm::instructions(function)) add(instruction);
    }
    hazards.erase("");
  }

  void add(llvm::Instruction& instruction) {
    const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction);
    if (slot != nullptr && slot->getAlign() > kUsualAlignment) aligned_locals.insert(slot->getAlign().value());
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || isa<llvm::AllocaInst, llvm::GlobalValue>(llvm::getUnderlyingObject(address))) return;
    if (getLoadStoreType(&instruction)->isVectorTy() && getLoadStoreAlignment(&instruction) >= kUsualAlignment)
      aligned_accesses += std::max(1U, instruction.getFunction()->getNumUses());
  }
};

}  // namespace

std::optional<std::string> new_promise(const Both<LinkedModule>& programs) {
  for (const llvm::Function& function : *programs.after.module) {
    const llvm::Function* partner = &function == programs.after.root
                                        ? dyn_cast<llvm::Function>(programs.before.root)
                                        : programs.before.module->getFunction(function.getName());
    // The standard library's own are true.
    if (function.isDeclaration() || is_standard(function)) continue;
    const std::set<std::string> made = partner != nullptr ? promises_of(*partner) : std::set<std::string>();
    for (const std::string& promise : promises_of(function)) {
      if (!made.contains(promise))
        return fmt::format("{} now has {}, which an optimiser believes", source_name(function), promise);
    }
  }
  for (const llvm::GlobalValue& global : programs.after.module->global_values()) {
    const llvm::GlobalValue* partner = programs.before.module->getNamedValue(global.getName());
    if (partner != nullptr && partner->hasExternalWeakLinkage() != global.hasExternalWeakLinkage())
      return fmt::format("only one version declares {} weak, and so links without it", source_name(global));
  }
  const Demands before(*programs.before.module);
  const Demands after(*programs.after.module);
  for (const std::string& hazard : after.hazards) {
    if (!before.hazards.contains(hazard))
      return fmt::format("the new version has {}, which a compiler may break", hazard);
  }
  if (after.aligned_accesses > before.aligned_accesses)
    return "the new version needs more of its pointers to be aligned";
  if (!std::ranges::includes(after.aligned_locals, before.aligned_locals))
    return "a variable is no longer aligned as it was";
  return std::nullopt;
}

}  // namespace equiv::prover
