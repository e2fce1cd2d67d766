// Pairs the functions of two versions, and finds those that the change can affect. A function that is not found here
// is never mentioned again, so this is where "not listed means not affected" has to be true.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "gate/settings.h"
#include "probe/program.h"

namespace equiv::gate {

struct Change {
  Both<const probe::Node*> nodes;
  // The way from the function to the nearest edited thing that it uses; empty if its own code was edited.
  std::vector<std::string> cause;
};

struct ChangeSet {
  std::vector<Change> affected;  // the directly edited first
  std::vector<Function> added;   // both lists hold only what is public
  std::vector<Function> removed;
};

// Throws a SetupError if the selection names a function that neither version has.
ChangeSet find_changes(const Both<const probe::Program*>& programs, const Selection& selection);

}  // namespace equiv::gate
