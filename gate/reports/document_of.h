// The step from a run's verdicts, which carry their evidence, to the plain data that is written.
#pragma once

#include "gate/reports/document.h"
#include "gate/results/report.h"
#include "gate/settings/settings.h"

namespace equiv::gate::reports {

// Leaves out the results of other shards.
Document document_of(const Report& report, const Policy& policy);

}  // namespace equiv::gate::reports
