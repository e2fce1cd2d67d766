#include "gate/pipeline/line_coverage.h"

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

using harness::FileCoverage;
using harness::Position;
using harness::Range;
using Condition = decltype(FileCoverage::conditions)::value_type;

constexpr std::size_t kLongestCondition = 80;

bool holds(const Range& range, const Position& position) { return range[0] <= position && position < range[1]; }

// The innermost region at the line; for one of a signature, the function's body.
std::optional<Range> region_of(const EditedLine& line, const FileCoverage& file) {
  const Position position{line.line, line.column};
  std::optional<Range> innermost;
  for (const auto& [range, has_run] : file.regions) {
    if (holds(range, position) && (!innermost || range[0] > (*innermost)[0] || range[1] < (*innermost)[1]))
      innermost = range;
  }
  const auto body = file.bodies.lower_bound({position, position});
  if (!innermost && body != file.bodies.end() && (*body)[0][0] <= line.function->last_line) return *body;
  return innermost;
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
  for (const Condition& condition : file.conditions) {
    const Position& start = condition.first[0][0];
    const bool is_better =
        last == nullptr || condition.first[0] == condition.first[1] || last->first[0] != last->first[1];
    if (start[0] >= line.function->line && start < Position{line.line, line.column} && went_one_way(condition) &&
        is_better)
      last = &condition;
  }
  return last != nullptr ? in_words(*last, line, tree) : "no input got as far as that in " + line.function->name;
}

const Condition* one_way_condition_on(const EditedLine& line, const FileCoverage& file) {
  for (const Condition& condition : file.conditions) {
    const auto& [site, spelling] = condition.first;
    const bool is_on_it = site[0][0] <= line.line && line.line <= site[1][0] && (site == spelling || line.is_decision);
    if (is_on_it && !(condition.second.was_true && condition.second.was_false)) return &condition;
  }
  return nullptr;
}

}  // namespace

void measure(const std::set<EditedLine>& lines, const Both<harness::Coverage>& coverage,
             const Both<const probe::Tree*>& trees, Exercise& exercise) {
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

}  // namespace equiv::gate
