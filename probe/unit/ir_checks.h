// To the prover and the harness a fault is a branch to llvm.ubsantrap. IR that another compiler made has none: there an
// overflow gives poison, which does harm only if it is used, and an optimiser computes much that it then discards.
//
//   %s = shl i32 %x, %n
//   %r = select i1 %small, i32 %s, i32 0       becomes a fault where %small is true and %n is 32 or more
//   ret i32 %r
//
// Only scalar integers are followed. Poison counts as used once it is branched on, stored, passed or returned.
#pragma once

#include <string>

namespace llvm {
class Function;
}  // namespace llvm

namespace equiv::probe {

// Adds the checks, and takes away the flags that they stand for.
void make_poison_explicit(llvm::Function& function);

// C source for the functions that those checks call when they fail in a run.
std::string poison_handlers();

}  // namespace equiv::probe
