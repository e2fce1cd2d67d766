#include "core/system/snapshot.h"

#include <memory>

#include "core/model/obstacle.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"

namespace equiv {
namespace {

using Entry = Snapshot::Entry;
using Entries = std::map<std::string, Entry>;

// Links to links are followed this far, which also ends any cycle.
constexpr int kDeepestLinks = 3;

// A larger file is seldom code, and is known by its place and time instead.
constexpr std::uintmax_t kLargestDigested = 1 << 20;

bool is_build_folder(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / "meson-private", unreadable) ||
         (fs::exists(folder / "CMakeCache.txt", unreadable) && !fs::exists(folder / "CMakeLists.txt", unreadable));
}

// Gives what lies at `target` the further name `link`. Returns whether anything does.
bool add_aliases(const std::string& link, const std::string& target, Entries& entries) {
  Entries aliases;
  for (auto entry = entries.lower_bound(target); entry != entries.end() && entry->first.starts_with(target); ++entry) {
    const std::string rest = entry->first.substr(target.size());
    if (!target.empty() && !rest.empty() && !rest.starts_with('/')) continue;
    Entry alias = entry->second;
    if (alias.original.empty()) alias.original = entry->first;
    aliases.emplace(link + (target.empty() ? "/" : "") + rest, std::move(alias));
  }
  const bool is_found = !aliases.empty();
  entries.merge(aliases);
  return is_found;
}

std::string target_of(const std::string& link, const Snapshot& snapshot) {
  std::string target = (fs::path(link).parent_path() / snapshot.read(link) / "").lexically_normal().parent_path();
  return target == "." ? "" : target;
}

}  // namespace

Snapshot snapshot_of(const fs::path& place) {
  const bool is_folder = fs::is_directory(place);
  const fs::path root = fs::canonical(is_folder ? place : fs::absolute(place).parent_path());
  Snapshot snapshot;
  const auto add = [&](const fs::directory_entry& file) {
    std::error_code unreadable;
    Entry entry{.id = Digest().add(file.path().string()).add(toolchain::stamp_of(file)).hex()};
    if (file.is_regular_file(unreadable)) {
      if (const auto bytes = file.file_size(unreadable) <= kLargestDigested ? read_file(file) : std::nullopt)
        entry.id = digest_of(*bytes);
      if ((file.status().permissions() & fs::perms::owner_exec) != fs::perms::none)
        entry.kind = Entry::Kind::Executable;
    } else if (file.is_symlink(unreadable)) {
      entry.kind = Entry::Kind::Link;
    } else {
      return;
    }
    snapshot.entries.emplace(file.path().lexically_relative(root), std::move(entry));
  };
  if (is_folder) {
    for (auto entry = fs::recursive_directory_iterator(root); entry != fs::end(entry); ++entry) {
      if (entry->path().filename() == ".git" || (entry->is_directory() && is_build_folder(*entry))) {
        entry.disable_recursion_pending();
      } else {
        add(*entry);
      }
    }
  } else {
    add(fs::directory_entry(root / place.filename()));
  }
  snapshot.read = [root](const std::string& path) -> std::string {
    if (std::optional<std::string> bytes = read_file(root / path)) return std::move(*bytes);
    if (!fs::is_symlink(root / path)) throw_system_error("cannot read " + (root / path).string());
    return fs::read_symlink(root / path);
  };
  return snapshot;
}

Snapshot flatten_links(Snapshot snapshot) {
  std::map<std::string, std::string> links;
  for (const auto& [path, entry] : snapshot.entries) {
    if (entry.kind == Entry::Kind::Link) links.emplace(path, target_of(path, snapshot));
  }
  if (links.empty()) return snapshot;
  for (const auto& [link, target] : links) snapshot.entries.erase(link);
  for (int depth = 0; depth < kDeepestLinks; ++depth)
    std::erase_if(links, [&](const auto& link) { return add_aliases(link.first, link.second, snapshot.entries); });

  const auto entries = std::make_shared<const Entries>(snapshot.entries);
  const auto original_of = [entries](const std::string& path) {
    const std::string& original = entries->at(path).original;
    return original.empty() ? path : original;
  };
  snapshot.read = [original_of, read = snapshot.read](const std::string& path) { return read(original_of(path)); };
  snapshot.prefetch = [original_of, prefetch = snapshot.prefetch](std::vector<std::string> paths) {
    for (std::string& path : paths) path = original_of(path);
    prefetch(paths);
  };
  return snapshot;
}

void write_out(const Snapshot& snapshot, const fs::path& folder) {
  std::vector<std::string> paths;
  for (const auto& [path, entry] : snapshot.entries) paths.push_back(path);
  snapshot.prefetch(paths);
  fs::create_directories(folder);
  for (const auto& [path, entry] : snapshot.entries) {
    std::string bytes;
    try {
      bytes = snapshot.read(path);
    } catch (const SetupError&) {
      bytes.clear();
    }
    write_file(folder / path, bytes);
    if (entry.kind == Entry::Kind::Executable) fs::permissions(folder / path, fs::perms::owner_all);
  }
}

}  // namespace equiv
