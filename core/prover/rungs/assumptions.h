// The assumptions that a proof records when it does not model the globals and the memory around the call.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/GlobalValue.h>

#include "core/verdict/ledger.h"

namespace equiv::prover {

// `globals` are all that the code reaches.
void assume_same_globals(llvm::ArrayRef<const llvm::GlobalValue*> globals, ProofLedger& ledger);

bool takes_pointers(const llvm::GlobalValue& root);

}  // namespace equiv::prover
