#include "harness/coverage.h"

#include "harness/elf.h"

namespace equiv::harness {

Lines lines_missed_by(std::vector<Value> inputs, Rig& rig, const Deadline& deadline) try {
  std::erase_if(inputs, [&](const Value& input) { return !rig.inputs().accepts(input); });
  inputs.push_back(rig.inputs().simplest());
  rig.prepare(Side::New, Build::Touring, deadline);
  const ScratchFolder folder;
  rig.run_both({.tour = TourPlan{std::move(inputs)}}, Build::Touring, folder.path(), deadline);
  const Blocks blocks = parse_blocks(rig.answer_in(folder.path())).value_or(Blocks());

  Lines missed;
  Lines reached;
  for (const auto& [file, rows] : elf::line_table_of(rig.module_path(Side::New, Build::Touring))) {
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
