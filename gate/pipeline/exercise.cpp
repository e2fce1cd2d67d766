#include "gate/pipeline/exercise.h"

#include <algorithm>

#include "gate/pipeline/line_coverage.h"

namespace equiv::gate {
namespace {

using Vertex = ChangeGraph::Vertex;

// Any other reason tells of a difference, of a changed interface, or of code that may not be the project's.
bool may_be_exercised(const Result& result) {
  if (result.verdict != VerdictKind::Unknown) return result.proof.bound.has_value();
  const auto is_for = [&](Reason reason) { return result.doubt.reason == name_of(reason); };
  return !result.is_judged() || is_for(Reason::NoProof) || is_for(Reason::NeedsObject) ||
         is_for(Reason::UnsupportedType) ||
         (!result.function.is_public && (is_for(Reason::SignatureChanged) || is_for(Reason::UnsupportedFunction)));
}

}  // namespace

void find_exercised(std::span<const Origin> origins, const ChangeGraph& graph, const EditedLines& edited,
                    std::span<const std::optional<Finding>> known,
                    const std::function<bool(std::size_t)>& has_used_budget, Report& report) {
  const auto is_shielded = [&](std::size_t id) { return report.results[id].proof.serves_callers; };
  std::map<EditId, std::vector<std::size_t>> open;  // the edited functions
  for (std::size_t id = 0; id < graph.size(); ++id) {
    if (graph[id].is_edited && !is_shielded(id)) open[report.results[id].edit].push_back(id);
  }
  std::vector<std::size_t> unexercised;
  for (const auto& [edit, functions] : open) {
    Exercise exercise;
    bool is_clean = std::ranges::all_of(functions, has_used_budget);
    std::set<EditedLine> lines;
    for (const std::size_t id : functions) lines.insert(edited.of_function[id].begin(), edited.of_function[id].end());
    // A release has hundreds of edits, and each search covers dozens of files that this one does not touch.
    Both<harness::Coverage> coverage;
    for (const EditedLine& line : lines) coverage[line.side].try_emplace(line.file);
    std::vector<std::size_t> searched = graph.closure(functions, &Vertex::callers, is_shielded);
    std::erase_if(searched, [&](std::size_t id) { return !known[id]; });
    for (const std::size_t id : searched) {
      const Finding& finding = *known[id];
      is_clean &= !finding.has_seen_difference;
      exercise.calls += finding.stats.completions;
      exercise.entry_points += finding.stats.completions > 0 && report.results[id].function.is_public ? 1 : 0;
      for (const Side side : kSides) {
        for (const auto& file : finding.coverage[side]) {
          if (coverage[side].contains(file.first)) merge({file}, coverage[side]);
        }
      }
    }
    measure(lines, coverage, origins[functions.front()].analysis->codebase().both(), exercise);
    for (const std::size_t id : functions) {
      if (const auto table = edited.table_of_function.find(id);
          table != edited.table_of_function.end() && exercise.barrier.empty())
        exercise.barrier = "no search can show that it read the edited entries of " + table->second;
    }
    const auto has_lines = [&](std::size_t id) { return !edited.of_function[id].empty(); };
    if (!is_clean || !exercise.barrier.empty() || !std::ranges::all_of(functions, has_lines))
      unexercised.insert(unexercised.end(), functions.begin(), functions.end());
    if (exercise.calls == 0) exercise = {};
    for (const std::size_t id : searched) {
      if (report.results[id].verdict != VerdictKind::Unknown) continue;
      for (const auto& [file, numbers] : exercise.unreached)
        report.results[id].doubt.unreached[file].insert(numbers.begin(), numbers.end());
    }
    if (edit) report.edits[*edit].exercise = std::move(exercise);
  }
  for (std::size_t id = 0; id < graph.size(); ++id) {
    report.results[id].is_exercised = may_be_exercised(report.results[id]);
    if (graph[id].has_doubtful_flags) unexercised.push_back(id);
  }
  for (const std::size_t id : graph.closure(unexercised, &Vertex::callers, is_shielded))
    report.results[id].is_exercised = false;
}

}  // namespace equiv::gate
