// The commands that look at one thing: a codebase, a certificate, or the machine.
#pragma once

#include "gate/cli/command.h"

namespace equiv::gate {

std::unique_ptr<Command> probe_command();
std::unique_ptr<Command> verify_command();
std::unique_ptr<Command> doctor_command();

}  // namespace equiv::gate
