// Comments say what types cannot: "n must be > 0", "these fields are private". This finds those that Clang attaches to
// a declaration; core/contract/comments.h reads them.
#pragma once

#include <vector>

#include "probe/ast/context.h"

namespace equiv::probe {

// At each of its declarations, those of its template, and those of the methods that it overrides.
std::vector<Comment> comments_on(const Context& context, const clang::FunctionDecl& function);

// Whether a comment on it, or on its first field, tells callers to leave its fields alone.
bool is_called_private(const clang::RecordDecl& definition);

}  // namespace equiv::probe
