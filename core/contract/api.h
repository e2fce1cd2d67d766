// An input may be a sequence of API calls. This chooses the functions that may be called around the judged one: those
// that make the objects which it takes, those that change or observe them, and those that share its private state.
#pragma once

#include <vector>

#include "core/contract/calls.h"
#include "core/contract/derive.h"

namespace equiv::contract {

// A contract with all but its globals. Throws ObstacleError if nothing can make an object that the function needs.
Contract assemble_api(const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions, const Rules& rules,
                      StructConstruction structs);

}  // namespace equiv::contract
