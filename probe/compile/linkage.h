// What a set of units needs from others, as a linker would see it.
#pragma once

#include <set>
#include <string>

#include "probe/compile/indexer.h"

namespace equiv::probe {

// What the project declares, the units use, and none of them defines.
std::set<std::string> missing_from(const UnitIndexes& units);

// The units, and those of the spare ones that they need, in the order of their paths. A spare one that does not
// compile is taken if it might have been needed.
UnitIndexes with_suppliers(UnitIndexes units, UnitIndexes spare, const CompileCommands& commands);

// Whether it defines `main`.
bool is_program(const UnitIndex& index);

// Whether C files of one program give a variable different values. Only -fcommon lets that link.
bool has_rival_variables(const UnitIndexes& units);

// Whether the unit defines the function so that even an unoptimised build leaves no call to it.
bool is_always_inlined(const UnitIndex& index, const std::string& symbol);

// Where several define one name, the units that define or use it come back with their targets, which decide between
// the definitions.
UnitIndexes with_targets(UnitIndexes units, const Build& build);

}  // namespace equiv::probe
