#include "gate/builds/builds.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "core/model/text.h"
#include "core/system/timing.h"
#include "gate/builds/build_files.h"
#include "gate/builds/ignored.h"
#include "gate/builds/owners.h"
#include "gate/builds/release_builds.h"
#include "gate/builds/script.h"
#include "probe/build/flag_sorter.h"
#include "probe/compile/compile_commands.h"
#include "probe/compile/indexer.h"

namespace equiv::gate {
namespace {

using probe::Build;
using probe::BuildSystem;
using probe::Compilation;

constexpr Seconds kLongestConfigure(300);
// A build sets these on other platforms; or, the last, in every project that has a configure script.
constexpr std::string_view kUntellingMacros =
    "WIN32 WIN64 _WIN* _CRT_* __* ANDROID UNICODE _UNICODE NOMINMAX WIN32_* HAVE_CONFIG_H";

void state(const Configuration& configuration, probe::CompileSetup& setup) {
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

// A build that compiles only tests, or only calls some other build, says nothing about the library.
bool builds_the_library(const Build& build, const probe::Tree& tree) {
  return std::ranges::any_of(build.compilations, [&](const Compilation& compilation) {
    return compilation.source.empty() ||
           (compilation.role == probe::Role::Library && tree.is_for_trying_out(compilation.source)) ||
           (tree.files().contains(compilation.source) && tree.owner_of(compilation.source) == probe::Owner::Library);
  });
}

// The flags that all have, but for the standard, since a header may well be for a later one than its tests are.
Compilation shared_by(const std::vector<Compilation>& compilations) {
  std::map<Flags, std::size_t> uses;
  for (const Compilation& compilation : compilations) {
    const std::vector<Flags> options = probe::group_options(compilation.flags);
    for (const Flags& option : std::set(options.begin(), options.end())) ++uses[option];
  }
  Compilation shared{.language = compilations.front().language, .unkept = compilations.front().unkept};
  for (const Flags& option : probe::group_options(compilations.front().flags)) {
    if (uses[option] == compilations.size() && !option.front().starts_with("-std=")) append(shared.flags, option);
  }
  return shared;
}

}  // namespace

Builds::Builds(const Codebase& as_written, const std::vector<Config>& configs, std::size_t configuration,
               const fs::path& checkout, const Flags& user_flags, bool uses_sandbox, const Cache& cache)
    : as_written_(as_written),
      trees_(as_written.trees()),
      configs_(configs),
      reader_(cache),
      has_stated_flags_(!user_flags.empty()),
      setups_(trees_.size()) {
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    const Configuration& chosen = configs[i].configurations[configuration];
    state(chosen, setups_[i]);
    setups_[i].stated.common = user_flags;
    setups_[i].instantiations = configs.back().instantiations;
    setups_[i].entry_points = configs.back().entry_points;
    has_stated_flags_ |= !chosen.flags.empty() || !chosen.c_flags.empty() || !chosen.cxx_flags.empty();
    requests_.push_back({.options = chosen.options,
                         .checkout = checkout.empty() ? trees_[i]->place() : checkout,
                         .compile_commands = configs[i].compile_commands,
                         .home = configs[i].build_folder,
                         .uses_sandbox = uses_sandbox});
  }
}

void Builds::request(const std::string& preset, const Deadline& deadline) {
  const std::optional<ReleaseBuild> release = ReleaseBuild::named(preset);
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    requests_[i].preset = preset;
    requests_[i].deadline = deadline;
    if (release) requests_[i].options = {std::string(release->option)};
    candidates_.push_back(preset.empty() ? candidates_of(i)
                                         : std::vector{release ? release->system : BuildSystem::CMake});
  }
}

void Builds::read_release_ahead(const Deadline& deadline) && {
  const std::vector<BuildSystem> systems = candidates_of(trees_.size() - 1);
  const auto* release = std::ranges::find_if(kReleaseBuilds, [&](const ReleaseBuild& one) {
    return !systems.empty() && one.system == systems.front() && one.set_up_in(*trees_.front());
  });
  if (release == std::end(kReleaseBuilds)) return;
  request(release->name(), deadline);
  readings_of(release->system);
}

void Builds::read(std::vector<std::string>& notes, const std::string& preset, const Deadline& deadline) {
  const TimedStep step("read the build " + preset);
  request(preset, deadline);
  choose_system(notes);
  list_what_a_database_cannot_know();
  if (preset.empty()) note_unread_builds(notes);
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    if (trees_[i]->is_single_file()) continue;
    add_ignored_code(as_written_, *trees_[i], setups_[i].build);
    setups_[i].in_library = library_files_set_aside(as_written_, *trees_[i], setups_[i].build);
    setups_[i].in_tests = files_of_test_programs(as_written_, *trees_[i], setups_[i].build);
  }
}

