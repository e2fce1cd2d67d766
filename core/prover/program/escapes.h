// A constant can stand in for an equal one only while no code can tell their addresses apart. This finds where a
// unit does anything with an address but read the bytes behind it.
#pragma once

#include <string>
#include <vector>

#include <llvm/IR/GlobalVariable.h>

namespace equiv::prover {

// The function in which each escape happens, or "" for one into a global's initial value. The address is followed
// through locals and the unit's own functions, whose code must be materialised.
std::vector<std::string> escapes_of(const llvm::GlobalVariable& constant);

}  // namespace equiv::prover
