// `equiv cluster`: many implementations, sorted into classes.
#pragma once

#include <memory>

#include "gate/cli/command.h"

namespace equiv::gate {

std::unique_ptr<Command> cluster_command();

}  // namespace equiv::gate
