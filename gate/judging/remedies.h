// The lines of equiv.toml that could take a function past an obstacle, written with its own names. What only the user
// can know is left as "...", which equiv.toml refuses, so that it cannot be forgotten.
#pragma once

#include <string>

#include "core/model/contract.h"
#include "core/model/subject.h"

namespace equiv::gate {

// Empty if no rule can help. `contract` may be null.
std::string remedy_for(const Obstacle& obstacle, const Both<Subject>& subjects, const Contract* contract);

// For a function that is given inputs on which it does not end well.
std::string narrower_inputs(const Subject& subject);

}  // namespace equiv::gate
