// Every command, in the order of the help.
#pragma once

#include <span>

#include "gate/cli/command.h"

namespace equiv::gate {

std::span<const CommandEntry> all_commands();

}  // namespace equiv::gate
