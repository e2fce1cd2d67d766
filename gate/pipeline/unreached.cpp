#include "gate/pipeline/unreached.h"

#include "gate/git/diff.h"

namespace equiv::gate {

harness::Lines UnreachedEdits::of(const Origin& origin, std::vector<Value> corpus, harness::Executor& executor,
                                  const Deadline& deadline) {
  harness::Lines edited;
  for (const probe::Node* node : reach_of(*origin.nodes.after, /*through_indirect_calls=*/true)) {
    if (node->definition == nullptr) continue;
    const Function& function = node->definition->function;
    const std::set<std::uint32_t>& lines = edited_in(function.file, *origin.analysis);
    for (auto line = lines.lower_bound(function.line); line != lines.end() && *line <= function.last_line; ++line)
      edited[function.file].insert(*line);
  }
  if (edited.empty()) return edited;
  harness::Lines missed = harness::lines_missed_by(std::move(corpus), executor, deadline);
  for (auto& [file, lines] : edited) {
    const std::set<std::uint32_t>& missed_here = missed[file];
    std::erase_if(lines, [&](std::uint32_t line) { return !missed_here.contains(line); });
  }
  std::erase_if(edited, [](const auto& file) { return file.second.empty(); });
  return edited;
}

const std::set<std::uint32_t>& UnreachedEdits::edited_in(const std::string& file, const Analysis& analysis) {
  return edited_.get(analysis.configuration() + '/' + file, [&] {
    const Both<const probe::Tree*> trees = analysis.codebase().both();
    std::string former = analysis.renames().contains(file) ? analysis.renames().at(file) : file;
    if (trees.before->is_single_file()) former = *trees.before->files().begin();
    std::set<std::uint32_t> lines;
    for (const git::DiffRow& row : git::diff_lines({trees.before->text(former), trees.after->text(file)})) {
      if (row.sign == '+') lines.insert(row.line.after);
    }
    return lines;
  });
}

}  // namespace equiv::gate
