// Every command, in the order of the help.
#pragma once

#include <span>

#include "gate/cli/command.h"

namespace equiv::gate {

struct CommandEntry {
  const char* name;
  const char* job;
  std::unique_ptr<Command> (*make)();
};

std::span<const CommandEntry> all_commands();

}  // namespace equiv::gate
