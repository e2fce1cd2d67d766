#include "gate/git/listing.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv::gate::git {

void Listing::add(const Source& source, std::string_view mode, std::string_view id, std::string_view path) {
  using Kind = Snapshot::Entry::Kind;
  if (!stays_inside(path))
    throw SetupError(fmt::format("the repository holds a path that leads out of it: {}{}", source.prefix, path));
  if (mode == "160000") {
    submodules.emplace(path, id);
    return;
  }
  const Kind kind = mode == "120000" ? Kind::Link : mode == "100755" ? Kind::Executable : Kind::File;
  files.entries.emplace_hint(files.entries.end(), source.prefix + std::string(path),
                             Snapshot::Entry{std::string(id), kind});
}

Listing list_tree(const Source& source, const std::string& tree) {
  const Repository& repository = source.repository;
  std::string records;
  try {
    // A treeless clone fetches a tree with all the trees below it.
    records = repository.output({.arguments = {"ls-tree", "-r", "-z", "--full-tree", tree}, .may_fetch = true},
                                "cannot list the files of " + tree);
  } catch (const SetupError& error) {
    const std::vector<std::string> remotes = repository.promisors();
    if (remotes.empty()) throw;
    throw SetupError(fmt::format("{}; run: {}", error.what(),
                                 repository.fetch_command({"--refetch", "--filter=blob:none", remotes.front(), tree})));
  }
  Listing listing;
  for (const std::string_view record : split(records, '\0')) {  // MODE TYPE ID\tPATH
    const std::size_t tab = record.find('\t');
    const std::vector<std::string_view> fields = split(record.substr(0, tab), ' ');
    listing.add(source, fields.at(0), fields.at(2), record.substr(tab + 1));
  }
  read_from(source.blobs, listing.files);
  return listing;
}

Listing list_index(const Source& source) {
  // Unlike ls-files, a comparison with nothing tells an empty file from one that is only intended to be added.
  const std::string output =
      source.repository.output({.arguments = {"diff-index", "--cached", "--raw", "-z", "--ita-invisible-in-index",
                                              "--ignore-submodules=none", source.repository.empty_tree(), "--"},
                                .may_fetch = true},
                               "cannot read the index");
  const std::vector<std::string_view> records = split(output, '\0');
  Listing listing;
  for (std::size_t i = 0; i + 1 < records.size(); i += 2) {  // :0 MODE 0 ID STATUS, and then PATH
    const std::vector<std::string_view> fields = split(records[i], ' ');
    if (fields.at(4) == "U") throw SetupError(fmt::format("the index has unresolved conflicts in {}", records[i + 1]));
    listing.add(source, fields.at(1), fields.at(3), records[i + 1]);
  }
  read_from(source.blobs, listing.files);
  return listing;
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
