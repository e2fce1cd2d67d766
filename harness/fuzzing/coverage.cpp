#include "harness/fuzzing/coverage.h"

#include "harness/modules/elf.h"

namespace equiv::harness {

Lines lines_missed_by(std::vector<Value> inputs, Executor& executor, const Deadline& deadline) try {
  std::erase_if(inputs, [&](const Value& input) { return !executor.inputs().accepts(input); });
  inputs.push_back(executor.inputs().simplest());
  executor.prepare(Side::New, Build::Coverage, deadline);
  const ScratchFolder folder;
  executor.run_both({.run_for_coverage = CoverageRunPlan{std::move(inputs)}}, Build::Coverage, folder.path(), deadline);
  const Blocks blocks = parse_blocks(executor.answer_in(folder.path())).value_or(Blocks());

  Lines missed;
  Lines reached;
  for (const auto& [file, rows] : elf::line_table_of(executor.module_path(Side::New, Build::Coverage))) {
    for (const auto& [address, line] : rows) {
      const auto next = blocks.upper_bound(address);
      if (next != blocks.begin()) (std::prev(next)->second ? reached : missed)[file].insert(line);
    }
    for (const std::uint32_t line : reached[file]) missed[file].erase(line);
  }
  return missed;
} catch (const std::exception&) {
  return {};
}

}  // namespace equiv::harness
