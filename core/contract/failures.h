// Most objects are as good as ever after a call that fails, and callers rely on that. But a comment may say otherwise:
//
//   "Returns 0 if it fails. The content of dst is then undefined."
//
// No caller then looks at more than the result, or goes on with the same objects.
#pragma once

#include <optional>

#include "core/model/fact.h"
#include "core/model/function.h"

namespace equiv::contract {

// What is so of the result of a call that succeeds; nothing, unless a failure leaves something undefined.
std::optional<InputFact> fact_of_success(const Function& function);

}  // namespace equiv::contract
