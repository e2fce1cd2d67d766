// The assumptions that a proof records when it does not model the globals and the memory around the call.
#include <fmt/format.h>

#include "core/prover/lockstep/library.h"
#include "core/prover/models/models.h"
#include "core/prover/passes/passes.h"
#include "core/prover/rungs/rungs.h"

namespace equiv::prover {

void assume_same_surroundings(llvm::ArrayRef<const llvm::GlobalValue*> globals, ProofLedger& ledger,
                              std::string_view proviso) {
  for (const llvm::GlobalValue* global : globals) {
    const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(global);
    if (variable != nullptr && !variable->isConstant()) {
      ledger.assume(fmt::format("{} holds the same value in both versions when the call begins", source_name(*global)));
    } else if (global->isDeclaration() && !passes::is_marker(*global) && !lockstep::is_printer(*global) &&
               global->getName() != kUnknownOfModels) {
      ledger.assume(fmt::format("{} is the same for both versions", source_name(*global)));
    }
  }
  const auto* root = llvm::dyn_cast<llvm::Function>(globals.front());
  if (root != nullptr && llvm::any_of(root->getFunctionType()->params(), std::mem_fn(&llvm::Type::isPointerTy)))
    ledger.assume(fmt::format("the memory that its arguments reach holds the same bytes in both versions{}", proviso));
}

}  // namespace equiv::prover
