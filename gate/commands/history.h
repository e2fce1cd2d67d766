// `equiv accept` and `equiv log`, and the options that say which changes the gate may stop.
#pragma once

#include "gate/cli/command.h"
#include "gate/pipeline/settings.h"

namespace equiv::gate {

void add_intent_options(Options& options, Settings& settings);

std::unique_ptr<Command> accept_command();
std::unique_ptr<Command> log_command();

}  // namespace equiv::gate
