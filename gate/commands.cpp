#include "gate/commands.h"

#include <algorithm>

#include "gate/compare.h"
#include "gate/git.h"
#include "gate/user_flags.h"

namespace equiv::gate {
namespace {

// A mistyped path must not pass for a change that affects nothing.
void require_paths(const Selection& selection, const Both<const probe::Tree*>& trees) {
  for (const std::string& path : selection.paths) {
    const Selection alone{.paths = {path}};
    const auto has_it = [&](Side side) {
      return std::ranges::any_of(trees[side]->files(), [&](const std::string& file) { return alone.has_path(file); });
    };
    if (std::ranges::none_of(kSides, has_it)) throw SetupError("neither version has the path " + path);
  }
}

Report compare_places(const Both<fs::path>& places, const Both<std::string>& versions, const fs::path& checkout,
                      const Flags& flags, Settings settings) {
  const probe::Tree before(places.before);
  const probe::Tree after(places.after);
  require_paths(settings.selection, {&before, &after});
  take_user_flags(flags, checkout, {before.root(), after.root()}, settings);
  return compare({&before, &after}, versions, settings);
}

}  // namespace

Report diff(const std::vector<std::string>& revisions, bool staged, const Flags& flags, Settings settings) {
  const Repository repository;
  const Both<Revision> resolved = repository.resolve(revisions, staged);
  const fs::path checkout = repository.checkout();
  for (std::string& path : settings.selection.paths) {
    if (!checkout.empty()) path = fs::weakly_canonical(fs::absolute(path)).lexically_relative(checkout);
  }

  const ScratchFolder scratch;
  const auto folders = for_both([&](Side side) { return scratch.path() / name_of(side); });
  const auto submodules = for_both([&](Side side) { return repository.copy(resolved[side], folders[side]); });
  Report report =
      compare_places(folders, {resolved.before.id, resolved.after.id}, checkout, flags, std::move(settings));
  for (const auto& [path, commit] : submodules.after) {
    const auto was = submodules.before.find(path);
    if (was != submodules.before.end() && was->second != commit) report.unchecked.push_back({path, 0, "submodule"});
  }
  return report;
}

Report check(const Both<std::string>& places, const Flags& flags, Settings settings) {
  if (fs::is_directory(places.before) != fs::is_directory(places.after))
    throw SetupError("check takes two files or two folders, not one of each");
  for (const Side side : kSides) {
    if (fs::is_directory(places[side])) continue;
    if (!probe::is_code(places[side]))
      throw SetupError(places[side] + " is not named as a C or C++ file is (.c, .h, .cpp, .hpp and the like)");
    if (!read_file(places[side])) throw SetupError("cannot read " + places[side] + " as a regular file");
  }
  if (!settings.selection.new_function.empty() && settings.selection.functions.size() != 1)
    throw SetupError("--new-function needs exactly one --function");
  // Whoever names a function in two files wants a verdict on it, even if that is an easy one.
  settings.selection.even_if_unaffected = !settings.selection.functions.empty();
  const auto versions = for_both([&](Side side) { return fs::absolute(places[side]).lexically_normal().string(); });
  return compare_places({places.before, places.after}, versions, {}, flags, std::move(settings));
}

}  // namespace equiv::gate
