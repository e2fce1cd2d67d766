#include "gate/scan/scanner.h"

#include <utility>

#include <fmt/format.h>

#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/pipeline/comparisons.h"
#include "gate/reports/formats.h"

namespace equiv::gate::scan {
namespace {

// It is written last, and only for a report that was not cut short.
constexpr const char* kStampFile = "finished";
// What the pair's report is about, however well it was judged.
constexpr const char* kScopeFile = "scope";

std::string scope_of(const Settings& settings, const Flags& flags) {
  return Digest()
      .add(toolchain::identity())
      .add(flags)
      .add(settings.selection.functions)
      .add(settings.selection.paths)
      .add(settings.intent.settings_from)
      .hex();
}

std::string stamp_of(const std::string& scope, const Settings& settings, std::optional<Seconds> time_for_each) {
  return Digest()
      .add(scope)
      .add(fmt::format("{} {} {} {} {} {} {} {} {} {}", settings.selection.even_if_unaffected,
                       settings.engines.budget.count(), settings.engines.seed, settings.engines.executions.value_or(0),
                       settings.engines.bound.value_or(0), settings.engines.proves, settings.engines.fuzzes,
                       time_for_each.value_or(Seconds()).count(), fmt::join(settings.policy.allowed, ","),
                       settings.policy.requires_all_inputs))
      .hex();
}

// A replayed witness is a fact, and a run that has less time or fewer engines does not undo it.
bool misses_a_divergence(const Report& later, const Report& earlier) {
  const auto is_missed = [&](const Result& found) {
    return found.verdict == VerdictKind::Diverges &&
           reports::weight_of(found, earlier) == reports::GateEffect::Diverges &&
           std::ranges::none_of(later.results, [&](const Result& entry) {
             return entry.verdict == found.verdict && entry.function.signature == found.function.signature &&
                    entry.function.file == found.function.file;
           });
  };
  return std::ranges::any_of(earlier.results, is_missed);
}

}  // namespace

std::string ReleaseComparison::folder() const {
  return fmt::format("{}..{}", fmt::join(releases.before.version, "."), fmt::join(releases.after.version, "."));
}

ExitStatus ReleaseComparison::status() const {
  if (report) return reports::exit_status(*report);
  if (problem.empty()) return kUndecided;
  return is_finished ? kPassed : kSetupFailed;
}

Scanner::Scanner(git::Repository repository, Settings settings, Flags flags, std::optional<Seconds> time_for_each,
                 fs::path folder)
    : repository_(std::move(repository)),
      settings_(std::move(settings)),
      flags_(std::move(flags)),
      time_for_each_(time_for_each),
      folder_(std::move(folder)),
      scope_(scope_of(settings_, flags_)),
      stamp_(stamp_of(scope_, settings_, time_for_each_)) {}

ReleaseComparison Scanner::resume(Both<Release> releases) const {
  ReleaseComparison step{.releases = std::move(releases)};
  const fs::path folder = folder_ / step.folder();
  try {
    step.report = reports::read_report(folder / "report.json");
  } catch (const SetupError&) {
    return step;
  }
  // A tag may have been moved.
  if (step.report->versions != for_both([&](Side side) { return step.releases[side].commit; })) step.report.reset();
  // One that was made for some functions only, for other flags or by another equiv says nothing of this scan's passes.
  if (step.status() == kPassed && read_file(folder / kScopeFile) != scope_) step.report.reset();
  step.is_finished = step.report && settings_.engines.recalls && read_file(folder / kStampFile) == stamp_;
  return step;
}

void Scanner::judge(ReleaseComparison& step) const {
  const Stopwatch stopwatch;
  Settings settings = settings_;
  if (time_for_each_) settings.engines.deadline = settings.engines.deadline.within(*time_for_each_);
  const fs::path folder = folder_ / step.folder();
  std::optional<Report> earlier = std::exchange(step.report, std::nullopt);
  if (!settings_.engines.recalls || read_file(folder / kScopeFile) != scope_) earlier.reset();
  try {
    const auto revisions = for_both([&](Side side) { return git::Revision{.id = step.releases[side].commit}; });
    Report report = Project(repository_, settings).compare(revisions, flags_);
    report.elapsed = stopwatch.elapsed();
    step.report = std::move(report);
  } catch (const SetupError& error) {
    step.problem = error.what();
    step.is_finished = dynamic_cast<const NothingSelected*>(&error) != nullptr;
    return;
  }
  step.is_finished = !settings_.engines.deadline.passed() && step.status() != kSetupFailed;
  if (earlier && misses_a_divergence(*step.report, *earlier)) step.report = std::move(earlier);
  for (const char* file : {kStampFile, kScopeFile}) fs::remove(folder / file);
  replace_file(folder / "report.json", reports::as_json(*step.report));
  replace_file(folder / "report.html", reports::as_html(*step.report));
  replace_file(folder / kScopeFile, scope_);
  if (step.is_finished) replace_file(folder / kStampFile, stamp_);
}

}  // namespace equiv::gate::scan
