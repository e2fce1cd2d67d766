// Accepting a divergence edits equiv-accepted.toml, prunes it too, and people then edit it by hand. So a decision keeps
// what its accept added and displaced, and undoing it reverses just that.
#pragma once

#include "gate/results/report.h"
#include "gate/review/decisions.h"

namespace equiv::gate::review {

// Each throws a SetupError if it cannot be done, and the file is then as it was.
void accept(const Result& entry, Decision& decision);
void take_back(const Result& entry, const Decision& decision);

}  // namespace equiv::gate::review
