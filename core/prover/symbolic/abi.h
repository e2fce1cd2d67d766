// A contract speaks of parameters and a result as the source has them, and IR as the calling convention has them: a
// small struct is passed in pieces, a large one through a pointer, and a large result through a hidden parameter.
// This maps the one to the other for x86-64 and AArch64, and throws ObstacleError at anything that it does not
// recognise.
#pragma once

#include "core/model/contract.h"
#include "core/prover/symbolic/executor.h"

namespace equiv::prover {

// Executes the function on the arguments record in the block `frame`. Returns a block that holds the result.
BlockId call_with_frame(SymbolicState& machine, llvm::Function& function, const Contract& contract, Side side,
                        BlockId frame, const ExecutionContext& surroundings);

}  // namespace equiv::prover
