// Applies the user's expressions for making or observing a type. The probe has wrapped each in a function, which
// arrives among the API functions. These replace the calls that were inferred for the same job.
#pragma once

#include <vector>

#include "core/contract/calls.h"

namespace equiv::contract {

// Has each stated type that the functions deal in taken for an object.
void promote_stated_types(const Rules& rules, const Subject& judged,
                          const std::vector<const ApiFunction*>& api_functions, OpaqueStructs& promotions);

[[noreturn]] void refuse_stated_call(const Rules& rules, const Function& wrapper, std::string_view cause);

// The first call, which is the judged function's, always stays.
void prefer_stated_calls(const Rules& rules, std::vector<Call>& calls, Contract& contract);

}  // namespace equiv::contract
