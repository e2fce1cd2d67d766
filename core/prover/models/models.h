// A proof about code that calls strlen needs to know what strlen does. libc.c says so in C, and equiv carries it as IR
// like a unit's: unoptimised, with the sanitizer's checks. A rung follows a model as it would the project's own code.
//
//   if (llvm::Function* model = model_of(callee.getName(), module)) ...  // `model:strlen`, with a body
#pragma once

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace equiv::prover {

// The one function that models call and that has no body. It takes and returns integers, and has no effects.
inline constexpr llvm::StringLiteral kUnknownOfModels = "model:unknown";
// One address less another. It has a body, which a rung that has no addresses must not follow.
inline constexpr llvm::StringLiteral kDistanceOfModels = "model:distance";

// Copies the model of a library function into the module, with all that it calls, unless it is there already. Null if
// there is none. It has the standard's signature, which the caller must check against that of the call.
llvm::Function* model_of(llvm::StringRef name, llvm::Module& module);

// The model of what this call of the library does, be it through an intrinsic; null if there is none. That of an
// intrinsic lacks the last parameter, and takes memset's byte as an int.
llvm::Function* model_for(const llvm::CallBase& call, llvm::Function& callee);

}  // namespace equiv::prover
