// Reads from a body, or a variable's initialiser, its literals and the few facts that the IR does not keep.
#pragma once

#include "probe/ast/context.h"

namespace equiv::probe {

void read_body(const Context& context, const clang::Stmt* body, Definition& definition);
void read_body(const Context& context, const clang::FunctionDecl& function, Definition& definition);

// Whether the location comes from the expansion of a macro for whose name `is_wanted` holds.
bool is_inside_macro(const Context& context, clang::SourceLocation location, bool (*is_wanted)(std::string_view name));

bool is_assertion_name(std::string_view name);

}  // namespace equiv::probe
