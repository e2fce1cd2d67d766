// `equiv replay`, and the options that say what is done with a witness.
#pragma once

#include "gate/cli/command.h"
#include "gate/evidence/options.h"

namespace equiv::gate {

void add_evidence_options(Options& options, EvidenceOptions& findings);

std::unique_ptr<Command> replay_command();

}  // namespace equiv::gate
