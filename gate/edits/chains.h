// A cause is a chain of names, from an affected function to the thing that was edited. This finds their definitions.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "probe/program/program.h"

namespace equiv::gate {

using Nodes = std::vector<const probe::Node*>;

// What a chain of callees may end in: overloads share a name.
Nodes follow(const probe::Node* start, std::span<const std::string> chain);

// The text of an internal template has no place of its own, but its instantiations do. None for any other name.
Nodes instances_of(const std::string& name, const probe::Program& program);

// These nodes, and then all that they reach.
Nodes nearest_first(Nodes nodes);

}  // namespace equiv::gate
