// Reads the Api of a header that has been parsed, by following every name from the global scope inwards: through
// namespaces, classes, bases, aliases and `using`.
#pragma once

#include "probe/api/api.h"
#include "probe/ast/context.h"

namespace equiv::probe::api {

// `faulty_lines` are those among the trials of macros that do not compile.
Api read_api(clang::Sema& sema, const DeferredQueries& questions, const std::set<std::uint32_t>& faulty_lines);

}  // namespace equiv::probe::api
