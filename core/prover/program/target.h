// The machine that a module was compiled for.
#pragma once

#include <llvm/IR/Module.h>

namespace equiv::prover {

// Whether it has another processor or system than this one.
bool is_foreign(const llvm::Module& module);

}  // namespace equiv::prover
