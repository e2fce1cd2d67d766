// A version that is given as LLVM IR, such as a port from another language. It has no syntax tree, so all that is
// known of a function is its name and its lowered type, until the other version lends it more: see ir_shapes.h.
//
// Only what the IR exports is judged. An optimiser may have fitted an internal function to its callers.
#pragma once

#include "probe/tree/tree.h"
#include "probe/unit/unit_index.h"

namespace equiv::probe {

// Text or bitcode, going by its name. It is a version only when given on its own: in a project, .ll may be a lexer.
bool is_ir(const fs::path& path);

// Throws a SetupError if it is malformed, from a later LLVM, or for another target.
UnitIndex read_ir(const Tree& tree, const std::string& path);

}  // namespace equiv::probe
