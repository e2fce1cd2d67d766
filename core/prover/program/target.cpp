#include "core/prover/program/target.h"

#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace equiv::prover {

bool is_foreign(const llvm::Module& module) {
  const llvm::Triple triple(module.getTargetTriple());
  return triple.getArch() != llvm::Triple(llvm::sys::getProcessTriple()).getArch() || !triple.isOSLinux();
}

}  // namespace equiv::prover
