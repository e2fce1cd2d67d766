// A public template is judged through its instantiations, and the library may make none. This adds those that the user
// states, those that the tests or either version make, and else plausible ones, to all versions alike.
//
// One unit hosts each template. It is parsed twice more: once to try every candidate, and once with the chosen ones.
// If that fails, the unit stays as it was.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "probe/compile/indexer.h"

namespace equiv::probe {

struct LoadedVersion {
  const CompileCommands* commands = nullptr;
  UnitIndexes units;
};

// Puts longer units in the place of the hosts. `patterns` are those of the last version
// that a change affects; without them every template is instantiated, and no test is read. A note names each
// instantiation that the user states in vain. Returns whether any unit has grown.
bool instantiate_templates(std::vector<LoadedVersion>& versions, const std::optional<std::set<std::string>>& patterns,
                           Indexer& indexer, std::vector<std::string>& notes);

}  // namespace equiv::probe
