#include "gate/pipeline/comparisons.h"

#include "gate/git/commits.h"
#include "gate/git/history.h"
#include "gate/git/versions.h"
#include "gate/git/working_tree.h"
#include "gate/intent/refactors.h"
#include "gate/pipeline/compare.h"
#include "gate/settings/config.h"
#include "probe/program/ir_unit.h"

namespace equiv::gate {
namespace {

void require_readable(const fs::path& place) {
  if (!fs::is_directory(place) && !read_file(place))
    throw SetupError("cannot read " + place.string() + " as a regular file");
}

// Empty if it has none, so that the defaults hold.
std::string config_text_of(const git::Repository& repository, const std::string& name) {
  const auto found = git::find_revision(repository, name);
  if (const auto* absence = std::get_if<git::MissingRevision>(&found))
    throw SetupError(advice_on(repository, {*absence}));
  const git::Revision revision{.id = std::get<std::string>(found)};
  const Snapshot files = flatten_links(versions_of(repository, {revision, revision}).files.after);
  return files.entries.contains(kConfigFile) ? files.read(kConfigFile) : "";
}

}  // namespace

Project::Project(git::Repository repository, Settings settings)
    : repository_(std::move(repository)), settings_(std::move(settings)) {
  const fs::path& checkout = repository_.checkout();
  for (std::string& path : settings_.selection.paths) {
    if (!checkout.empty()) path = fs::weakly_canonical(fs::absolute(path)).lexically_relative(checkout);
  }
  IntentOptions& options = settings_.intent;
  if (!options.settings_from.empty()) options.imposed_text = config_text_of(repository_, options.settings_from);
}

Report Project::compare(const Both<git::Revision>& revisions, const Flags& flags,
                        std::vector<intent::DiffEntry>* findings) const {
  git::Versions versions = versions_of(repository_, revisions);
  const Snapshot ignored = git::ignored_files(repository_);
  const auto version_of = [&](Side side) {
    return Version{.name = revisions[side].id, .files = std::move(versions.files[side]), .ignored = ignored};
  };
  Report report = gate::compare(for_both(version_of), repository_.checkout(), flags, settings_, findings);
  std::vector<std::string> advice;
  for (const git::UnreadSubmodule& submodule : versions.unread) {
    report.unchecked.push_back({submodule.path, 0, "submodule"});
    advice.push_back(submodule.advice);
  }
  report.notes.insert(report.notes.begin(), advice.begin(), advice.end());
  return report;
}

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

  const Project project(repository, std::move(settings));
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
  return compare({version_at(places.before), version_at(places.after)}, {}, flags, std::move(settings));
}

Report check_afresh(const Both<const char*>& sources, const EngineOptions& engines, unsigned jobs) {
  const ScratchFolder scratch;
  const auto files = for_both([&](Side side) { return (scratch.path() / name_of(side) / "trial.c").string(); });
  for (const Side side : kSides) write_file(files[side], sources[side]);
  return check(
      files, {},
      {.engines = engines, .evidence = {scratch.path() / "evidence"}, .jobs = jobs, .cache = scratch.path() / "cache"});
}

}  // namespace equiv::gate
