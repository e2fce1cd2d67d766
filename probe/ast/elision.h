// A compiler may build a returned local in the caller's place, and skip its copy and its destructor. Clang does
// wherever it can. GCC 12 does only if every return names one variable of the function's outermost block:
//
//   if (c) { Guard a; return a; }  Guard b; return b;     GCC copies both, and Clang's IR shows neither
#pragma once

#include <cstddef>

#include <clang/AST/Decl.h>

namespace equiv::probe {

// The returns at which the two differ, and at which GCC then runs a constructor or destructor of the project's.
std::size_t count_disputed_copies(const clang::FunctionDecl& function);

}  // namespace equiv::probe
