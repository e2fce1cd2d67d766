// "No difference in a million calls" means little if none of them ran the edit. This sums up, for each edit that is
// not proved, what the searches ran of it, and marks the results that only exercised edits leave open.
#pragma once

#include "gate/edits/edited_lines.h"
#include "gate/judging/finding.h"
#include "gate/results/report.h"

namespace equiv::gate {

// `known` has what was found about each function that had a turn. `has_used_budget` is asked of edited functions.
void find_exercised(std::span<const AnalysedPair> origins, const ChangeGraph& graph, const EditedLines& edited,
                    std::span<const std::optional<Finding>> known,
                    const std::function<bool(std::size_t)>& has_used_budget, Report& report);

}  // namespace equiv::gate
