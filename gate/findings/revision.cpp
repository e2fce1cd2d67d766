#include "gate/findings/revision.h"

#include <charconv>

#include "gate/git/versions.h"
#include "gate/settings/user_flags.h"

namespace equiv::gate {
namespace {

NamedVersion version_in_git(const std::string& name) {
  const auto repository = git::Repository::here();
  std::vector<std::string> notes;
  const Both<git::Revision> revisions =
      git::resolve(repository, name == "." ? Flags() : Flags{name, name}, /*staged=*/false, notes);
  return {{revisions.after.id, git::versions_of(repository, revisions).files.after}, repository.checkout()};
}

// Such as "debug, variant 2".
std::pair<std::string, std::size_t> name_and_variant(const std::string& configuration) {
  constexpr std::string_view kVariant = ", variant ";
  const std::string label = configuration.starts_with(kVariant.substr(2)) ? ", " + configuration : configuration;
  const std::size_t start = label.rfind(kVariant);
  std::size_t number = 1;
  if (start != std::string::npos) std::from_chars(&label[start + kVariant.size()], &label[label.size()], number);
  return {label.substr(0, start), std::max<std::size_t>(number, 1) - 1};
}

}  // namespace

NamedVersion find_version(const std::string& name) try { return version_in_git(name); } catch (const SetupError&) {
  std::error_code unreadable;
  if (!fs::exists(name, unreadable)) throw;
  const fs::path place = fs::absolute(name).lexically_normal();
  return {{place, snapshot_of(place), place}};
}

Revision::Revision(NamedVersion named, const std::string& configuration, const Flags& flags, Settings settings,
                   const Cache& cache)
    : settings_(std::move(settings)) {
  named.version.files = flatten_links(std::move(named.version.files));
  const Versions versions(2, named.version);
  std::vector<std::string> notes;
  const std::vector<Config> configs = configs_of(versions, named.checkout, notes);
  const auto [name, variant] = name_and_variant(configuration);
  const std::vector<Configuration>& known = configs.back().configurations;
  const auto chosen = name.empty() ? known.begin() : std::ranges::find(known, name, &Configuration::name);
  if (chosen == known.end()) throw SetupError("it has no configuration named " + name);

  const Codebase as_written(versions, configs, {}, settings_.jobs);
  take_user_flags(flags, named.checkout, as_written.both(), settings_);
  probe::Indexer indexer(settings_.compile_flags, cache, settings_.jobs);
  Builds builds(as_written.trees(), configs, chosen - known.begin(), named.checkout, settings_, cache);
  builds.read(notes);
  Both<probe::Setup> setups{builds.setups().front(), builds.setups().back()};
  setups.before.variant = setups.after.variant = variant;
  const auto codebase = std::make_shared<const Codebase>(versions, configs, builds.setups(), settings_.jobs);
  expose_libraries(settings_.link_flags, codebase->both());
  analysis_.emplace(configuration, codebase, setups, settings_, indexer);
}

}  // namespace equiv::gate