void Builds::choose_system(std::vector<std::string>& notes) {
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
  if (!is_settled) adopt_flags_of_tests();
}

std::vector<BuildSystem> Builds::candidates_of(std::size_t version) const {
  if (trees_[version]->is_single_file()) return {};
  std::vector<BuildSystem> systems = probe::build_systems_of(trees_[version]->snapshot(), requests_[version]);
  if (systems.empty() && !requests_[version].home.empty() && version + 1 == trees_.size())
    throw SetupError(fmt::format("{} names the folder '{}', which holds no build file", kConfigFile,
                                 requests_[version].home.string()));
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
    request.deadline = request.deadline.within(kLongestConfigure);
    try {
      reading.build = reader_.read(system, with_ignored_build_files(*trees_[i], as_written_.ignored()), request);
      reading.is_usable = builds_the_library(reading.build, *trees_[i]);
    } catch (const ObstacleError& blocked) {
      reading.failure = blocked.what();
    } catch (const SetupError& damage) {
      // Nobody can mend the past, and the change may be the very one that mends the file.
      if (system != BuildSystem::CompileCommands || i + 1 == trees_.size()) throw;
      reading.failure = damage.what();
    }
  });
  // A tool that was stopped has not failed, and no other system may take its place.
  if (requests_.back().deadline.passed()) throw probe::ReadingStopped();
  return entry->second;
}

bool Builds::adopt(BuildSystem system, const std::vector<std::size_t>& versions, std::vector<std::string>& notes) {
  const std::vector<Reading>& readings = readings_of(system);
  const auto is_usable = [&](std::size_t version) { return readings[version].is_usable; };
  const Flags& off = readings[versions.back()].build.switched_off;
  const Flags& off_before = readings[versions.front()].build.switched_off;
  std::string cause = std::ranges::any_of(versions, is_usable) ? "it compiles the library in one version only" : "";
  if (std::ranges::all_of(versions, is_usable)) {
    if (off == off_before) {
      for (const std::size_t version : versions) setups_[version].build = readings[version].build;
      if (off.empty()) return true;
      const std::string note = fmt::format("the {} build lacks a package or a submodule, and was configured with {}",
                                           name_of(system), fmt::join(off, " "));
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
      return true;
    }
    // The change may be the one that switches it on, which the fallback would hide.
    cause = fmt::format("for want of a package or a submodule, only one version needs {}",
                        fmt::join(off.size() < off_before.size() ? off_before : off, " "));
  }
  for (const std::size_t version : versions)
    cause = readings[version].failure.empty() ? cause : readings[version].failure;
  if (cause.empty()) return false;
  const std::string& preset = requests_.back().preset;
  const std::string failure = fmt::format("the {} build could not be read{}: {}", name_of(system),
                                          preset.empty() ? "" : " with the preset " + preset, cause);
  if (preset.empty() && (configs_.back().system || !requests_.back().options.empty())) throw SetupError(failure);
  notes.push_back(failures_[system] = failure);
  return false;
}

// A database speaks for the build files from which it was made. Where they may have been others, they are asked.
bool Builds::is_stale_database() {
  const auto has_choice = [](const auto& systems) {
    return systems.size() > 1 && systems.front() == BuildSystem::CompileCommands;
  };
  if (trees_.size() < 2 || !std::ranges::all_of(candidates_, has_choice) || !configs_.back().compile_commands.empty())
    return false;
  const probe::Tree& tree = *trees_.back();
  const std::set<std::string> changed = probe::changed_paths({trees_.front(), &tree});
  const auto is_database = [](const std::string& path) { return system_of(path) == BuildSystem::CompileCommands; };
  const auto is_build_file = [&](const std::string& path) {
    return probe::kind_of(path) == probe::FileKind::Build && !is_database(path);
  };
  const auto is_remade = [&](const std::string& path) { return is_database(path) && trees_.front()->has_file(path); };
  const auto is_unknown_to_it = [&](const std::string& path) {
    const Build& build = readings_of(BuildSystem::CompileCommands).back().build;
    return probe::kind_of(path) == probe::FileKind::Source && tree.has_file(path) &&
           tree.owner_of(path) == probe::Owner::Library &&
           std::ranges::count(build.compilations, path, &Compilation::source) == 0;
  };
  if (std::ranges::any_of(changed, is_remade)) return false;
  if (std::ranges::any_of(changed, is_build_file) || std::ranges::any_of(changed, is_unknown_to_it) ||
      may_steer_build(tree, changed))
    return true;
  const fs::path& checkout = requests_.back().checkout;
  const std::vector<std::string> files = build_files_of(tree);
  return std::ranges::none_of(files, is_database) && std::ranges::any_of(files, [&](const std::string& path) {
           return differ_in_meaning(path, read_file(checkout / path).value_or(""), tree.text(path));
         });
}

