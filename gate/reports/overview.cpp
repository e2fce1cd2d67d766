#include "gate/reports/overview.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "gate/reports/wording.h"
#include "probe/tree/file_kinds.h"

namespace equiv::gate::reports {
namespace {

using enum Entry::Verdict;

std::string explanation_of(const Gap& gap) {
  if (gap.reason == "other-language") return "only C and C++ are compared";
  if (gap.reason == "unmodelled-build")
    return "it may change what is fetched, generated or linked, which no verdict covers";
  if (gap.reason == "outside-build")
    return "it is not compiled as part of the library; to judge it, include it in equiv.toml";
  return gap.reason == "submodule" ? "the submodule has changed"
         : probe::kind_of(gap.file) == probe::FileKind::Build
             ? "the build changed in a way that no judged configuration shows"
             : "code changed in an #if branch that is not compiled";
}

Remark remark_on(const ChangedDeclaration& declaration) {
  constexpr std::size_t kLongestMeaning = 120;
  const auto& [name, kind, file, line, meanings, ignored] = declaration;
  const auto [before, after] = where_they_differ(meanings, kLongestMeaning);
  const std::string aside = fmt::format("{}  old: {}; new: {}", place_of(file, line), before, after);
  if (ignored) return {"changed", kind + ' ' + name, aside + "; ignored by the pattern " + *ignored};
  return {"CHANGED", kind + ' ' + name, aside, "changed", file, line};
}

std::optional<Remark> remark_on_flags(const Document& document) {
  const auto& [before, after] = document.build_systems;
  if (document.entries.empty() || (before == after && (after.empty() || after == "layout"))) return std::nullopt;
  const std::string dropped = fmt::format(", without GCC's own {}", fmt::join(document.dropped_flags, " "));
  return Remark{"flags", fmt::format("from {}{}{}", before, before == after ? "" : " and then " + after,
                                     document.dropped_flags.empty() ? "" : dropped)};
}

}  // namespace

std::vector<Remark> remarks_of(const Document& document) {
  std::vector<Remark> remarks;
  const auto add_lapse = [&](Remark remark, EditId id) {
    if (const Edit* edit = document.edit(id)) std::tie(remark.file, remark.line) = std::tie(edit->file, edit->line);
    remarks.push_back(std::move(remark));
  };
  const auto renaming = [&](const Named& function, Side side) {
    return std::ranges::find(document.renamed, function, [&](const Both<Named>& pair) { return pair[side]; });
  };
  for (const auto& [was, edit] : document.removed) {
    const auto pair = renaming(was, Side::Old);
    const bool is_gone = pair == document.renamed.end();
    const Named& is = is_gone ? was : pair->after;
    add_lapse({is_gone ? "REMOVED" : "RENAMED", is_gone ? was.signature : was.name + " to " + is.signature,
               place_of(is.file, is.line), "removed", is.file, is.line},
              edit);
  }
  for (const Named& function : document.added) {
    if (renaming(function, Side::New) == document.renamed.end())
      remarks.push_back({"added", function.signature, place_of(function.file, function.line)});
  }
  for (const ChangedDeclaration& declaration : document.changed) remarks.push_back(remark_on(declaration));
  for (const Gap& gap : document.unchecked)
    add_lapse({"UNCHECKED", place_of(gap.file, gap.line), explanation_of(gap), "unchecked", gap.file, gap.line},
              gap.edit);
  if (!document.skipped.empty())
    remarks.push_back({"skipped", listed(document.skipped), "(tests, examples or vendored code)"});
  if (const std::optional<Remark> flags = remark_on_flags(document)) remarks.push_back(*flags);
  for (const std::string& note : document.notes) remarks.push_back({"note", note});
  return remarks;
}

std::string summary_of(const Document& document) {
  const std::vector<const Entry*> entries = document.in_reading_order();
  std::string summary =
      document.part && document.part->results > 0 ? "no function falls to it" : "no function is affected";
  if (!entries.empty()) {
    summary = fmt::format("{} diverges, {} equivalent, {} unknown", count(entries, Diverges),
                          count(entries, Equivalent), count(entries, Unknown));
  }
  const auto add = [&](std::size_t number, std::string_view what) {
    if (number > 0) summary += fmt::format(", {} {}", number, what);
  };
  add(std::ranges::count_if(entries, [](const Entry* one) { return one->accepted.has_value(); }), "of them accepted");
  add(std::ranges::count_if(entries, [](const Entry* one) { return one->ignored.has_value(); }), "of them ignored");
  add(std::ranges::count_if(entries, [](const Entry* one) { return one->proof.bound.has_value(); }),
      "proved only within a bound");
  add(document.removed.size(), "removed");
  add(document.changed.size(), "changed");
  add(document.unchecked.size(), "unchecked");
  if (!document.part) return summary;
  return fmt::format("shard {} of {}: {}", document.part->shard.index, document.part->shard.count, summary);
}

std::string conclusion_of(const Document& document) {
  bool has_passed_difference = !document.changed.empty() && !has_changed_declarations(document);
  bool is_open = !document.removed.empty() || has_changed_declarations(document) || !document.unchecked.empty();
  bool is_bounded = false;
  for (const Entry& entry : document.entries) {
    const Weight weight = weight_of(entry, document);
    if (weight == Weight::Diverges) return "Behaviour changed";
    if (entry.is_harmless) continue;
    has_passed_difference |= entry.verdict == Diverges && weight == Weight::Passes;
    is_open |= weight == Weight::Undecided || entry.verdict == Unknown;
    is_bounded |= entry.proof.bound.has_value();
  }
  if (has_passed_difference)
    return is_open ? "Behaviour changed as allowed; not all is decided" : "Behaviour changed as allowed";
  if (is_open) return "Not all is decided";
  if (document.part) return "No change of behaviour in this shard";
  return is_bounded ? "No change of behaviour within the stated bounds" : "No change of behaviour";
}

std::string short_name(const std::string& version) {
  const bool is_id = version.size() >= 40 && version.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_id ? version.substr(0, 10) : version;
}

}  // namespace equiv::gate::reports
