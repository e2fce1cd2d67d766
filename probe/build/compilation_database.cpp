// A compile_commands.json was made for one state of one checkout, perhaps on another machine. Its paths are moved into
// the version's own tree, and only what its build generated is taken from the checkout.
#include <algorithm>

#include <fmt/format.h>

#include "core/model/text.h"
#include "probe/build/assemble.h"
#include "probe/build/database.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/names.h"
#include "probe/build/systems.h"

namespace equiv::probe {
namespace {

constexpr std::string_view kFileName = "compile_commands.json";

std::set<fs::path> folders_in(const fs::path& folder) {
  std::set<fs::path> names;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.is_directory(unreadable)) names.insert(entry.path().filename());
  }
  return names;
}

std::optional<fs::path> find_in_checkout(const fs::path& checkout) {
  if (is_file(checkout / kFileName)) return kFileName;
  std::set<fs::path> level = folders_in(checkout);
  std::erase_if(level, std::not_fn(is_build_folder));
  for (int depth = 1; depth <= 3; ++depth) {
    std::set<fs::path> below;
    for (const fs::path& folder : level) {
      if (is_file(checkout / folder / kFileName)) return folder / kFileName;
      for (const fs::path& name : folders_in(checkout / folder)) {
        if (depth == 1 || folder == "out/build") below.insert(folder / name);
      }
    }
    level = std::move(below);
  }
  return std::nullopt;
}

class DatabaseReader {
 public:
  DatabaseReader(const Snapshot& files, const fs::path& checkout)
      : files_(files), checkout_(checkout.empty() ? checkout : resolve(fs::absolute(checkout), "")) {}

  Build read(const fs::path& database) && {
    const std::optional<std::string> text = database.is_absolute() ? read_file(database) : read_in_tree(database);
    if (!text) throw MalformedDatabase("there is no such file");
    const fs::path home = checkout_.empty() ? "/checkout" : checkout_;
    const std::vector<DatabaseEntry> entries = parse_database(*text, (home / database).parent_path());
    if (entries.empty()) throw MalformedDatabase("it lists no command");
    find_places(entries, home);
    for (const DatabaseEntry& entry : entries) add_call(entry);
    collect_generated();
    return assemble(std::move(account_), files_);
  }

 private:
  std::optional<std::string> read_in_tree(const fs::path& path) const {
    if (files_.entries.contains(path)) return files_.read(path);
    const std::optional<fs::path> file = on_disk(path);
    return file ? read_file(*file) : std::nullopt;
  }

  std::optional<fs::path> on_disk(const std::string& path) const {
    if (path.starts_with(kGeneratedFolder)) return outer_build_.string() + path.substr(kGeneratedFolder.size());
    return checkout_.empty() ? std::nullopt : std::optional(resolve(checkout_, path));
  }

  // The old root is the folder under which most of the entries name a file of this version.
  void find_places(const std::vector<DatabaseEntry>& entries, const fs::path& home) {
    std::map<std::string, int> votes;
    for (const DatabaseEntry& entry : entries) {
      const std::string& file = entry.file.native();
      for (std::size_t slash = 0; slash != std::string::npos; slash = file.find('/', slash + 1)) {
        if (files_.entries.contains(file.substr(slash + 1))) ++votes[slash == 0 ? "/" : file.substr(0, slash)];
      }
    }
    if (votes.empty()) throw ObstacleError(Reason::BuildUnreadable, "it names none of the project's sources");
    const auto most = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    const fs::path root = votes.contains(home) ? home : fs::path(most->first);
    PathMapper& places = account_.places;
    places.add(root, ".");
    places.add(home, ".");
    std::error_code absent;
    if (const fs::path real = fs::canonical(checkout_, absent); !absent) places.add(real, ".");

    std::set<fs::path> directories;
    for (const DatabaseEntry& entry : entries) directories.insert(entry.command.directory);
    for (const fs::path& directory : directories) {
      const std::optional<std::string> path = places.in_tree(directory);
      if (path && *path != "." && !checkout_.empty() && is_configured(checkout_ / *path)) {
        inner_builds_.insert(*path + '/');
      } else if (!path && outer_build_.empty() && is_configured(directory)) {
        outer_build_ = directory;
        places.add(directory, kGeneratedFolder);
      }
    }
  }

  static bool is_configured(const fs::path& folder) {
    return is_file(folder / "CMakeCache.txt") || is_file(folder / "build.ninja") || is_file(folder / "config.status");
  }