// A library that no build compiles by itself is compiled by its users, and its tests are the users that it has.
void Builds::adopt_flags_of_tests() {
  const auto compiles = [](const Reading& reading) { return !reading.build.compilations.empty(); };
  const auto found =
      std::ranges::find_if(readings_, [&](const auto& system) { return std::ranges::all_of(system.second, compiles); });
  if (found == readings_.end() || !failures_.empty() || setups_.back().build.system != BuildSystem::Layout) return;
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    setups_[i].build = found->second[i].build;
    setups_[i].build.compilations = {shared_by(found->second[i].build.compilations)};
    setups_[i].unlisted = trees_[i]->files();
  }
}

// A database was made for one version, and so lacks the sources that only the other has.
void Builds::list_what_a_database_cannot_know() {
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    if (setups_[i].build.system != BuildSystem::CompileCommands) continue;
    std::ranges::set_difference(trees_[i]->files(), trees_[trees_.size() - 1 - i]->files(),
                                std::inserter(setups_[i].unlisted, setups_[i].unlisted.end()));
  }
}

void Builds::note_unread_builds(std::vector<std::string>& notes) {
  const auto has_build = [](const probe::CompileSetup& setup) { return setup.build.system != BuildSystem::Layout; };
  if (has_stated_flags_ || configs_.back().system || std::ranges::all_of(setups_, has_build)) return;
  probe::UnreadBuild unread;
  std::optional<std::string> unread_file;
  for (const probe::Tree* tree : trees_) {
    for (const std::string& path : build_files_of(*tree)) {
      // A configure script names every flag that it might try on any system.
      if (is_template(path) || (path.ends_with("configure") && failures_.empty())) continue;
      if (!could_run(path) && !unread_file) unread_file = path;
      const BuildFileHints signs = signs_in(path, tree->text(path));
      std::ranges::copy_if(signs.macros, std::inserter(unread.macros, unread.macros.end()),
                           [](const std::string& macro) { return !is_listed(macro, kUntellingMacros); });
      if (!signs.flags.empty()) unread.telling_flag = *signs.flags.begin();
    }
    if (const auto variable = variable_for_another_machine(*tree)) unread.telling_flag = *variable;
  }
  if (!failures_.empty()) {
    unread.failure = failures_.begin()->second;
  } else if (unread_file) {
    unread.failure = *unread_file + " is not read";
    notes.push_back(fmt::format("{}; state any -D or -f flag that changes the code's meaning in {}, or after --",
                                unread.failure, kConfigFile));
  } else {
    unread.failure = "it shows no command that compiles the library";
  }
  for (probe::CompileSetup& setup : setups_) setup.unread = unread;
}

bool Builds::compiles_as(const Builds& other) const {
  const auto essence_of = [](const probe::CompileSetup& setup) {
    std::vector<Compilation> compilations = setup.build.compilations;
    for (Compilation& compilation : compilations)
      std::erase_if(compilation.flags,
                    [](const auto& flag) { return is_listed(flag, "-O0 -O1 -O2 -O3 -Os -DNDEBUG"); });
    return std::pair(std::move(compilations), setup.build.generated);
  };
  return std::ranges::equal(setups_, other.setups_, {}, essence_of, essence_of);
}

bool Builds::is_broken_by_change() const {
  return std::ranges::any_of(std::views::values(readings_), [](const std::vector<Reading>& readings) {
    const Reading& is = readings.back();
    return readings.front().is_usable &&
           (!is.failure.empty() || is.build.switched_off.size() > readings.front().build.switched_off.size());
  });
}

bool Builds::could_run(const std::string& build_file) const {
  const std::optional<BuildSystem> system = system_of(build_file);
  return system && readings_.contains(*system) && !failures_.contains(*system);
}

bool Builds::has_read(const std::string& build_file) const {
  const BuildSystem used = setups_.back().build.system;
  if (!is_template(build_file))
    return std::ranges::any_of(
        setups_, [&](const probe::CompileSetup& setup) { return setup.build.system == system_of(build_file); });
  const probe::Tree& tree = *trees_.back();
  const auto names_it = [&](const std::string& path) {
    return system_of(path) == used && may_name(tree.text(path), build_file);
  };
  return used != BuildSystem::CompileCommands && (setups_.front().build.generated != setups_.back().build.generated ||
                                                  std::ranges::any_of(build_files_of(tree), names_it));
}

}  // namespace equiv::gate
