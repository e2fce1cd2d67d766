#include "gate/builds.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "gate/build_files.h"
#include "probe/build/flag_sorter.h"
#include "probe/recipes.h"

namespace equiv::gate {
namespace {

using probe::Build;
using probe::BuildSystem;
using probe::Compilation;

constexpr Seconds kLongestConfigure(300);

void state(const Configuration& configuration, probe::Setup& setup) {
  probe::StatedFlags& stated = setup.stated;
  for (const Language language : {Language::C, Language::Cxx}) {
    Flags words = probe::flags_in_language(configuration.flags, language);
    append(words, language == Language::C ? configuration.c_flags : configuration.cxx_flags);
    probe::SortedFlags sorted = probe::sort_flags(words, language);
    (language == Language::C ? stated.c : stated.cxx) = std::move(sorted.kept);
    std::ranges::copy_if(sorted.unkept, std::back_inserter(stated.unkept),
                         [&](const std::string& flag) { return std::ranges::count(stated.unkept, flag) == 0; });
  }
  stated.link = configuration.libraries;
  stated.waived.insert(configuration.drop_flags.begin(), configuration.drop_flags.end());
}

// One that builds only tests, or only calls some other build, says nothing about the library.
bool builds_the_library(const Build& build, const probe::Tree& tree) {
  return std::ranges::any_of(build.compilations, [&](const Compilation& compilation) {
    return compilation.source.empty() ||
           (tree.files().contains(compilation.source) && tree.owner_of(compilation.source) == probe::Owner::Library);
  });
}

// For the library's sources that both compile.
bool have_same_flags(const Both<const Build*>& builds, const probe::Tree& tree) {
  std::map<std::string, Both<std::vector<Compilation>>> by_source;
  for (const Side side : kSides) {
    for (const Compilation& compilation : builds[side]->compilations)
      by_source[compilation.source][side].push_back(compilation);
  }
  return builds.before->generated == builds.after->generated && std::ranges::all_of(by_source, [&](const auto& source) {
           const auto& [path, ways] = source;
           return ways.before.empty() || ways.after.empty() || ways.same() ||
                  tree.owner_of(path) != probe::Owner::Library;
         });
}

}  // namespace

Builds::Builds(const std::vector<const probe::Tree*>& trees, const std::vector<Config>& configs,
               std::size_t configuration, const fs::path& checkout, const Settings& settings, const Cache& cache)
    : trees_(trees),
      configs_(configs),
      reader_(cache),
      has_stated_flags_(!settings.compile_flags.empty()),
      setups_(trees.size()) {
  for (std::size_t i = 0; i < trees.size(); ++i) {
    const Configuration& chosen = configs[i].configurations[configuration];
    state(chosen, setups_[i]);
    setups_[i].stated.common = settings.compile_flags;
    has_stated_flags_ |= !chosen.flags.empty() || !chosen.c_flags.empty() || !chosen.cxx_flags.empty();
    requests_.push_back({.options = chosen.options,
                         .checkout = checkout.empty() ? trees[i]->place() : checkout,
                         .compile_commands = configs[i].compile_commands,
                         .uses_sandbox = settings.uses_sandbox});
  }
}

void Builds::read(std::vector<std::string>& notes) {
  for (std::size_t i = 0; i < trees_.size(); ++i) candidates_.push_back(candidates_of(i));
  if (is_stale_database()) {
    for (auto& systems : candidates_) std::ranges::rotate(systems, systems.begin() + 1);
  }
  const auto is_shared = [&](BuildSystem system) {
    return std::ranges::all_of(candidates_,
                               [&](const auto& systems) { return std::ranges::count(systems, system) > 0; });
  };
  std::vector<std::size_t> all(trees_.size());
  std::iota(all.begin(), all.end(), 0);
  const bool is_settled = std::ranges::any_of(
      candidates_.back(), [&](BuildSystem system) { return is_shared(system) && adopt(system, all, notes); });
  // The change may be the one that brings in a build system.
  for (const std::size_t version : is_settled || !failures_.empty() ? std::vector<std::size_t>() : all) {
    for (const BuildSystem system : candidates_[version]) {
      if (!is_shared(system) && adopt(system, {version}, notes)) break;
    }
  }
  list_what_a_database_cannot_know();
  doubt_the_layout(notes);
}

std::vector<BuildSystem> Builds::candidates_of(std::size_t version) const {
  if (trees_[version]->is_single_file()) return {};
  std::vector<BuildSystem> systems = probe::build_systems_of(trees_[version]->snapshot(), requests_[version]);
  const std::optional<BuildSystem> chosen = configs_[version].system;
  if (!chosen) {
    if (requests_[version].options.empty()) return systems;
    // Options are for one system, and a database takes none.
    std::erase(systems, BuildSystem::CompileCommands);
    return {systems.begin(), systems.begin() + (systems.empty() ? 0 : 1)};
  }
  std::erase_if(systems, [&](BuildSystem system) { return system != *chosen; });
  if (systems.empty() && *chosen != BuildSystem::Layout && version + 1 == trees_.size())
    throw SetupError(
        fmt::format("{} asks for the build system '{}', but its files are not there", kConfigFile, name_of(*chosen)));
  return systems;
}

const std::vector<Builds::Reading>& Builds::readings_of(BuildSystem system) {
  const auto [entry, is_new] = readings_.try_emplace(system, trees_.size());
  parallel_for(is_new ? trees_.size() : 0, trees_.size(), [&](std::size_t i) {
    if (std::ranges::count(candidates_[i], system) == 0) return;
    Reading& reading = entry->second[i];
    probe::BuildRequest request = requests_[i];
    request.deadline = Deadline().within(kLongestConfigure);
    try {
      reading.build = reader_.read(system, trees_[i]->snapshot(), request);
      reading.is_usable = builds_the_library(reading.build, *trees_[i]);
    } catch (const Blocked& blocked) {
      reading.failure = blocked.what();
    }
  });
  return entry->second;
}

bool Builds::adopt(BuildSystem system, const std::vector<std::size_t>& versions, std::vector<std::string>& notes) {
  const std::vector<Reading>& readings = readings_of(system);
  const auto is_usable = [&](std::size_t version) { return readings[version].is_usable; };
  if (std::ranges::all_of(versions, is_usable)) {
    for (const std::size_t version : versions) setups_[version].build = readings[version].build;
    return true;
  }
  std::string cause = std::ranges::any_of(versions, is_usable) ? "it compiles the library in one version only" : "";
  for (const std::size_t version : versions)
    cause = readings[version].failure.empty() ? cause : readings[version].failure;
  if (cause.empty()) return false;
  const std::string failure = fmt::format("the {} build could not be read: {}", name_of(system), cause);
  if (configs_.back().system || !requests_.back().options.empty()) throw SetupError(failure);
  notes.push_back(failures_[system] = failure);
  return false;
}

// A database that did not change with the build files speaks for one version at most.
bool Builds::is_stale_database() {
  const auto has_choice = [](const auto& systems) {
    return systems.size() > 1 && systems.front() == BuildSystem::CompileCommands;
  };
  if (trees_.size() < 2 || !std::ranges::all_of(candidates_, has_choice) || !configs_.back().compile_commands.empty())
    return false;
  std::set<std::optional<BuildSystem>> changed;
  for (const std::string& path : probe::changed_paths({trees_.front(), trees_.back()})) {
    if (probe::kind_of(path) == probe::FileKind::Build) changed.insert(system_of(path));
  }
  return !changed.empty() && !changed.contains(BuildSystem::CompileCommands);
}

// It was made for one version, and so lacks the sources that only the other has.
void Builds::list_what_a_database_cannot_know() {
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    if (setups_[i].build.system != BuildSystem::CompileCommands) continue;
    std::ranges::set_difference(trees_[i]->files(), trees_[trees_.size() - 1 - i]->files(),
                                std::inserter(setups_[i].unlisted, setups_[i].unlisted.end()));
  }
}

