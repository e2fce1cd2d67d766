// `equiv explain`: what a function computes.
#pragma once

#include <memory>

#include "gate/cli/command.h"

namespace equiv::gate {

std::unique_ptr<Command> explain_command();

}  // namespace equiv::gate
