// Finds the rules of equiv.toml that match nothing. A mistyped name leaves a rule without effect, which must be
// reported. But a change loads only part of a project, and a rule about the rest is no mistake.
#pragma once

#include <string>
#include <vector>

#include "core/model/rules.h"
#include "probe/program/program.h"

namespace equiv::gate {

// A note for each rule, or part of one, that nothing in these programs or in the rest of their tree can answer to.
std::vector<std::string> notes_on_idle(const Rules& rules, const std::vector<const probe::Program*>& programs);

}  // namespace equiv::gate
