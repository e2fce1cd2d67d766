#include "gate/pipeline/exercise.h"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

using harness::FileCoverage;
using harness::Position;
using harness::Range;
using Vertex = ChangeGraph::Vertex;
using Condition = decltype(FileCoverage::conditions)::value_type;

constexpr std::size_t kLongestCondition = 80;
constexpr Position kEnd{~0U, ~0U};

bool holds(const Range& range, const Position& position) { return range[0] <= position && position < range[1]; }

// The innermost region at the line; for one of a signature, the function's body.
std::optional<Range> region_of(const EditedLine& line, const FileCoverage& file) {
  const Position position{line.line, line.column};
  std::optional<Range> innermost;
  // Regions are in the order of their starts, and then of their ends.
  const auto later = file.regions.upper_bound({position, kEnd});
  for (const auto& [range, has_run] : llvm::reverse(llvm::make_range(file.regions.begin(), later))) {
    if (innermost && range[0] < (*innermost)[0]) break;
    if (holds(range, position)) innermost = range;
  }
  const auto body = file.bodies.lower_bound({position, position});
  if (!innermost && body != file.bodies.end() && (*body)[0][0] <= line.function->last_line) return *body;
  return innermost;
}

// From the start of the line's function to the end of the line.
auto conditions_up_to(const EditedLine& line, const FileCoverage& file) {
  const auto first_at = [&](std::uint32_t number) { return file.conditions.lower_bound({Range{Position{number, 0}}}); };
  return llvm::make_range(first_at(line.function->line), first_at(line.line + 1));
}

bool went_one_way(const Condition& condition) { return condition.second.was_true != condition.second.was_false; }

std::string in_words(const Condition& condition, const EditedLine& line, const probe::Tree& tree) {
  const auto& [first, end] = condition.first[0];
  const std::vector<std::string_view> rows = split(tree.text(line.file), '\n');
  std::string_view text = first[0] <= rows.size() ? rows[first[0] - 1] : "";
  if (end[0] == first[0]) text = text.substr(0, end[1] - 1);
  text = trimmed(text.substr(std::min<std::size_t>(first[1] - 1, text.size()), kLongestCondition));
  const bool is_in_macro = condition.first[0] != condition.first[1];
  return fmt::format("no input made {}`{}` {} at {}:{}{}", is_in_macro ? "a condition in " : "", text,
                     !condition.second.was_true, line.file, first[0],
                     line.side == Side::Old ? " of the old version" : "");
}

// The last condition before the line that did not go both ways.
std::string barrier_before(const EditedLine& line, const FileCoverage& file, const probe::Tree& tree) {
  const Condition* last = nullptr;
  for (const Condition& condition : conditions_up_to(line, file)) {
    const Position& start = condition.first[0][0];
    const bool is_better =
        last == nullptr || condition.first[0] == condition.first[1] || last->first[0] != last->first[1];
    if (start < Position{line.line, line.column} && went_one_way(condition) && is_better) last = &condition;
  }
  return last != nullptr ? in_words(*last, line, tree) : "no input got as far as that in " + line.function->name;
}

const Condition* one_way_condition_on(const EditedLine& line, const FileCoverage& file) {
  for (const Condition& condition : conditions_up_to(line, file)) {
    const auto& [site, spelling] = condition.first;
    const bool is_on_it = line.line <= site[1][0] && (site == spelling || line.is_decision);
    if (is_on_it && !(condition.second.was_true && condition.second.was_false)) return &condition;
  }
  return nullptr;
}

// Fills in the exercise's lines, those that did not run, and its barrier. All ran, and each of their conditions went
// both ways, exactly if there is no barrier.
void measure(const std::set<EditedLine>& lines, const Both<harness::Coverage>& coverage,
             const Both<const probe::Tree*>& trees, EditCoverage& exercise) {
  static const FileCoverage kNothing;
  Both<std::uint64_t> counts{0, 0};
  Both<std::string> barriers;
  Both<std::string> one_way;
  Both<Lines> unreached;
  for (const EditedLine& line : lines) {
    const Side side = line.side;
    const FileCoverage& file = coverage[side].contains(line.file) ? coverage[side].at(line.file) : kNothing;
    const std::optional<Range> region = region_of(line, file);
    if (region && !file.live.contains(*region)) continue;
    ++counts[side];
    if (!region || !file.regions.at(*region)) {
      unreached[side][line.file].insert(line.new_line);
      if (barriers[side].empty()) barriers[side] = barrier_before(line, file, *trees[side]);
    } else if (const Condition* condition = one_way_condition_on(line, file);
               condition != nullptr && one_way[side].empty()) {
      one_way[side] = in_words(*condition, line, *trees[side]);
    }
  }
  exercise.lines = std::max(counts.before, counts.after);
  exercise.unreached = unreached.after.empty() ? unreached.before : unreached.after;
  for (const std::string& barrier : {barriers.after, barriers.before, one_way.after, one_way.before}) {
    if (exercise.barrier.empty()) exercise.barrier = barrier;
  }
  if (exercise.lines == 0) exercise.barrier = "it has no line that a search could run";
}

// Any other reason tells of a difference, of a changed interface, or of code that may not be the project's.
bool may_be_exercised(const Result& result) {
  if (result.verdict != VerdictKind::Unknown) return result.proof.bound.has_value();
  const auto is_for = [&](Reason reason) { return result.doubt.reason == name_of(reason); };
  return !result.is_judged() || is_for(Reason::NoProof) || is_for(Reason::NeedsObject) ||
         is_for(Reason::UnsupportedType) ||
         (!result.function.is_public && (is_for(Reason::SignatureChanged) || is_for(Reason::UnsupportedFunction)));
}

}  // namespace

void find_exercised(std::span<const AnalysedPair> origins, const ChangeGraph& graph, const EditedLines& edited,
                    std::span<const std::optional<Finding>> known,
                    const std::function<bool(std::size_t)>& has_used_budget, Report& report) {
  const auto is_shielded = [&](std::size_t id) { return report.results[id].proof.serves_callers; };
  std::map<EditId, std::vector<std::size_t>> open;  // the edited functions
  for (std::size_t id = 0; id < graph.size(); ++id) {
    if (graph[id].is_edited && !is_shielded(id)) open[report.results[id].edit].push_back(id);
  }
  std::vector<std::size_t> unexercised;
  for (const auto& [edit, functions] : open) {
    EditCoverage exercise;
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
      if (exercise.barrier.empty() && edited.barrier_of_function.contains(id))
        exercise.barrier = edited.barrier_of_function.at(id);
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
