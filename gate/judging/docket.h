// Brings each affected function before the judge, once however many configurations compile it alike.
#pragma once

#include "gate/changes/analysis.h"
#include "gate/progress.h"
#include "gate/report.h"

namespace equiv::gate {

// Adds the results to the report, and the functions that came and went.
void judge_all(const Analyses& analyses, const Settings& settings, const Cache& cache, ProgressLine& progress,
               Report& report);

}  // namespace equiv::gate
