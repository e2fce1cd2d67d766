// Joins the shards of one run. A shard that is missing would pass for functions that are not affected, so nothing is
// merged unless each is there once, and all are of the same run.
#pragma once

#include <string>
#include <vector>

#include "gate/results/report.h"

namespace equiv::gate::reports {

// One report that is no shard comes back as it is. Throws a SetupError that names the file or the shard at fault.
Report merge(const std::vector<std::string>& files);

}  // namespace equiv::gate::reports
