// `equiv probe`, from a path to its eligibility: the one place that decides how the code there is read.
#include <algorithm>

#include <fmt/format.h>

#include "gate/builds/builds.h"
#include "gate/builds/codebase.h"
#include "gate/eligibility/eligibility.h"
#include "gate/io/progress.h"
#include "gate/pipeline/comparisons.h"
#include "gate/settings/idle_rules.h"
#include "gate/settings/user_flags.h"
#include "probe/compile/injected_source.h"
#include "probe/compile/loader.h"
#include "probe/compile/templates.h"
#include "probe/program/entry_points.h"

namespace equiv::gate {
namespace {

bool has_build(const fs::path& folder) {
  return std::ranges::any_of(
      std::array{kConfigFile, "CMakeLists.txt", "meson.build", "Makefile", "compile_commands.json"},
      [&](const char* name) { return fs::exists(folder / name); });
}

// A folder of a repository is built from the top, as `diff` would build it, unless it is no part of the library.
fs::path project_around(const fs::path& folder) {
  for (fs::path outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
    if (fs::exists(outer / ".git")) return has_build(outer) ? outer : folder;
    if (probe::owner_of_folder(outer.filename()) != probe::Owner::Library) break;
  }
  return folder;
}

// What the build leaves out is not counted, and that should not pass unsaid.
void note_unbuilt(const probe::Paths& files, const probe::Program& program, const probe::CompileCommands& commands,
                  std::vector<std::string>& notes) {
  std::vector<std::string> unbuilt;
  std::ranges::copy_if(files, std::back_inserter(unbuilt), [&](const std::string& path) {
    return probe::kind_of(path) == probe::FileKind::Source && !commands.is_in_build(path) && !program.compiles(path);
  });
  if (unbuilt.empty()) return;
  notes.push_back(fmt::format("the {} build does not compile {}{}; to count a source, include it in {}",
                              name_of(commands.setup().build.system), unbuilt.front(),
                              unbuilt.size() > 1 ? fmt::format(" or {} more", unbuilt.size() - 1) : "", kConfigFile));
}

}  // namespace

Eligibility eligibility_of_place(const fs::path& place, const Flags& flags, Settings settings) {
  require_code(place);
  const fs::path root = fs::is_directory(place) ? project_around(fs::canonical(place)) : place;
  if (fs::is_directory(place) && root != fs::canonical(place)) settings.selection.paths = {fs::relative(place, root)};
  const Versions versions{{.files = flatten_links(snapshot_of(root)), .place = root}};
  std::vector<std::string> notes;
  const std::vector<Config> configs = configs_of(versions, {}, notes);
  settings.engines.rules = configs.front().rules;
  const Codebase as_written(versions, configs, {}, settings.jobs);
  take_user_flags(flags, as_written.trees().front()->root(), as_written.both(), settings.compile_flags,
                  settings.engines.link_flags);

  ProgressLine progress;
  progress.show("reading the build");
  const Cache cache(settings.cache);
  probe::Indexer indexer(settings.compile_flags, cache, settings.jobs);
  Builds builds(as_written, configs, /*configuration=*/0, {}, settings.compile_flags, settings.engines.uses_sandbox,
                cache);
  builds.read(notes);

  progress.show("reading the sources");
  const Codebase codebase(versions, configs, builds.setups(), settings.jobs);
  const probe::Tree& tree = *codebase.trees().front();
  const probe::CompileCommands commands(tree, builds.setups().front());
  std::vector<probe::LoadedVersion> loaded{{&commands, probe::Program(commands, indexer).units()}};
  probe::append_stated_calls(loaded, settings.engines.rules.types, indexer, notes);
  probe::instantiate_templates(loaded, /*patterns=*/std::nullopt, indexer, notes);
  const probe::EntryPoints entry_points(commands, codebase.trees(), codebase.identifiers(), {});
  const probe::Program program(tree, loaded.front().units,
                               std::bind_front(&probe::EntryPoints::is_internal, &entry_points));
  probe::Paths code;
  std::ranges::copy_if(tree.files(), std::inserter(code, code.end()), [&](const std::string& path) {
    return probe::is_code(path) && settings.selection.has_path(path);
  });
  if (code.empty()) throw SetupError("there is no C or C++ code in " + place.string());
  if (std::erase_if(code, [&](const std::string& path) { return tree.owner_of(path) != probe::Owner::Library; });
      code.empty())
    throw SetupError("all the code in " + place.string() +
                     " is tests, examples or vendored code; name one of its folders to probe that");
  note_unbuilt(code, program, commands, notes);
  append(notes, notes_on_idle(settings.engines.rules, {&program}));

  Eligibility found = eligibility_of(program, settings);
  found.notes = std::move(notes);
  return found;
}

}  // namespace equiv::gate
