// Where a function's locals live, once those that can be kept in values are gone.
//
// A local whose address goes nowhere is private: it has a memory of its own, which no call and no other pointer can
// touch. Any other lies in the memory that all share, at an address that it has in common with its partner in the other
// version.
#pragma once

#include <string>
#include <vector>

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

namespace equiv::prover::lockstep {

inline constexpr std::uint64_t kAlignmentOfTheStack = 16;

struct Local {
  std::string name;  // of a shared one, the same as its partner's
  std::uint64_t size = 0;
  bool is_private = false;
  bool is_scoped = false;  // markers say when it lives
};

using Locals = llvm::MapVector<const llvm::Value*, Local>;

Locals locals_of(const llvm::Function& function);

// Lets a shared local live throughout the call, where no access could tell. Its declaration may then move.
void widen_lifetimes(llvm::Function& function);

// The one variable, argument or the like that the pointer can be derived from; null if there are several.
const llvm::Value* origin_of(const llvm::Value& pointer);

}  // namespace equiv::prover::lockstep
