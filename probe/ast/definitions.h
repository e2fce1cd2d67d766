// Lists the functions and variables that the project defines in a unit, and has code made for each, used or not.
#pragma once

#include <vector>

#include "probe/ast/instances.h"

namespace equiv::probe {

// Returns whether any of the project's code runs before or after main.
bool read_definitions(const Context& context, const std::vector<clang::SourceLocation>& folded_faults,
                      const Demands& demands);

}  // namespace equiv::probe