  void add_call(const DatabaseEntry& entry) {
    CompilerCall call = parse_call(entry.command, [&](const fs::path& file) {
      const std::optional<std::string> path = account_.places.in_tree(file);
      return path ? read_in_tree(*path) : read_file(file);
    });
    // The entry's file is the one that is meant, however the command spells it.
    const auto named = std::ranges::find(call.sources, entry.file.filename(),
                                         [](const auto& source) { return source.path.filename(); });
    const std::optional<Language> language =
        named != call.sources.end() ? named->language : source_language(entry.file);
    if (!language) return;
    call.sources = {{entry.file, *language}};
    account_.products.insert(call.output.filename());
    if (sounds_auxiliary(account_.places.in_tree(call.output).value_or(""))) call.role = Role::Auxiliary;
    account_.calls.push_back(std::move(call));
  }

  // Not every file that this version lacks is generated: the checkout may be a later version, with more headers.
  bool lies_in_build(const std::string& path) const {
    return path.starts_with(kGeneratedFolder) || is_build_folder(*fs::path(path).begin()) ||
           std::ranges::any_of(inner_builds_,
                               [&](const std::string& build) { return (path + '/').starts_with(build); });
  }

  void collect_generated() {
    std::set<std::pair<std::string, Flags>> seen;
    std::set<fs::path> wanted;
    for (const CompilerCall& call : account_.calls) {
      wanted.insert(call.sources.front().path);
      if (!seen.emplace(call.directory, call.flags).second) continue;
      for (const Flags& option : group_options(sort_flags(call.flags, call.sources.front().language).kept)) {
        if (option.size() == 2) wanted.insert(resolve(call.directory, option.back()));
      }
    }
    for (const auto& [path, entry] : files_.entries) {
      const fs::path file = path;
      if (is_compiler_input(file)) namesakes_.emplace(file.filename(), path);
      // A build in the source folder leaves config.h beside config.h.in.
      if (is_listed(file.extension().native(), ".in .cmake .cmakein") && is_compiler_input(file.stem()))
        collect_file(file.parent_path() / file.stem());
    }
    for (const fs::path& place : wanted) {
      const std::optional<std::string> path = account_.places.in_tree(place);
      if (path && lies_in_build(*path)) collect_place(*path);
    }
  }

  void collect_place(const std::string& path) {
    const std::optional<fs::path> place = on_disk(path);
    if (!place) return;
    collect_file(path);
    std::error_code unreadable;
    for (fs::recursive_directory_iterator entry(*place, unreadable); entry != fs::end(entry);
         entry.increment(unreadable)) {
      if (is_listed(entry->path().filename().native(), "CMakeFiles meson-private")) entry.disable_recursion_pending();
      if (is_compiler_input(*entry) && !source_language(*entry))
        collect_file(path / entry->path().lexically_relative(*place));
    }
  }

  void collect_file(const std::string& path) {
    if (files_.entries.contains(path) || account_.generated.contains(path)) return;
    const std::optional<std::string> text = read_in_tree(path);
    if (!text) return;
    account_.generated[path] = account_.places.scrub_file(path, *text);
    // A copy of one of the checkout's headers stands for this version's own.
    const auto [first, last] = namesakes_.equal_range(fs::path(path).filename());
    for (auto namesake = first; namesake != last; ++namesake) {
      if (read_file(checkout_ / namesake->second) == text)
        account_.generated[path] = forwarding_header(path, namesake->second);
    }
  }

  const Snapshot& files_;
  fs::path checkout_;
  BuildAccount account_{.system = BuildSystem::CompileCommands};
  std::set<std::string> inner_builds_;  // build folders in the checkout, with a last slash
  fs::path outer_build_;
  std::multimap<std::string, std::string> namesakes_;  // this version's code, by file name
};

}  // namespace

std::optional<fs::path> find_compile_commands(const Snapshot& files, const BuildRequest& request) {
  if (!request.compile_commands.empty()) return request.compile_commands.lexically_normal();
  if (files.entries.contains(std::string(kFileName))) return kFileName;
  for (const auto& [path, entry] : files.entries) {
    if (!path.ends_with(kFileName)) continue;
    fs::path file = path;
    if (file.filename() == kFileName && is_build_folder(*file.begin()) && std::ranges::count(path, '/') <= 2)
      return file;
  }
  return request.checkout.empty() ? std::nullopt : find_in_checkout(request.checkout);
}

Build read_compile_commands(const Snapshot& files, const ToolRequest& request) {
  const fs::path database = find_compile_commands(files, request).value_or(kFileName);
  try {
    return DatabaseReader(files, request.checkout).read(database);
  } catch (const MalformedDatabase& error) {
    throw SetupError(printable(fmt::format("{}: {}; make it again, or remove it", database.string(), error.what())));
  } catch (const ObstacleError& error) {
    const std::string message = printable(fmt::format("{}: {}", database.string(), error.what()));
    if (!request.compile_commands.empty()) throw SetupError(message);
    throw ObstacleError(Reason::BuildUnreadable, message);
  }
}

}  // namespace equiv::probe
