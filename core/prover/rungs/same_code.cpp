// Rung 1. Equal code behaves equally, whatever it does, provided that the data it works on is laid out equally.
#include <fmt/format.h>
#include <llvm/ADT/UniqueVector.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "core/ir/canonical.h"
#include "core/model/layout.h"
#include "core/prover/passes/passes.h"
#include "core/prover/rungs/rungs.h"
#include "core/system/digest.h"

namespace equiv::prover {
namespace {

using llvm::GlobalValue;

constexpr std::size_t kLongestConstantText = 2048;

bool is_only_read(const llvm::Value& address) {
  return llvm::all_of(address.users(), [](const llvm::User* user) {
    if (llvm::isa<llvm::GEPOperator>(user)) return is_only_read(*user);
    if (llvm::isa<llvm::ICmpInst>(user))
      return llvm::any_of(user->operand_values(), llvm::IsaPred<llvm::ConstantPointerNull>);
    return llvm::isa<llvm::LoadInst, llvm::MemTransferInst>(user);
  });
}

// Whether it matters which global this is, and not only what it holds or does. Code elsewhere may write to it, or
// compare a pointer with its address.
bool has_identity(const GlobalValue& global, bool is_only_called) {
  if (global.isDeclaration() || global.hasWeakAnyLinkage()) return true;
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  if (variable == nullptr) return !is_only_called;
  if (!variable->isConstant()) return true;
  return !variable->hasGlobalUnnamedAddr() && !is_only_read(*variable);
}

// The definitions that the root reaches, numbered in the order in which they are first named.
// What they take from outside goes into the ledger.
std::string listing_of(const GlobalValue& root, ProofLedger& ledger) {
  std::string text = root.getParent()->getModuleInlineAsm();
  llvm::UniqueVector<const GlobalValue*> globals;  // which counts from 1
  for (unsigned next = globals.insert(&root); next <= globals.size(); ++next) {
    const GlobalValue& global = *globals[next];
    const ir::CanonicalForm form = ir::canonical_form(global);
    const bool is_huge = !llvm::isa<llvm::Function>(global) && form.text.size() > kLongestConstantText;
    text += fmt::format("global {}:{} {}", next - 1, global.hasExternalWeakLinkage() ? " weak" : "",
                        is_huge ? fmt::format("sha256 {}\n", digest_of(form.text)) : form.text);
    for (const auto& [index, reference] : llvm::enumerate(form.references)) {
      const GlobalValue& target = *reference.target;
      const std::string name = has_identity(target, reference.is_only_called) ? ", " + target.getName().str() : "";
      text += fmt::format("  @{} is global {}{}\n", index, globals.insert(&target) - 1, name);
    }
  }
  assume_same_surroundings(llvm::to_vector(globals), ledger, ", initialised where it is read");
  return text;
}

}  // namespace

ProofAttempt prove_same_code(const ProofProblem& problem) {
  if (!layouts_agree(problem.subjects)) give_up("its signature, or the layout of its data, has changed");
  ProofLedger ledger("both versions are the same code once normalised");
  bool takes_memory_for_set = false;
  const auto normal_forms = [&](bool is_given_set_memory) {
    return for_both([&](Side side) {
      const LinkedModule copy = copy_of(problem.programs[side]);
      takes_memory_for_set |= passes::normalise(*copy.module, *copy.root, is_given_set_memory, problem.deadline);
      return listing_of(*copy.root, ledger);
    });
  };
  Both<std::string> forms = normal_forms(/*is_given_set_memory=*/true);
  if (forms.same() && (!takes_memory_for_set || normal_forms(/*is_given_set_memory=*/false).same()))
    ledger.serve_callers();
  ledger.add_normal_forms(std::move(forms));
  return seal(std::move(ledger));
}

}  // namespace equiv::prover
