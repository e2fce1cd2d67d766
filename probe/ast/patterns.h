// A template makes no code until someone instantiates it, and so has no IR to digest; nor has a default member
// initialiser that the library itself never uses. These are digested from their printed text, and taken to refer to
// every declaration of the project whose name that text mentions. That may list too much, but never too little.
#pragma once

#include <vector>

#include "probe/ast/context.h"

namespace equiv::probe {

// The name of the symbol that stands for a declaration's text.
std::string pattern_symbol(const clang::NamedDecl& declaration);

// Adds symbols for the patterns, and for those of the project's declarations that they lead to.
void add_pattern_symbols(const Context& context, const std::vector<const clang::NamedDecl*>& patterns,
                         const std::vector<const clang::NamedDecl*>& declarations);

}  // namespace equiv::probe
