// Chooses the calls that may stand around the judged function in a sequence: those that make the objects which it
// takes, those that change them or look at them, and those that share its private state.
#pragma once

#include <vector>

#include "core/contract/calls.h"
#include "core/contract/derive.h"

namespace equiv::contract {

// A contract with all but its globals. Throws Blocked if nothing can make an object that the function needs.
Contract assemble_api(const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions, const Rules& rules,
                      Structs structs);

}  // namespace equiv::contract