void Builds::doubt_the_layout(std::vector<std::string>& notes) {
  const auto has_build = [](const probe::Setup& setup) { return setup.build.system != BuildSystem::Layout; };
  if (has_stated_flags_ || configs_.back().system || std::ranges::all_of(setups_, has_build)) return;
  probe::UnreadBuild unread;
  for (const auto& [system, failure] : failures_) {
    if (unread.failure.empty()) unread.failure = failure;
    for (const probe::Tree* tree : trees_) add_signs_of_flags(*tree, system, unread);
  }
  for (probe::Setup& setup : setups_) setup.unread = unread;
  if (const auto file = file_of_other_system(*trees_.back()); file && !has_build(setups_.back())) {
    notes.push_back(
        fmt::format("{} is not read; state any -D or -f flag that changes the code's meaning in {}, or after --", *file,
                    kConfigFile));
  }
}

bool Builds::account_for(const std::string& build_file) {
  const auto is_used = [&](BuildSystem system) {
    return std::ranges::any_of(setups_, [&](const probe::Setup& setup) { return setup.build.system == system; });
  };
  const std::optional<BuildSystem> system = system_of(build_file);
  if (!system) {
    const BuildSystem used = setups_.back().build.system;
    return is_template(build_file) && used != BuildSystem::CompileCommands &&
           (setups_.front().build.generated != setups_.back().build.generated ||
            is_named_by(*trees_.back(), used, build_file));
  }
  if (is_used(*system)) return true;
  if (candidates_.empty()) return false;
  // The project has a second build system, whose users the change concerns as much.
  const std::vector<Reading>& readings = readings_of(*system);
  return readings.front().is_usable && readings.back().is_usable &&
         have_same_flags({&readings.front().build, &readings.back().build}, *trees_.back());
}

}  // namespace equiv::gate
