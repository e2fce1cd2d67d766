// `equiv replay`, and the options that say what is done with a witness.
#pragma once

#include "gate/cli/command.h"
#include "gate/settings/findings_options.h"

namespace equiv::gate {

void add_findings_options(Options& options, FindingsOptions& findings);

std::unique_ptr<Command> replay_command();

}  // namespace equiv::gate
