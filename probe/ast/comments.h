// Comments say what types cannot: "n must be > 0", "these fields are private". This finds those that belong to a
// declaration, wherever around it they stand; core/contract/comments.h reads them.
#pragma once

#include <vector>

#include "probe/ast/context.h"

namespace equiv::probe {

// At each of its declarations, those of its template, and those of the methods that it overrides. An assertion of the
// project's own that the build leaves out counts as one.
std::vector<Comment> comments_on(const Context& context, const clang::FunctionDecl& function);

// At the typedef of its type. For both of these, the first of a comment's `parameters` is the thing itself.
std::vector<Comment> comments_on_type_of(const Context& context, const clang::ValueDecl& declaration);
// Those, and the field's own.
std::vector<Comment> comments_on(const Context& context, const clang::FieldDecl& field);

// Whether a comment on it, or on its first field, tells callers to leave its fields alone.
bool is_called_private(const clang::RecordDecl& definition);

// The assertions that are compiled out, in its own body and in those of the static functions to which it passes its
// parameters.
std::vector<Comment> dormant_assertions_in(const Context& context, const clang::FunctionDecl& function);

}  // namespace equiv::probe
