#include "gate/git/listing.h"

#include <algorithm>

#include <fmt/format.h>

#include "gate/io/files.h"

namespace equiv::gate::git {

Listing list_entries(const Source& source, const std::vector<TreeEntry>& entries) {
  using Kind = Snapshot::Entry::Kind;
  Listing listing;
  for (const auto& [mode, id, path, is_conflicted] : entries) {
    if (is_conflicted) throw SetupError("the index has unresolved conflicts in " + path);
    if (!stays_inside(path))
      throw SetupError(fmt::format("the repository holds a path that leads out of it: {}{}", source.prefix, path));
    if (mode == 0160000) {
      listing.submodules.emplace(path, id);
      continue;
    }
    const Kind kind = mode == 0120000 ? Kind::Link : mode == 0100755 ? Kind::Executable : Kind::File;
    listing.files.entries.emplace_hint(listing.files.entries.end(), source.prefix + path, Snapshot::Entry{id, kind});
  }
  read_from(source.blobs, listing.files);
  return listing;
}

Listing list_tree(const Source& source, const std::string& tree) {
  const Repository& repository = source.repository;
  std::vector<TreeEntry> entries;
  try {
    entries = repository.ask(&Backend::tree, tree);
  } catch (const SetupError& error) {
    const std::vector<std::string> remotes = repository.promisors();
    if (remotes.empty()) throw;
    throw SetupError(fmt::format("{}; run: {}", error.what(),
                                 repository.fetch_command({"--refetch", "--filter=blob:none", remotes.front(), tree})));
  }
  return list_entries(source, entries);
}

void read_from(const std::shared_ptr<Blobs>& blobs, Snapshot& files) {
  const auto entries = std::make_shared<const decltype(files.entries)>(files.entries);
  files.read = [blobs, entries](const std::string& path) {
    const auto entry = entries->find(path);
    if (entry == entries->end()) throw SetupError("this version has no file " + path);
    return blobs->read(entry->second.id, path);
  };
  files.prefetch = [blobs, entries](const std::vector<std::string>& paths) {
    std::vector<std::string> ids;
    for (const std::string& path : paths) {
      if (const auto entry = entries->find(path); entry != entries->end()) ids.push_back(entry->second.id);
    }
    blobs->prefetch(std::move(ids));
  };
}

void graft(Snapshot part, Snapshot& whole) {
  if (part.entries.empty()) return;
  for (const auto& [path, entry] : part.entries) whole.entries.insert_or_assign(path, entry);
  const auto added = std::make_shared<const Snapshot>(std::move(part));
  whole.read = [added, others = std::move(whole.read)](const std::string& path) {
    return added->entries.contains(path) ? added->read(path) : others(path);
  };
  whole.prefetch = [added, others = std::move(whole.prefetch)](std::vector<std::string> paths) {
    const auto own = std::ranges::partition(paths, [&](const auto& path) { return !added->entries.contains(path); });
    added->prefetch({own.begin(), own.end()});
    paths.erase(own.begin(), own.end());
    others(paths);
  };
}

void prune(const std::string& path, Snapshot& files) {
  files.entries.erase(path);
  files.entries.erase(files.entries.lower_bound(path + '/'), files.entries.lower_bound(path + char{'/' + 1}));
}

}  // namespace equiv::gate::git
