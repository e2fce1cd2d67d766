#include "gate/results/summaries.h"

#include <fmt/format.h>

#include "core/model/flags.h"
#include "gate/git/diff.h"

namespace equiv::gate::explain {
namespace {

constexpr std::size_t kWidestColumn = 54;
constexpr std::size_t kMostRows = 200;

std::vector<std::string> wrapped(std::string_view line, std::size_t width) {
  std::vector<std::string> parts;
  for (std::string indent; indent.size() + line.size() > width; indent = "    ") {
    const std::size_t room = width - indent.size();
    const std::size_t space = line.rfind(' ', room);
    const std::size_t end = space != std::string_view::npos && space > room / 2 ? space : room;
    parts.push_back(indent + std::string(line.substr(0, end)));
    line.remove_prefix(end + (line[end] == ' ' ? 1 : 0));
  }
  parts.push_back((parts.empty() ? "" : "    ") + std::string(line));
  return parts;
}

}  // namespace

Summary summary_of(const Subject& subject, const Options& options, const Deadline& deadline) try {
  return {prover::summarise(subject, options.fixed, deadline)};
} catch (const ObstacleError& blocked) {
  return {.obstacle = blocked.what()};
} catch (const std::logic_error& failure) {
  return {.obstacle = std::string("equiv failed: ") + failure.what()};
}

std::vector<std::string> lines_of(const Summary& summary) {
  if (!summary.obstacle.empty()) return {"// no summary: " + summary.obstacle};
  if (summary.lines.empty()) return {"// it does nothing"};
  std::vector<std::string> lines;
  for (const prover::SummaryLine& line : summary.lines) lines.push_back(std::string(2 * line.depth, ' ') + line.text);
  return lines;
}

std::vector<std::string> side_by_side(const Both<std::vector<std::string>>& summaries) {
  std::size_t width = 3;
  for (const std::string& line : summaries.before) width = std::clamp(line.size(), width, kWidestColumn);
  std::vector<std::string> rows{fmt::format("{:{}}   new", "old", width)};
  Both<std::vector<std::string>> waiting;
  const auto flush = [&](char mark) {
    for (const Side side : kSides) waiting[side].resize(std::max(waiting.before.size(), waiting.after.size()));
    for (std::size_t i = 0; i < waiting.after.size(); ++i)
      rows.push_back(fmt::format("{:{}} {} {}", waiting.before[i], width, mark, waiting.after[i]));
    waiting = {};
  };
  const auto texts = for_both([&](Side side) { return fmt::format("{}\n", fmt::join(summaries[side], "\n")); });
  for (const git::DiffRow& row : git::diff_lines({texts.before, texts.after})) {
    if (!row.is_edited()) flush('|');
    for (const Side side : kSides) {
      if (!row.is_edited() || row.side() == side) append(waiting[side], wrapped(row.text, kWidestColumn));
    }
    if (!row.is_edited()) flush(' ');
  }
  flush('|');
  if (rows.size() <= kMostRows) return rows;
  rows.resize(kMostRows);
  rows.emplace_back("... the JSON report has the rest");
  return rows;
}

}  // namespace equiv::gate::explain
