#include "probe/tree/includes.h"

#include <algorithm>
#include <tuple>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

// A file of the tree with such a name is a stand-in for other platforms, not the header that is meant.
bool is_standard_header(const fs::path& name) {
  static const std::vector<std::string_view> kNames = split(
      "alloca assert complex ctype dirent dlfcn endian err errno fcntl fenv float getopt inttypes limits locale malloc "
      "math memory netdb poll pthread regex sched search semaphore setjmp signal stdalign stdarg stdatomic stdbool "
      "stddef stdint stdio stdlib string strings syslog termios threads time uchar unistd wchar wctype",
      ' ');
  if (!name.has_extension()) return !name.has_parent_path();
  if (name.has_parent_path()) return *name.begin() == "sys" || *name.begin() == "arpa" || *name.begin() == "netinet";
  return std::ranges::count(kNames, name.stem().string()) > 0;
}

std::ptrdiff_t shared_depth(const fs::path& a, const fs::path& b) {
  return std::distance(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first);
}

std::vector<fs::path> folders_in(const Flags& flags) {
  std::vector<fs::path> folders;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    for (const std::string_view option : {"-I", "-iquote", "-isystem", "-idirafter"}) {
      if (!flags[i].starts_with(option)) continue;
      const bool is_joined = flags[i].size() > option.size() || i + 1 == flags.size();
      folders.emplace_back(is_joined ? flags[i].substr(option.size()) : flags[i + 1]);
    }
  }
  return folders;
}

}  // namespace

IncludeFinder::IncludeFinder(const Tree& tree) : tree_(tree) {
  for (const std::string& path : tree.files()) by_file_name_.emplace(path.substr(path.rfind('/') + 1), path);
}

Includes IncludeFinder::find(const std::string& path, const Flags& flags) const {
  const std::vector<fs::path> given_folders = folders_in(flags);

  Includes found{.files = {path}};
  std::set<std::pair<std::string, bool>> added;
  for (std::vector<std::string> pending{path}; !pending.empty();) {
    const std::string includer = std::move(pending.back());
    pending.pop_back();
    for (const auto& [name, is_quoted] :
         inclusions_.get(includer, [&] { return inclusions_in(tree_.text(includer)); })) {
      if (name.empty()) continue;
      std::optional<std::string> header = is_quoted ? file_in(fs::path(includer).parent_path(), name) : std::nullopt;
      for (const fs::path& folder : given_folders) header = header ? header : file_in(folder, name);
      if (!header && (is_quoted || !is_standard_header(name))) {
        if (const auto folder = best_folder(includer, name)) {
          if (added.emplace(*folder, is_quoted).second) append(found.flags, {is_quoted ? "-iquote" : "-I", *folder});
          header = file_in(*folder, name);
        }
      }
      if (header && found.files.insert(*header).second) pending.push_back(*header);
    }
  }
  return found;
}

std::optional<std::string> IncludeFinder::file_in(const fs::path& folder, const std::string& name) const {
  const std::string path = (folder / name).lexically_normal();
  return tree_.has_file(path) ? std::optional(path) : std::nullopt;
}

std::optional<std::string> IncludeFinder::best_folder(const std::string& includer, const std::string& name) const {
  if (tree_.is_single_file()) {
    for (const char* folder : {".", "include", "../include"}) {
      if (file_in(folder, name)) return folder;
    }
    return std::nullopt;
  }
  // The library's own headers first, then the nearest, then those in a folder called include.
  using Rank = std::tuple<int, std::ptrdiff_t, bool>;
  std::multimap<Rank, std::string> ranked;
  for (auto [entry, end] = by_file_name_.equal_range(fs::path(name).filename()); entry != end; ++entry) {
    const std::string& path = entry->second;
    const Owner owner = tree_.owner_of(path);
    if ((path != name && !path.ends_with('/' + name)) || path == includer || owner == Owner::Test) continue;
    ranked.emplace(
        Rank{distance_from_library(owner), -shared_depth(includer, path), !path.ends_with("include/" + name)}, path);
  }
  if (ranked.empty()) return std::nullopt;
  const auto& [rank, path] = *ranked.begin();
  for (auto [rival, end] = ranked.equal_range(rank); rival != end; ++rival) {
    if (tree_.digest(rival->second) != tree_.digest(path)) return std::nullopt;
  }
  return path == name ? "." : path.substr(0, path.size() - name.size() - 1);
}

}  // namespace equiv::probe
