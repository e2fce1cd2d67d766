// Reads from a body, or a variable's initialiser, its literals and the few facts that the IR does not keep.
#pragma once

#include "probe/ast/context.h"

namespace equiv::probe {

void read_body(const Context& context, const clang::Stmt* body, Definition& definition);
void read_body(const Context& context, const clang::FunctionDecl& function, Definition& definition);

// Whether the location comes from the expansion of a macro for whose name `is_wanted` holds.
bool is_inside_macro(const Context& context, clang::SourceLocation location, bool (*is_wanted)(std::string_view name));

bool is_assertion_name(std::string_view name);

// Two parts of read_body(): see members.cpp and open_enums.cpp.
void note_members(const Context& context, const clang::Stmt* body, Definition& definition);
void note_open_enums(const Context& context, const clang::Stmt* body, Definition& definition);

// The enum that an operand belongs to, or its class. In C an enumerator is an int, so its type does not tell.
const clang::TagDecl* enum_of(const clang::Expr* operand);

}  // namespace equiv::probe
