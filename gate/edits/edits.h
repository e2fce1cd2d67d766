// From a result to the lines that somebody edited. A caller that diverges through a helper, a macro or a type has
// none of its own, and a review shows only what is said about an edited line. Results that share an edit are one
// finding.
#pragma once

#include <span>

#include "gate/changes/analysis.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Fills in the report's edits. `trees` are the versions as they were written.
void trace_edits(const Analyses& analyses, std::span<const Origin> origins, const Both<const probe::Tree*>& trees,
                 Report& report);

}  // namespace equiv::gate
