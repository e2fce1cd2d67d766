#include "gate/history/log.h"

#include <algorithm>

#include <fmt/color.h>
#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/intent/refactors.h"
#include "gate/io/json.h"
#include "gate/reports/formats.h"
#include "gate/reports/wording.h"

namespace equiv::gate::intent {
namespace {

constexpr int kSchema = 1;

std::string label_of(const Result& result) {
  const std::string& label = result.is_file() ? result.function.file : result.function.name;
  if (result.is_waived()) return label + (result.ignored ? " (ignored)" : " (accepted)");
  return result.proof.bound ? fmt::format("{} (where {})", label, *result.proof.bound) : label;
}

std::vector<std::string> labels_of(std::string_view verdict, const Report& report) {
  std::vector<const Result*> results = report.in_reading_order();
  // A proof within a bound is never left unsaid, to pass for one of all inputs.
  std::ranges::stable_partition(results, [](const Result* one) { return one->proof.bound && !one->is_waived(); });
  std::vector<std::string> labels;
  for (const Result* result : results) {
    if (name_of(result->verdict) != verdict || result->is_harmless || (!result->is_judged() && verdict == "EQUIVALENT"))
      continue;
    if (std::string label = label_of(*result); std::ranges::count(labels, label) == 0)
      labels.push_back(std::move(label));
  }
  if (verdict != "UNKNOWN") return labels;
  for (const RemovedFunction& removal : report.removed) labels.push_back(removal.function.name + " (removed)");
  for (const ChangedDeclaration& declaration : report.changed)
    labels.push_back(declaration.name + (declaration.ignored ? " (ignored)" : " (changed)"));
  for (const Unchecked& gap : report.unchecked) labels.push_back(gap.file + " (unchecked)");
  return labels;
}

void sum_up(const Report& report, LogEntry& entry) {
  std::vector<std::string> parts;
  entry.verdict = "unaffected";
  for (const char* verdict : {"DIVERGES", "UNKNOWN", "EQUIVALENT"}) {
    const std::vector<std::string> labels = labels_of(verdict, report);
    if (labels.empty()) continue;
    parts.push_back(reports::listed(labels));
    entry.verdict = verdict;
    break;
  }
  if (entry.verdict == "EQUIVALENT" && entry.status == kUndecided) entry.verdict = "UNKNOWN";  // for its bound
  append(parts, report.callouts);
  entry.detail = fmt::to_string(fmt::join(parts, "; "));
}

std::size_t count(std::span<const LogEntry> entries, std::string_view verdict) {
  return std::ranges::count(entries, verdict, &LogEntry::verdict);
}

}  // namespace

LogEntry judge_commit(const Project& project, const git::Commit& commit, const Flags& flags) try {
  const Settings& settings = project.settings();
  std::vector<std::string> notes;
  const std::string advisory = settings.intent.fails_only_on_refactors ? advisory_for({&commit, 1}, notes) : "";
  if (settings.engines.deadline.passed()) {
    const bool passes = !advisory.empty() || settings.policy.allowed.contains("unknown");
    return {commit, passes ? kPassed : kUndecided, "UNKNOWN", "the run's time was up before its turn came"};
  }
  const Stopwatch stopwatch;
  const std::string parent = commit.parents.empty() ? project.repository().empty_tree() : commit.parents.front();
  Report report = project.compare({{.id = parent}, {.id = commit.id}}, flags);
  report.advisory = advisory;
  report.elapsed = stopwatch.elapsed();
  LogEntry entry{.commit = commit, .status = reports::exit_status(report), .report = reports::as_json(report)};
  sum_up(report, entry);
  return entry;
} catch (const NothingSelected& absence) {
  return {commit, kPassed, "unaffected", absence.what()};
} catch (const SetupError& error) {
  return {commit, kSetupFailed, "ERROR", error.what()};
}

std::string line_of(const LogEntry& entry, bool in_colour) {
  using Colour = fmt::terminal_color;
  const Colour colour = entry.status == kPassed      ? Colour::green
                        : entry.status == kUndecided ? Colour::yellow
                                                     : Colour::red;
  const bool stands_out = in_colour && (entry.status != kPassed || entry.verdict == "EQUIVALENT");
  return fmt::format(
      "{}  {}  {}{}\n", entry.commit.short_id,
      fmt::format(stands_out ? fmt::emphasis::bold | fg(colour) : fmt::text_style(), "{:10}", entry.verdict),
      printable(entry.commit.subject), entry.detail.empty() ? "" : "  [" + printable(entry.detail) + ']');
}

std::string summary_of(std::span<const LogEntry> entries) {
  if (entries.empty()) return "the range holds no commits\n";
  std::vector<std::string> parts;
  for (const auto& [verdict, word] : {std::pair{"DIVERGES", "diverging"},
                                      {"EQUIVALENT", "equivalent"},
                                      {"UNKNOWN", "unknown"},
                                      {"unaffected", "unaffected"},
                                      {"ERROR", "not compared"}}) {
    if (const std::size_t commits = count(entries, verdict)) parts.push_back(fmt::format("{} {}", commits, word));
  }
  std::string summary = fmt::format("\n{}: {}\n", reports::counted(entries.size(), "commit"), fmt::join(parts, ", "));
  const auto first = std::ranges::find(entries, kDiverges, &LogEntry::status);
  if (first != entries.end())
    summary += fmt::format("For the inputs of the first that fails, run: equiv diff '{}^!'\n", first->commit.short_id);
  return summary;
}

std::string log_as_json(std::span<const LogEntry> entries) {
  Json commits = Json::array();
  for (const auto& [commit, status, verdict, detail, report] : entries) {
    commits.push_back({{"commit", commit.id},
                       {"short", commit.short_id},
                       {"subject", commit.subject},
                       {"refactor", calls_itself_refactor(commit)},
                       {"verdict", verdict},
                       {"detail", detail},
                       {"status", static_cast<int>(status)},
                       {"report", report.empty() ? Json() : Json::parse(report)}});
  }
  return written({{"schema", kSchema},
                  {"commits", commits},
                  {"summary",
                   {{"diverges", count(entries, "DIVERGES")},
                    {"equivalent", count(entries, "EQUIVALENT")},
                    {"unknown", count(entries, "UNKNOWN")},
                    {"unaffected", count(entries, "unaffected")},
                    {"errors", count(entries, "ERROR")}}}});
}

}  // namespace equiv::gate::intent
