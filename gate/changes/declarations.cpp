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

}  // namespace

void report_changed_declarations(const Analyses& analyses, const Selection& selection, probe::Indexer& indexer,
                                 Report& report) {
  if (!selection.functions.empty()) return;
  for (const Analysis& analysis : analyses) {
    const auto recipes = for_both([&](Side side) { return &analysis.recipes(side); });
    const auto units = for_both([&](Side side) { return analysis.programs()[side]->units(); });
    for (const auto& one :
         probe::api::compare_public_headers(recipes, units, analysis.codebase().concordance(), indexer)) {
      if (selection.has_path(one.file) && !is_reported(one, report))
        report.changed.push_back({one.name, one.kind, one.file, one.line, one.meanings});
    }
  }
  std::ranges::stable_sort(report.changed, {}, [](const auto& one) { return std::tie(one.file, one.line); });
}

}  // namespace equiv::gate
