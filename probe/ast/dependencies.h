// Clang folds constants, sizes and offsets into a function's code, so its IR does not say what they came from.
#pragma once

#include <vector>

#include "probe/ast/context.h"

namespace equiv::probe {

// The variables, constants, default arguments, aliases and records on which the function's code rests, at any depth.
// A record rests on what it holds, and not on what it points to. Callees are left out.
std::vector<const clang::Decl*> declarations_behind(const clang::FunctionDecl& function);

}  // namespace equiv::probe
