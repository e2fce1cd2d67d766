// Which memory a function, with its helpers inlined, accesses through its pointer arguments. A proof may assume only
// what holds for every caller, and all that is known of callers is that they supply the memory that the old version
// accesses.
#pragma once

#include <set>

#include <llvm/IR/Function.h>

namespace equiv::prover::lockstep {

using Positions = std::set<unsigned>;

// The pointer arguments from which the value is computed, without a load or a call between.
Positions sources_of(const llvm::Value& value);

// Whether no path comes to a return without an access through the pointer, so that it cannot be null.
bool is_always_accessed(const llvm::Argument& pointer);

// Whether none does without a store through it, so that it cannot lead to read-only memory.
bool is_always_written(const llvm::Argument& pointer);

// Whether the function stores through the pointer and loads nothing through it.
bool is_output(const llvm::Argument& pointer);

// Whether a test of the number may end the call before any access through the pointer, when no buffer is that long.
bool refuses_huge_length(const llvm::Argument& length, const llvm::Argument& pointer);

// Whether a write through one may be followed by an access through the other. If not, they may as well be copies.
bool can_tell_aliasing(const llvm::Argument& a, const llvm::Argument& b);

}  // namespace equiv::prover::lockstep
