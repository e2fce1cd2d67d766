// `equiv review`: a local page on which a person goes through what equiv left open.
#pragma once

#include <memory>

#include "gate/cli/command.h"

namespace equiv::gate {

std::unique_ptr<Command> review_command();

}  // namespace equiv::gate
