// What the C++ standard library does with the pointers and iterators that it is given. Its own code is not read: it
// is written for speed, and says less about valid inputs than the standard does.
//
//   text.append(p)   p is a string      text.append(p, n)   n bounds p      std::sort(p, q)   p is ordered with q
#pragma once

#include <optional>

#include <llvm/ADT/ArrayRef.h>

#include "probe/ast/context.h"

namespace equiv::probe {

bool is_standard(const clang::FunctionDecl& function);

// The positions in the result are among `arguments`, which do not include a method's object. There is no result for a
// call that is not known.
std::optional<PointerUse> use_by_standard_library(const clang::FunctionDecl& callee,
                                                  llvm::ArrayRef<const clang::Expr*> arguments, unsigned position);

// Whether it constructs a view or a tuple, which goes on pointing where its arguments did.
bool holds_its_arguments(const clang::FunctionDecl& constructor);

}  // namespace equiv::probe
