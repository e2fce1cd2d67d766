#include "gate/pipeline/comparisons.h"

#include <algorithm>

#include "gate/git/commits.h"
#include "gate/intent/refactors.h"
#include "gate/pipeline/compare.h"
#include "gate/pipeline/project.h"
#include "probe/program/ir_unit.h"

namespace equiv::gate {
namespace {

void require_readable(const fs::path& place) {
  if (!fs::is_directory(place) && !read_file(place))
    throw SetupError("cannot read " + place.string() + " as a regular file");
}

}  // namespace

Report diff(const std::vector<std::string>& revisions, bool staged, const Flags& flags, Settings settings) {
  const auto repository = git::Repository::here();
  std::vector<std::string> notes;
  const Both<git::Revision> resolved = git::resolve(repository, revisions, staged, notes);
  const std::string head = git::head_of(repository);
  const bool is_commit = resolved.after.kind == git::Revision::Kind::Commit;
  std::string advisory;
  if (settings.intent.fails_only_on_refactors) {
    const Both<std::string> ends{resolved.before.id, is_commit ? resolved.after.id : head};
    advisory = intent::advisory_for(git::commits_between(repository, ends), notes);
  }

  const intent::Project project(repository, std::move(settings));
  intent::LastDiff last{.is_whole = project.settings().selection.is_everything(),
                        .is_current = !is_commit || resolved.after.id == head};
  Report report = project.compare(resolved, flags, &last.findings);
  for (const RemovedFunction& removed : report.removed) last.removed.push_back(intent::entry_about(removed.function));
  remember(last, repository.checkout(), Cache(project.settings().cache));
  report.advisory = std::move(advisory);
  report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
  return report;
}

void require_code(const fs::path& place) {
  if (fs::is_directory(place)) return;
  if (!probe::is_code(place))
    throw SetupError(place.string() + " is not named as a C or C++ file is (.c, .h, .cpp, .hpp and the like)");
  require_readable(place);
}

Report check(const Both<std::string>& places, const Flags& flags, Settings settings) {
  if (!settings.intent.settings_from.empty() || settings.intent.fails_only_on_refactors)
    throw SetupError("--settings-from and --fail-on refactors need a history, so they go with diff and log");
  if (fs::is_directory(places.before) != fs::is_directory(places.after))
    throw SetupError("check takes two files or two folders, not one of each");
  for (const Side side : kSides)
    probe::is_ir(places[side]) ? require_readable(places[side]) : require_code(places[side]);
  if (!settings.selection.new_function.empty() && settings.selection.functions.size() != 1)
    throw SetupError("--new-function needs exactly one --function");
  // Whoever names a function in two files wants a verdict on it, even if that is an easy one.
  settings.selection.even_if_unaffected |= !settings.selection.functions.empty();
  const auto versions = for_both([&](Side side) {
    const fs::path place = fs::absolute(places[side]).lexically_normal();
    return Version{place, snapshot_of(place), place};
  });
  return compare(versions, {}, flags, std::move(settings));
}

}  // namespace equiv::gate
