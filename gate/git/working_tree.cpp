#include "gate/git/working_tree.h"

#include <sys/stat.h>

#include <set>
#include <span>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/digest.h"
#include "probe/build/names.h"

namespace equiv::gate::git {
namespace {

using Entry = Snapshot::Entry;

// A larger file is seldom a source, so it is not copied on the chance that it will be read.
constexpr std::uintmax_t kLargestCopy = 1 << 20;

struct DiskFile {
  std::string path;  // in the snapshot
  fs::path place;
  Entry::Kind kind;
};

// Changes whenever the file does, even if its time of modification is put back.
std::string stamp_of(const fs::path& place) {
  struct stat status{};
  lstat(place.c_str(), &status);
  return Digest()
      .add(place.string())
      .add(fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec))
      .hex();
}

// For files that stay on disk: reading one that has changed since is an error.
Snapshot watched(const std::vector<DiskFile>& files) {
  Snapshot snapshot;
  std::map<std::string, std::pair<DiskFile, std::string>> stamped;
  for (const DiskFile& file : files) {
    const std::string stamp = stamp_of(file.place);
    snapshot.entries[file.path] = {stamp, file.kind};
    stamped[file.path] = {file, stamp};
  }
  snapshot.read = [stamped = std::move(stamped)](const std::string& path) {
    const auto& [file, stamp] = stamped.at(path);
    std::error_code gone;
    std::optional<std::string> bytes =
        file.kind == Entry::Kind::Link ? fs::read_symlink(file.place, gone).string() : read_file(file.place);
    if (stamp_of(file.place) != stamp) throw SetupError(path + " changed while equiv was running");
    if (!bytes) throw SetupError("cannot read " + file.place.string());
    return std::move(*bytes);
  };
  return snapshot;
}

// Those that git cannot read, as when a build has just removed them, are added to `uncopied`.
Snapshot copied(const Repository& repository, std::span<const DiskFile> files, std::vector<DiskFile>& uncopied) {
  Snapshot snapshot;
  if (files.empty()) return snapshot;
  const auto folder = std::make_shared<ScratchFolder>();
  const Repository store = repository.with_objects_in(folder->path());
  std::vector<std::string> paths;
  for (const DiskFile& file : files) paths.push_back(file.place.lexically_relative(repository.checkout()));
  while (!files.empty()) {
    const std::vector<std::string> ids = store.ask(&Backend::store, std::span(paths).last(files.size()));
    for (std::size_t i = 0; i < ids.size(); ++i) snapshot.entries[files[i].path] = {ids[i], files[i].kind};
    if (ids.size() == files.size()) break;
    uncopied.push_back(files[ids.size()]);
    files = files.subspan(ids.size() + 1);
  }
  read_from(std::make_shared<Blobs>(store), snapshot);
  snapshot.read = [folder, read = std::move(snapshot.read)](const std::string& path) { return read(path); };
  return snapshot;
}

// A folder with more is a download or an installation, and not a place for settings.
constexpr std::size_t kMostInIgnoredFolder = 2000;

void add_ignored(const fs::path& checkout, const fs::path& path, std::size_t limit, std::vector<DiskFile>& files) {
  const fs::path place = checkout / path;
  std::error_code absent;
  const fs::file_status status = fs::symlink_status(place, absent);
  if (fs::is_regular_file(status) &&
      !is_listed(path.extension().native(), ".a .d .dep .gch .la .lo .o .pch .Plo .Po .so"))
    files.push_back({path, place, Entry::Kind::File});
  if (!fs::is_directory(status) || probe::is_build_folder(path.filename()) ||
      path.filename().native().starts_with('.') || fs::exists(place / "CMakeCache.txt", absent) ||
      fs::exists(place / "build.ninja", absent))
    return;
  for (const fs::directory_entry& entry : fs::directory_iterator(place, absent)) {
    if (files.size() < limit) add_ignored(checkout, path / entry.path().filename(), limit, files);
  }
}

}  // namespace

Snapshot ignored_files(const Repository& repository) {
  if (repository.checkout().empty()) return {};
  std::vector<DiskFile> files;
  for (const llvm::StringRef path : repository.ask(&Backend::ignored))
    add_ignored(repository.checkout(), path.rtrim('/').str(), files.size() + kMostInIgnoredFolder, files);
  return watched(files);
}

Listing list_working_tree(const Source& source) {
  const Repository& repository = source.repository;
  const WorktreeStatus state = repository.ask(&Backend::status);
  Listing listing = list_entries(source, state.index);
  std::set<std::string> doubtful(state.doubtful.begin(), state.doubtful.end());
  for (const std::string& path : state.skipped) {
    doubtful.erase(path);
    if (std::error_code absent; fs::exists(fs::symlink_status(repository.checkout() / path, absent)))
      doubtful.insert(path);
  }

  std::vector<DiskFile> small;
  std::vector<DiskFile> others;
  for (const std::string& path : doubtful) {
    DiskFile file{source.prefix + path, repository.checkout() / path, Entry::Kind::File};
    listing.files.entries.erase(file.path);
    std::error_code absent;
    const fs::file_status status = fs::symlink_status(file.place, absent);
    if (!fs::is_symlink(status) && !fs::is_regular_file(status)) continue;
    listing.submodules.erase(path);
    if ((status.permissions() & fs::perms::owner_exec) != fs::perms::none) file.kind = Entry::Kind::Executable;
    if (fs::is_symlink(status)) file.kind = Entry::Kind::Link;
    const bool is_small = fs::is_regular_file(status) && fs::file_size(file.place, absent) <= kLargestCopy;
    (is_small ? small : others).push_back(std::move(file));
  }
  graft(copied(repository, small, others), listing.files);
  // Where a link has replaced a folder, git finds the folder's files through it.
  for (const DiskFile& file : others) prune(file.path, listing.files);
  graft(watched(others), listing.files);
  return listing;
}

}  // namespace equiv::gate::git
