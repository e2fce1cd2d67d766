#include "gate/changes/declarations.h"

#include <algorithm>
#include <tuple>

#include "probe/api/headers.h"

namespace equiv::gate {
namespace {

bool is_reported(const probe::api::Difference& difference, const Report& report) {
  const auto is_same = [&](const reports::ChangedDeclaration& listed) {
    return listed.name == difference.name && listed.kind == difference.kind && listed.meanings == difference.meanings;
  };
  const auto is_its_file = [&](const Result& result) { return !result.function && result.file == difference.file; };
  const auto is_it = [&](const Function& gone) {
    return gone.name == difference.name || gone.name == difference.entity;
  };
  return std::ranges::any_of(report.changed, is_same) ||
         (difference.kind == "header" && std::ranges::any_of(report.results, is_its_file)) ||
         (difference.is_removal && std::ranges::any_of(report.removed, is_it));
}

// The renamed function has been judged against the old one, and callers still reach it by the old name.
void forget_removals(const probe::api::Reexports& reexports, Report& report) {
  std::erase_if(report.renamed, [&](const Both<Function>& function) {
    if (!reexports.contains({function.before.name, function.after.name})) return false;
    std::erase_if(report.removed, [&](const Function& gone) { return gone.symbol == function.before.symbol; });
    return true;
  });
}

}  // namespace

void report_changed_declarations(const Analyses& analyses, const Selection& selection, probe::Indexer& indexer,
                                 Report& report) {
  if (!selection.functions.empty()) return;
  std::vector<probe::api::Difference> differences;
  std::optional<probe::api::Reexports> reexports;  // those that every configuration has
  for (const Analysis& analysis : analyses) {
    const auto recipes = for_both([&](Side side) { return &analysis.recipes(side); });
    const auto units = for_both([&](Side side) { return analysis.programs()[side]->units(); });
    const auto found = probe::api::compare_public_headers(recipes, units, analysis.codebase().concordance(), indexer);
    std::ranges::copy(found.differences, std::back_inserter(differences));
    if (!reexports) reexports = found.reexports;
    std::erase_if(*reexports, [&](const auto& names) { return !found.reexports.contains(names); });
  }
  if (reexports) forget_removals(*reexports, report);
  for (const probe::api::Difference& one : differences) {
    if (selection.has_path(one.file) && !is_reported(one, report))
      report.changed.push_back({one.name, one.kind, one.file, one.line, one.meanings});
  }
  std::ranges::stable_sort(report.changed, {}, [](const auto& one) { return std::tie(one.file, one.line); });
}

}  // namespace equiv::gate
