#include "core/prover/compilers/guards.h"

#include <set>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "core/model/text.h"

namespace equiv::prover {
namespace {

using llvm::dyn_cast;
using llvm::isa;

// A variable, or a field that it leads to: where it lies, and the offset at each step from there.
using Variable = std::pair<const llvm::Value*, std::vector<std::int64_t>>;

Variable variable_read_by(const llvm::LoadInst& load) {
  std::int64_t offset = 0;
  const llvm::Value* base =
      llvm::GetPointerBaseWithConstantOffset(load.getPointerOperand(), offset, load.getDataLayout());
  const auto* holder = dyn_cast<llvm::LoadInst>(base);
  Variable variable = holder != nullptr ? variable_read_by(*holder) : Variable{base, {}};
  variable.second.push_back(offset);
  return variable;
}

void add_variables(const llvm::Value& value, std::set<Variable>& variables) {
  if (const auto* load = dyn_cast<llvm::LoadInst>(&value)) {
    variables.insert(variable_read_by(*load));
  } else if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&value)) {
    add_variables(*address->getPointerOperand(), variables);
  } else if (const auto* call = dyn_cast<llvm::CallBase>(&value); call != nullptr && !isa<llvm::IntrinsicInst>(call)) {
    // An observer such as size() or empty() stands for its object.
    if (call->arg_size() == 1) add_variables(*call->getArgOperand(0), variables);
  } else if (isa<llvm::Instruction>(value) && !isa<llvm::PHINode, llvm::AllocaInst>(value)) {
    for (const llvm::Value* operand : llvm::cast<llvm::Instruction>(value).operand_values())
      add_variables(*operand, variables);
  }
}

// As against a limit, such as `n > 64`.
bool tests_for_nothing(const llvm::Value& condition) {
  const auto* comparison = dyn_cast<llvm::ICmpInst>(&condition);
  return comparison == nullptr || llvm::any_of(comparison->operand_values(), [](const llvm::Value* operand) {
           const auto* constant = dyn_cast<llvm::Constant>(operand);
           return constant != nullptr && (constant->isNullValue() || constant->isOneValue());
         });
}

// Those that every way to the block tests for zero.
std::set<Variable> tested_before(const llvm::BasicBlock& block, const llvm::DominatorTree& tree) {
  std::set<Variable> tested;
  for (const auto* node = tree.getNode(&block); node != nullptr && node->getIDom() != nullptr; node = node->getIDom()) {
    const llvm::BasicBlock* earlier = node->getIDom()->getBlock();
    const auto* branch = dyn_cast<llvm::BranchInst>(earlier->getTerminator());
    if (branch != nullptr && branch->isConditional() && !branch->hasMetadata(llvm::LLVMContext::MD_nosanitize) &&
        node->getBlock()->getSinglePredecessor() == earlier && tests_for_nothing(*branch->getCondition()))
      add_variables(*branch->getCondition(), tested);
  }
  return tested;
}

bool is_guarded(const llvm::CallBase& call, const llvm::Value& length, const std::set<Variable>& tested) {
  const auto is_tested = [&](const llvm::Value* value) {
    std::set<Variable> variables;
    add_variables(*value, variables);
    return llvm::any_of(variables, [&](const Variable& variable) { return tested.contains(variable); });
  };
  return is_tested(&length) || llvm::all_of(call.args(), [&](const llvm::Value* argument) {
           return !argument->getType()->isPointerTy() ||
                  isa<llvm::AllocaInst, llvm::GlobalValue>(llvm::getUnderlyingObject(argument)) || is_tested(argument);
         });
}

// Counts the calls whose length varies. A helper that hands on a parameter as a length, untested, is such a call too.
class Calls {
 public:
  std::size_t guarded = 0;
  std::size_t bare = 0;

  explicit Calls(llvm::Module& module) {
    for (llvm::Function& function : module) visit(function);
  }

 private:
  void visit(llvm::Function& function) {
    if (function.isDeclaration() || !visited_.insert(&function).second || source_name(function).starts_with("std::"))
      return;
    const llvm::DominatorTree tree(function);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      const llvm::Value* length = call != nullptr ? length_of(*call) : nullptr;
      if (length == nullptr || isa<llvm::Constant>(length)) continue;
      if (is_guarded(*call, *length, tested_before(*call->getParent(), tree))) {
        ++guarded;
      } else {
        ++bare;
        note_parameter_behind(*length, function);
      }
    }
  }

  const llvm::Value* length_of(const llvm::CallBase& call) {
    if (isa<llvm::MemIntrinsic>(call) ||
        is_listed(call.getCalledOperand()->getName(), "memcpy memmove memset memcmp memchr bcmp strncmp strncpy"))
      return call.arg_size() > 2 ? call.getArgOperand(2) : nullptr;
    llvm::Function* helper = call.getCalledFunction();
    if (helper != nullptr) visit(*helper);
    const llvm::Argument* parameter = lengths_.lookup(helper);
    return parameter != nullptr ? call.getArgOperand(parameter->getArgNo()) : nullptr;
  }

  // Unoptimised code keeps each argument in a variable.
  void note_parameter_behind(const llvm::Value& length, const llvm::Function& function) {
    std::set<Variable> variables;
    add_variables(length, variables);
    for (const llvm::Argument& parameter : function.args()) {
      for (const llvm::User* user : parameter.users()) {
        const auto* store = dyn_cast<llvm::StoreInst>(user);
        if (store != nullptr && variables.contains({store->getPointerOperand(), {0}})) lengths_[&function] = &parameter;
      }
    }
  }

  std::set<const llvm::Function*> visited_;
  llvm::DenseMap<const llvm::Function*, const llvm::Argument*> lengths_;
};

}  // namespace

bool drops_a_guard(const Both<LinkedModule>& programs) {
  const Calls before(*programs.before.module);
  const Calls after(*programs.after.module);
  return after.guarded < before.guarded && after.bare > before.bare;
}

}  // namespace equiv::prover
