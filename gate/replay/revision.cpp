#include "gate/replay/revision.h"

#include "gate/builds/builds.h"
#include "gate/builds/variants.h"
#include "gate/git/versions.h"
#include "gate/git/working_tree.h"
#include "gate/settings/user_flags.h"

namespace equiv::gate {
namespace {

NamedVersion version_in_git(const std::string& name) {
  const auto repository = git::Repository::here();
  std::vector<std::string> notes;
  const Both<git::Revision> revisions =
      git::resolve(repository, name == "." ? Flags() : Flags{name, name}, /*staged=*/false, notes);
  return {{.name = revisions.after.id,
           .files = git::versions_of(repository, revisions).files.after,
           .ignored = git::ignored_files(repository)},
          repository.checkout()};
}

}  // namespace

NamedVersion find_version(const std::string& name) try { return version_in_git(name); } catch (const SetupError&) {
  std::error_code unreadable;
  if (!fs::exists(name, unreadable)) throw;
  return {version_at(name)};
}

Analysis analyse_version(NamedVersion named, const std::string& configuration, const Flags& flags, Settings& settings,
                         const Cache& cache) {
  named.version.files = flatten_links(std::move(named.version.files));
  const Versions versions(2, named.version);
  std::vector<std::string> notes;
  const std::vector<Config> configs = configs_of(versions, named.checkout, notes);
  const BuildVariant variation = BuildVariant::labelled(configuration);
  const std::string& name = variation.configuration;
  const std::vector<Configuration>& known = configs.back().configurations;
  const auto chosen = name.empty() ? known.begin() : std::ranges::find(known, name, &Configuration::name);
  if (chosen == known.end()) throw SetupError("it has no configuration named " + name);

  const Codebase as_written(versions, configs, {}, settings.jobs);
  take_user_flags(flags, named.checkout, as_written.both(), settings.compile_flags, settings.engines.link_flags);
  probe::Indexer indexer(settings.compile_flags, cache, settings.jobs);
  Builds builds(as_written, configs, chosen - known.begin(), named.checkout, settings.compile_flags,
                settings.engines.uses_sandbox, cache);
  builds.read(notes, variation.preset);
  const auto codebase = std::make_shared<const Codebase>(versions, configs, builds.setups(), settings.jobs);
  expose_libraries(settings.engines.link_flags, codebase->both());
  return {configuration,          codebase, variation.setups_from(builds.setups()), settings.selection,
          settings.engines.rules, indexer};
}

}  // namespace equiv::gate
