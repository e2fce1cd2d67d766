// The units that a change may reach and that do not compile, and those whose flags are in doubt, in which equal code
// here proves nothing.
#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/changes/gaps.h"
#include "probe/compile/cross.h"

namespace equiv::gate {
namespace {

using probe::FileKind;

// Whether the build compiles sources of the library, and the header did not compile by itself before either.
bool is_beside_the_build(const Analysis& analysis, const std::string& header) {
  const probe::CompileCommands& commands = analysis.commands(Side::Old);
  return commands.tree().files().contains(header) && !analysis.programs().before->compiles(header) &&
         std::ranges::any_of(commands.setup().build.compilations,
                             [&](const probe::Compilation& one) { return commands.is_own(one.source); });
}

bool breaks_a_source(const std::string& header, const probe::CompileCommands& commands, const probe::Program& program) {
  return std::ranges::any_of(program.units(), [&](const auto& index) {
    return !index->error.empty() && index->unit.sources.contains(header) &&
           commands.is_listed_by_build(index->unit.path);
  });
}

bool has_new_code(const Analysis& analysis, const Unit& unit) {
  const Both<const probe::Tree*> trees = analysis.codebase().both();
  return std::ranges::any_of(unit.sources,
                             [&](const auto& source) { return differ_in_code(trees, {source.first, source.first}); });
}

bool has_result_in(const Analysis& analysis, const Unit& unit) {
  return std::ranges::any_of(analysis.changes().affected,
                             [&](const Change& change) { return change.nodes.after->index->unit.label == unit.label; });
}

// What a unit that does not compile would have done is unknown, so any sign that the change reaches it counts.
bool names_a_change(const Analysis& analysis, Side side, const Unit& unit) {
  const probe::Tree& tree = analysis.programs()[side]->tree();
  return tree.is_single_file() || std::ranges::any_of(unit.sources, [&](const auto& source) {
           const probe::FileScan file_scan(tree.text(source.first));
           const unsigned roles =
               probe::kind_of(source.first) == FileKind::Source ? probe::FileScan::kAnyRole : probe::FileScan::kUsed;
           return std::ranges::any_of(analysis.changes().affected, [&](const Change& change) {
             const Function& function = change.nodes.after->definition->function;
             return (function.is_public || change.nodes.after->definition->is_demoted) &&
                    file_scan.has(probe::FileScan::word_of(identifier_of(function.name)), roles);
           });
         });
}

}  // namespace

void report_unjudged_units(const Analysis& analysis, const Selection& selection, Report& report) {
  const probe::Paths changed = probe::changed_paths(analysis.codebase().both());
  const probe::IdentifierIndex& identifiers = analysis.codebase().identifiers();
  const probe::Paths readers = identifiers.readers_of(changed);
  for (const Side side : {Side::New, Side::Old}) {
    const probe::Program& program = *analysis.programs()[side];
    const probe::CompileCommands& commands = analysis.commands(side);
    for (const auto& index : program.units()) {
      const Unit& unit = index->unit;
      const std::string& path = unit.path;
      const auto add_unknown = [&](const Obstacle& obstacle) {
        if (!report.has_result_for_file(path)) report.add_result_for_file(path, obstacle, analysis.configuration());
      };
      const bool fails = !index->error.empty();
      const bool is_reached = readers.contains(path) || !commands.agree_on(path, analysis.commands(other(side)));
      // A header that others include, but that none of them reads, is for some other platform. So is one that the
      // build does without; but an edit to what that includes must not go unreported.
      const bool is_inactive = probe::kind_of(path) == FileKind::Header && fails &&
                               (!identifiers.includers_of(path).empty() ||
                                (is_beside_the_build(analysis, path) && (changed.contains(path) || !is_reached)));
      const bool counts = commands.is_own(path) && !is_inactive
                              ? is_reached || (fails && names_a_change(analysis, side, unit))
                              : changed.contains(path);
      if (!counts) continue;
      const bool is_for_another_platform =
          commands.setup().build.system != probe::BuildSystem::Layout &&
          (is_inactive ? !breaks_a_source(path, commands, program)
                       : program.tree().kind_of(path) == FileKind::Source && !commands.is_in_build(path));
      if (!fails || program.compiles(path)) {
        if (unit.doubt && !probe::has_target_ir(unit) && selection.is_everything() && has_new_code(analysis, unit) &&
            !has_result_in(analysis, unit))
          add_unknown(*unit.doubt);
      } else if (!is_for_another_platform) {
        add_unknown(
            {Reason::ParseFailed, fmt::format("its {} version does not compile: {}", name_of(side), index->error)});
      } else if (differ_in_code(analysis.codebase().both(), {path, path})) {
        add_unchecked({path, 0, "outside-build"}, report);
      }
    }
  }
}

}  // namespace equiv::gate
