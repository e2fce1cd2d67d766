// A C header says some things once, for a group of its functions. These find what bears on one that it declares, and
// give nothing for any other declaration.
#pragma once

#include <string>

#include <clang/AST/Decl.h>

namespace equiv::probe {

// Those that name only this function, as "hash_update()" or "hash*_update()" does, in comments that stand by
// themselves.
std::string paragraphs_about(const clang::FunctionDecl& function);

// If the header says that a failure leaves an object in an undefined state: that sentence, and one on how failure
// shows.
std::string sentences_on_failure(const clang::FunctionDecl& function);

}  // namespace equiv::probe
