#include "gate/changes/declarations.h"

#include <algorithm>
#include <tuple>

#include <llvm/ADT/SetOperations.h>

#include "gate/changes/signatures.h"
#include "probe/api/headers.h"

namespace equiv::gate {
namespace {

bool is_reported(const probe::api::Difference& difference, const Report& report) {
  const auto is_same = [&](const ChangedDeclaration& listed) {
    return listed.name == difference.name && listed.kind == difference.kind && listed.meanings == difference.meanings;
  };
  const auto is_it = [&](const RemovedFunction& gone) {
    return gone.function.name == difference.name || gone.function.name == difference.entity;
  };
  return std::ranges::any_of(report.changed, is_same) ||
         (difference.kind == "header" && report.has_result_for_file(difference.file)) ||
         (difference.is_removal && std::ranges::any_of(report.removed, is_it));
}

// The renamed function has been judged against the old one, and callers still reach it by the old name.
void forget_removals(const probe::api::Reexports& reexports, Report& report) {
  std::erase_if(report.renamed, [&](const Both<FunctionRef>& function) {
    if (!reexports.contains({function.before.name, function.after.name})) return false;
    std::erase_if(report.removed,
                  [&](const RemovedFunction& gone) { return gone.function.symbol == function.before.symbol; });
    return true;
  });
}

}  // namespace

const probe::api::Comparison& selected_headers(const Analysis& analysis, const Selection& selection,
                                               probe::Indexer& indexer) {
  static const probe::api::Comparison kNone;
  const auto is_selected = [&](const std::string& path) {
    return probe::kind_of(path) != probe::FileKind::Source && selection.has_path(path);
  };
  const bool is_any_selected = selection.paths.empty() || std::ranges::any_of(kSides, [&](Side side) {
                                 return std::ranges::any_of(analysis.codebase().both()[side]->files(), is_selected);
                               });
  return selection.functions.empty() && is_any_selected ? analysis.public_headers(indexer) : kNone;
}

void report_changed_declarations(const Analyses& analyses, const Selection& selection, probe::Indexer& indexer,
                                 Report& report) {
  if (!selection.functions.empty() || analyses.empty()) return;
  std::vector<probe::api::Difference> differences;
  // Those that every configuration has.
  probe::api::Reexports reexports = selected_headers(analyses.front(), selection, indexer).reexports;
  std::set<std::string> supplied = selected_headers(analyses.front(), selection, indexer).supplied;
  for (const Analysis& analysis : analyses) {
    const probe::api::Comparison& found = selected_headers(analysis, selection, indexer);
    std::ranges::copy(found.differences, std::back_inserter(differences));
    for (const auto& one : edits_to_calls(analysis))
      differences.push_back({one.name, one.kind, one.file, one.line, one.meanings, one.name});
    llvm::set_intersect(reexports, found.reexports);
    llvm::set_intersect(supplied, found.supplied);
  }
  forget_removals(reexports, report);
  for (const Analysis& analysis : analyses) {
    for (const Function& gone : analysis.changes().removed) {
      if (supplied.contains(gone.name) && gone.parameters.size() == (gone.has_receiver() ? 1 : 0))
        std::erase_if(report.removed, [&](const RemovedFunction& one) { return one.function.symbol == gone.symbol; });
    }
  }
  for (const probe::api::Difference& one : differences) {
    if (selection.has_path(one.file) && !is_reported(one, report))
      report.changed.push_back({one.name, one.kind, one.file, one.line, one.meanings});
  }
  std::ranges::stable_sort(report.changed, {}, [](const auto& one) { return std::tie(one.file, one.line); });
}

}  // namespace equiv::gate
