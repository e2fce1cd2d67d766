// Decides which inputs are valid for the two versions of a function, from its types, its names and what its code
// does. A witness that no caller could supply is a false alarm, so wherever the evidence is mixed this either makes
// the input more generous or gives up.
#pragma once

#include <variant>

#include "core/model/contract.h"
#include "core/model/obstacle.h"
#include "core/model/rules.h"
#include "core/model/subject.h"

namespace equiv::contract {

// How an input gets a struct whose fields can be seen, but that the library initialises.
enum class StructConstruction { Filled, Initialised };

// Of the API functions, it takes into the contract those that can make, change or look at what the function works on.
std::variant<Obstacle, Contract> derive(const Both<Subject>& subjects,
                                        const std::vector<ApiFunction>& api_functions = {}, const Rules& rules = {},
                                        StructConstruction structs = StructConstruction::Filled);

}  // namespace equiv::contract
