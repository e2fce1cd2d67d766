// Decides in which order the affected functions are judged.
#pragma once

#include <span>

#include "gate/changes/analysis.h"
#include "gate/io/progress.h"
#include "gate/pipeline/settings.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Gives the results their verdicts. Returns the ids of those that fall to other shards.
std::set<std::size_t> judge_all(const Analyses& analyses, std::span<const Origin> origins, const Settings& settings,
                                const Cache& cache, ProgressLine& progress, Report& report);

}  // namespace equiv::gate
