// A survey as `equiv probe` prints it.
#pragma once

#include <string>

#include "gate/survey/survey.h"

namespace equiv::gate {

// The counts, then what blocks each engine.
std::string as_text(const Survey& survey);
// One line a function.
std::string as_list(const Survey& survey);
// All of both.
std::string as_json(const Survey& survey);

}  // namespace equiv::gate
