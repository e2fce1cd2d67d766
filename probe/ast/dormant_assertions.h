// Finds assertions that are compiled out. Some libraries check their callers only in a special build, through a macro
// that is otherwise nothing:
//
//   api_check(state, index <= state->top, "invalid index");
//
// No run can see such a check fail, but it still states a precondition. Those that NDEBUG switches off are not among
// them: gate/pipeline/asserted_inputs.h runs those.
#pragma once

#include <vector>

#include "probe/ast/context.h"

namespace equiv::probe {

// In its own body, and in those of the static functions to which it passes its parameters.
std::vector<Comment> dormant_assertions_in(const Context& context, const clang::FunctionDecl& function);

}  // namespace equiv::probe
