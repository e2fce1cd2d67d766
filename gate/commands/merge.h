// `equiv merge`: joins the reports of a run's shards.
#pragma once

#include "gate/cli/command.h"

namespace equiv::gate {

std::unique_ptr<Command> merge_command();

}  // namespace equiv::gate
