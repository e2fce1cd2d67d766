// The report's `changed` list: the edits to public headers that only callers compile.
#pragma once

#include "gate/changes/analysis.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Nothing is read if the user has selected only functions or sources.
const probe::api::Comparison& selected_headers(const Analysis& analysis, const Selection& selection,
                                               probe::Indexer& indexer);

// It leaves out what the report already has as removed, or as a file that could not be judged. A renamed
// function that the headers still give its old name is no longer listed as removed.
void report_changed_declarations(const Analyses& analyses, const Selection& selection, probe::Indexer& indexer,
                                 Report& report);

}  // namespace equiv::gate
