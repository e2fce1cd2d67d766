// Decides in which order the affected functions are judged, and judges each once, however many configurations compile
// it alike.
#pragma once

#include "gate/changes/analysis.h"
#include "gate/io/progress.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Adds the results to the report, and the functions that came and went.
void judge_all(const Analyses& analyses, const Settings& settings, const Cache& cache, ProgressLine& progress,
               Report& report);

}  // namespace equiv::gate
