// Compiles one unit with Clang's libraries. The one parse yields both the facts that only the syntax tree has
// (names, types, what is done with pointers) and the IR.
#pragma once

#include "probe/unit_index.h"

namespace equiv::probe {

// Fills in the rest of `unit`. An error in the source is reported in the index; one in the flags is a SetupError.
UnitIndex parse(Unit unit, bool is_line_pinned);

}  // namespace equiv::probe
