// From a result to the lines that somebody edited. A caller that diverges through a helper, a macro or a type has
// none of its own, and a review shows only what is said about an edited line. Results that share an edit are one
// finding.
#pragma once

#include <span>

#include "gate/changes/change_graph.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Gives each affected function its cause and its edit. `trees` are the versions as they were written.
void trace_edits(const Analyses& analyses, std::span<const AnalysedPair> origins, const ChangeGraph& graph,
                 const Both<const probe::Tree*>& trees, Report& report);

// The same for files, removed functions and unchecked code.
void trace_other_edits(const Analyses& analyses, const Both<const probe::Tree*>& trees, Report& report);

// `way` leads from a caller through its callees to an edited function, whose edit becomes the caller's too.
void inherit_cause(std::span<const std::size_t> way, Report& report);

}  // namespace equiv::gate
