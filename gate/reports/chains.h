// From the names in a cause's chain back to the definitions that they stand for.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "probe/program.h"

namespace equiv::gate::reports {

using Nodes = std::vector<const probe::Node*>;

// What a chain of callees may end in: overloads share a name.
Nodes follow(const probe::Node* start, std::span<const std::string> chain);

// The text of an internal template has no place of its own, but its instantiations do. None for any other name.
Nodes instances_of(const std::string& name, const probe::Program& program);

// A node, and then all that it reaches.
Nodes nearest_first(const probe::Node* start);

}  // namespace equiv::gate::reports
