// Reads a unit's symbols from its IR. The IR is where macros, types, constants, overloads, implicit conversions and
// destructors have all had their say, so a digest of it changes when the meaning does, and not when only text does.
#pragma once

#include "probe/unit/unit_index.h"

namespace llvm {
class Module;
}

namespace equiv::probe {

// The entry for the code that the unit runs before and after main. `result` is the shape of void.
void add_start_up_entry(ShapeId result, UnitIndex& index);

// Fills in the symbols and the bitcode. `runs_at_start_up` says whether the project's own code does.
void index_module(llvm::Module& module, bool runs_at_start_up, UnitIndex& index);

}  // namespace equiv::probe
