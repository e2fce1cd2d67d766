// What the verdicts on callers and callees mean for one another.
#pragma once

#include "gate/changes/change_graph.h"
#include "gate/results/report.h"

namespace equiv::gate {

// For a function whose own code is unchanged, and whose every way to an edit passes through a proof that serves
// callers.
void inherit_proof(std::size_t function, const ChangeGraph& graph, Report& report);

// Gives each internal function that was judged its entry points, and marks it harmless if every way to it from those
// passes through a proved function.
void link_public_callers(std::span<const AnalysedPair> origins, const ChangeGraph& graph, const Selection& selection,
                         const std::function<bool(std::size_t)>& can_run, Report& report);

}  // namespace equiv::gate
