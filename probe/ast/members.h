// Lists the fields and enumerators on whose offsets and values a function's body depends. Its IR has only the numbers,
// which may stay the same while their meanings change; see core/model/layout.h.
#pragma once

#include "probe/ast/context.h"

namespace equiv::probe {

void note_members(const Context& context, const clang::Stmt* body, Definition& definition);

// The enum that an operand belongs to, or its class. In C an enumerator is an int, so its type does not tell.
const clang::TagDecl* enum_of(const clang::Expr* operand);

}  // namespace equiv::probe
