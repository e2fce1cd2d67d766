// Has the affected functions judged as the planner says, and gives every one its result.
#pragma once

#include "gate/changes/change_graph.h"
#include "gate/io/progress.h"
#include "gate/pipeline/settings.h"
#include "gate/results/report.h"

namespace equiv::gate {

// The results must have their edits and their waivers. Those `elsewhere` fall to other shards.
void judge_all(const Analyses& analyses, std::span<const AnalysedPair> origins, const ChangeGraph& graph,
               const std::set<std::size_t>& elsewhere, const Settings& settings, const Cache& cache,
               ProgressLine& progress, Report& report);

}  // namespace equiv::gate
