// `equiv scan`: each release of a repository, judged against the one before.
#pragma once

#include "gate/cli/command.h"

namespace equiv::gate {

std::unique_ptr<Command> scan_command();

}  // namespace equiv::gate
