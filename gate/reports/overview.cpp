#include "gate/reports/overview.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "gate/reports/wording.h"
#include "probe/tree/file_kinds.h"

namespace equiv::gate::reports {
namespace {

using enum VerdictKind;

std::string explanation_of(const Unchecked& gap) {
  if (gap.reason == "other-language") return "only C and C++ are compared";
  if (gap.reason == "unmodelled-build")
    return "it may change what is fetched, generated or linked, which no verdict covers";
  if (gap.reason == "outside-build")
    return "it is not compiled as part of the library; to judge it, include it in equiv.toml";
  return gap.reason == "submodule" ? "the submodule has changed"
         : probe::kind_of(gap.file) == probe::FileKind::Build
             ? "the build changed in a way that no judged configuration shows"
             : "an #if branch that is not compiled holds an edit, or uses one";
}

ReportNote remark_on(const ChangedDeclaration& declaration) {
  constexpr std::size_t kLongestMeaning = 120;
  const auto& [name, kind, file, line, meanings, ignored] = declaration;
  const auto [before, after] = where_they_differ(meanings, kLongestMeaning);
  const std::string aside = fmt::format("{}  old: {}; new: {}", place_of(file, line), before, after);
  if (ignored) return {"changed", kind + ' ' + name, aside + "; ignored by the pattern " + *ignored};
  return {"CHANGED", kind + ' ' + name, aside, "changed", file, line};
}

std::optional<ReportNote> remark_on_flags(const Report& report) {
  const auto& [before, after] = report.build_systems;
  if (report.results.empty() || (before == after && (after.empty() || after == "layout"))) return std::nullopt;
  const std::string dropped = fmt::format(", without GCC's own {}", fmt::join(report.dropped_flags, " "));
  return ReportNote{"flags", fmt::format("from {}{}{}", before, before == after ? "" : " and then " + after,
                                         report.dropped_flags.empty() ? "" : dropped)};
}

}  // namespace

std::vector<ReportNote> remarks_of(const Report& report) {
  std::vector<ReportNote> remarks;
  const auto add_at_edit = [&](ReportNote remark, EditId id) {
    if (const Edit* edit = report.edit(id)) std::tie(remark.file, remark.line) = std::tie(edit->file, edit->line);
    remarks.push_back(std::move(remark));
  };
  const auto renaming = [&](const FunctionRef& function, Side side) {
    return std::ranges::find(report.renamed, function, [&](const Both<FunctionRef>& pair) { return pair[side]; });
  };
  for (const auto& [was, edit] : report.removed) {
    const auto pair = renaming(was, Side::Old);
    const bool is_gone = pair == report.renamed.end();
    const FunctionRef& is = is_gone ? was : pair->after;
    add_at_edit({is_gone ? "REMOVED" : "RENAMED", is_gone ? was.signature : was.name + " to " + is.signature,
                 place_of(is.file, is.line), "removed", is.file, is.line},
                edit);
  }
  for (const FunctionRef& function : report.added) {
    if (renaming(function, Side::New) == report.renamed.end())
      remarks.push_back({"added", function.signature, place_of(function.file, function.line)});
  }
  for (const ChangedDeclaration& declaration : report.changed) remarks.push_back(remark_on(declaration));
  for (const Unchecked& gap : report.unchecked)
    add_at_edit({"UNCHECKED", place_of(gap.file, gap.line), explanation_of(gap), "unchecked", gap.file, gap.line},
                gap.edit);
  if (!report.skipped.empty())
    remarks.push_back({"skipped", listed(report.skipped), "(tests, examples or vendored code)"});
  if (const std::optional<ReportNote> flags = remark_on_flags(report)) remarks.push_back(*flags);
  for (const std::string& note : report.notes) remarks.push_back({"note", note});
  return remarks;
}

std::vector<std::string> callouts_of(const Report& report) {
  std::vector<std::string> callouts = report.callouts;
  if (!report.stopped.empty())
    callouts.insert(callouts.begin(), report.stopped + ", so this report is not whole: what was left is UNKNOWN");
  return callouts;
}

std::string summary_of(const Report& report) {
  const std::vector<EditGroup> edits = findings_of(report);
  const auto edits_with = [&](const auto& has) { return std::ranges::count_if(edits, has); };
  const auto edits_that_are = [&](VerdictKind verdict) {
    return std::ranges::count(edits, verdict, &EditGroup::verdict);
  };
  std::string summary = report.part && report.part->results > 0 ? "no edit falls to it" : "no function is affected";
  if (!edits.empty()) {
    summary = fmt::format("{}: {} diverges, {} equivalent, {} unknown", counted(edits.size(), "edit"),
                          edits_that_are(Diverges), edits_that_are(Equivalent), edits_that_are(Unknown));
  }
  if (const auto exercised = edits_with(&EditGroup::is_exercised)) summary += fmt::format(" ({} exercised)", exercised);
  const auto add = [&](std::size_t number, std::string_view what) {
    if (number > 0) summary += fmt::format(", {} {}", number, what);
  };
  add(edits_with([](const EditGroup& one) { return one.lead().accepted.has_value(); }), "of them accepted");
  add(edits_with([](const EditGroup& one) { return one.lead().ignored.has_value(); }), "of them ignored");
  add(edits_with([](const EditGroup& one) { return one.lead().proof.bound.has_value(); }),
      "proved only within a bound");
  add(report.removed.size(), "removed");
  add(report.changed.size(), "changed");
  add(report.unchecked.size(), "unchecked");
  if (!report.part) return summary;
  return fmt::format("shard {} of {}: {}", report.part->shard.index, report.part->shard.count, summary);
}

std::string conclusion_of(const Report& report) {
  bool has_passed_difference = !report.changed.empty() && !has_changed_declarations(report);
  bool is_open = !report.removed.empty() || has_changed_declarations(report) || !report.unchecked.empty();
  bool is_bounded = false;
  for (const Result& result : report.results) {
    const GateEffect weight = weight_of(result, report);
    if (weight == GateEffect::Diverges) return "Behaviour changed";
    if (result.is_harmless) continue;
    has_passed_difference |= result.verdict == Diverges && weight == GateEffect::Passes;
    is_open |= weight == GateEffect::Undecided || result.verdict == Unknown;
    is_bounded |= result.proof.bound.has_value();
  }
  if (has_passed_difference)
    return is_open ? "Behaviour changed as allowed; not all is decided" : "Behaviour changed as allowed";
  if (is_open) return "Not all is decided";
  if (report.part) return "No change of behaviour in this shard";
  return is_bounded ? "No change of behaviour within the stated bounds" : "No change of behaviour";
}

std::string short_name(const std::string& version) {
  const bool is_id = version.size() >= 40 && version.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_id ? version.substr(0, 10) : version;
}

}  // namespace equiv::gate::reports
