// What a unit's code does before and after main. Nothing calls that code, so it matters only by what it leaves behind.
#pragma once

#include <map>
#include <string>

#include "probe/program/graph.h"

namespace equiv::gate {

bool runs_at_start_up(const probe::Node& node);

// Stands for all that lies outside the project.
inline constexpr const char* kOutside = "";

// The variables that it can reach, by identity, and kOutside if it may have an effect there. Each has a name for
// people.
std::map<std::string, std::string> state_of(const probe::Node& start_up);

}  // namespace equiv::gate
