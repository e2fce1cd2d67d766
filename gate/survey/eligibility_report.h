// Prints the result of `equiv probe`: which functions can be judged, and what blocks the others.
#pragma once

#include <string>

#include "gate/survey/eligibility.h"

namespace equiv::gate {

// The counts, then what blocks each engine.
std::string as_text(const Eligibility& survey);
// One line a function.
std::string as_list(const Eligibility& survey);
// All of both.
std::string as_json(const Eligibility& survey);

}  // namespace equiv::gate
