// The whole path, from two trees to a report: index both, pair their functions, judge the affected pairs.
#pragma once

#include "gate/report.h"
#include "gate/settings.h"
#include "probe/tree.h"

namespace equiv::gate {

// `versions` says, for the report and the evidence, what the trees are copies of.
Report compare(const Both<const probe::Tree*>& trees, const Both<std::string>& versions, const Settings& settings);

}  // namespace equiv::gate
