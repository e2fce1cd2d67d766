#include "gate/commands.h"

#include <algorithm>

#include "gate/compare.h"
#include "gate/git/repository.h"
#include "probe/tree.h"

namespace equiv::gate {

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
  Report report = compare(for_both([&](Side side) { return Version{resolved[side].id, snapshot_of(folders[side])}; }),
                          checkout, flags, std::move(settings));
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
  const auto versions = for_both([&](Side side) {
    const fs::path place = fs::absolute(places[side]).lexically_normal();
    return Version{place, snapshot_of(place), place};
  });
  return compare(versions, {}, flags, std::move(settings));
}

}  // namespace equiv::gate
