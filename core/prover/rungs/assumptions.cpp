#include "core/prover/rungs/assumptions.h"

#include <fmt/format.h>

#include "core/prover/lockstep/output.h"
#include "core/prover/models/models.h"
#include "core/prover/passes/passes.h"
#include "core/prover/program/linked_module.h"

namespace equiv::prover {

void assume_same_globals(llvm::ArrayRef<const llvm::GlobalValue*> globals, ProofLedger& ledger) {
  for (const llvm::GlobalValue* global : globals) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(global);
    if (variable != nullptr && !variable->isConstant()) {
      ledger.assume(fmt::format("{} holds the same value in both versions when the call begins", source_name(*global)));
    } else if (global->isDeclaration() && !passes::is_marker(*global) && !lockstep::is_printer(*global) &&
               global->getName() != kUnknownOfModels) {
      ledger.assume(fmt::format("{} is the same for both versions", source_name(*global)));
    }
  }
}

bool takes_pointers(const llvm::GlobalValue& root) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&root);
  return function != nullptr &&
         llvm::any_of(function->getFunctionType()->params(), [](llvm::Type* type) { return type->isPointerTy(); });
}

}  // namespace equiv::prover
