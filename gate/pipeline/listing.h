// Enters in a report the functions that the change affects, each once however many configurations compile it alike,
// and those that came and went.
#pragma once

#include "gate/changes/analysis.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Returns the origin of each result, by its id. None has a verdict yet.
std::vector<AnalysedPair> list_functions(const Analyses& analyses, Report& report);

}  // namespace equiv::gate
