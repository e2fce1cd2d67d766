#include "gate/pipeline/project.h"

#include "gate/git/history.h"
#include "gate/git/versions.h"
#include "gate/git/working_tree.h"
#include "gate/pipeline/compare.h"
#include "gate/settings/config.h"

namespace equiv::gate::intent {
namespace {

// Empty if it has none, so that the defaults hold.
std::string config_text_of(const git::Repository& repository, const std::string& name) {
  const auto found = git::find_revision(repository, name);
  if (const auto* absence = std::get_if<git::Absence>(&found)) throw SetupError(advice_on(repository, {*absence}));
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
                        std::vector<OpenDivergence>* findings) const {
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

}  // namespace equiv::gate::intent
