// What a run does to the world outside it: calls of code that is not there to follow, and bytes of output.
//
// The trace is one term. Each event makes it an unknown function of the trace so far and of the event's values, so two
// traces are provably equal only if they hold the same events in the same order, however the paths have merged. What
// the world answers is an unknown function of the trace, and so the same in both versions for as long as they agree.
#pragma once

#include <llvm/IR/InstrTypes.h>

#include "core/prover/symbolic/symbolic_value.h"

namespace equiv::prover {

// Adds an event in the runs for which `when` holds.
void record(SymbolicState& machine, const std::string& event, Term value, Term when);

// A callback, or a function that is defined nowhere. It sees and may change all exposed memory, and the live locals
// that it or an earlier one was handed.
SymbolicValue call_outside(SymbolicState& machine, const llvm::CallBase& call, const std::string& name,
                           llvm::ArrayRef<SymbolicValue> arguments);

// Leaves the state on the path of the other runs. Nothing may catch the exception.
void throw_bad_alloc_if(SymbolicState& machine, Term fails);
bool throws(llvm::StringRef name);

}  // namespace equiv::prover
