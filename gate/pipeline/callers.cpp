#include "gate/pipeline/callers.h"

#include <algorithm>

namespace equiv::gate {
namespace {

using Vertex = ChangeGraph::Vertex;

// A caller outside the chosen paths is not judged, so those inside cannot answer for what it reaches.
std::set<const probe::Node*> reached_from_outside(const probe::Program& program, const Selection& selection) {
  std::vector<const probe::Node*> callers;
  std::ranges::copy_if(program.entries(), std::back_inserter(callers), [&](const probe::Node* entry) {
    return entry->definition->function.is_public && !selection.has_path(entry->definition->function.file);
  });
  const std::vector<const probe::Node*> reached = reach_of(std::move(callers), /*through_indirect_calls=*/true);
  return {reached.begin(), reached.end()};
}

}  // namespace

void inherit_proof(std::size_t function, const ChangeGraph& graph, Report& report) {
  for (const std::size_t id : graph.way_to_edit(function)) {
    const Result& callee = report.results[id];
    if (!callee.proof.serves_callers || !callee.is_judged()) continue;
    Result& result = report.results[function];
    result.verdict = VerdictKind::Equivalent;
    result.proof = callee.proof;
    result.proof.through = callee.function.name;
    result.proof.method = "its own code is unchanged, and each edited function that it reaches is proved";
    return;
  }
  report.results[function].doubt = doubt_from({Reason::InternalError, "no proof lies between it and its edit"});
}

void link_public_callers(std::span<const AnalysedPair> origins, const ChangeGraph& graph, const Selection& selection,
                         const std::function<bool(std::size_t)>& can_run, Report& report) {
  const auto is_internal = [&](std::size_t id) { return !report.results[id].function.is_public; };
  const auto serves_callers = [&](std::size_t id) { return report.results[id].proof.serves_callers; };
  const auto is_proved = [&](std::size_t id) { return report.results[id].is_proved_for_all_inputs(); };
  std::map<const Analysis*, std::set<const probe::Node*>> outside;
  for (std::size_t id = 0; id < graph.size(); ++id) {
    Result& result = report.results[id];
    if (!is_internal(id) || !result.is_judged()) continue;
    const auto& [analysis, nodes] = origins[id];
    if (!outside.contains(analysis)) outside[analysis] = reached_from_outside(*analysis->programs().after, selection);
    if (outside[analysis].contains(nodes.after)) continue;
    result.public_callers = graph.closure({id}, &Vertex::callers);
    std::erase_if(result.public_callers, is_internal);
    std::ranges::sort(result.public_callers);
    result.has_runnable_caller = std::ranges::any_of(result.public_callers, can_run);
    std::vector<std::size_t> exposed = graph.closure({id}, &Vertex::callers, serves_callers);
    std::erase_if(exposed, is_internal);
    result.is_harmless = !result.public_callers.empty() && std::ranges::all_of(exposed, is_proved);
  }
}

}  // namespace equiv::gate
