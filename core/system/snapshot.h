// The files of one version of a project, wherever they are kept: in a commit, an index or a folder. It is a listing
// and a way to read, so that a run pays only for the files that it looks at.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/system/files.h"

namespace equiv {

struct Snapshot {
  struct Entry {
    enum class Kind { File, Executable, Link };

    // Equal ids mean equal bytes, in any two snapshots. Different ones promise nothing.
    std::string id;
    Kind kind = Kind::File;
    std::string original;  // of a file that is reached through a link, once links are flattened
  };

  std::map<std::string, Entry> entries;  // by normal, relative paths that stay inside the root

  // The bytes of an entry; of a link, its target. Safe to call from several threads. Throws a SetupError if they are
  // not to be had, as when a partial clone cannot reach its remote.
  std::function<std::string(const std::string& path)> read;

  // Says which entries are about to be read, for a source to which a batch is much cheaper. It never fails.
  std::function<void(const std::vector<std::string>& paths)> prefetch = [](const std::vector<std::string>&) {};
};

// All the files under a folder, or one file on its own, under its name. Links to files are followed, and the
// folders that CMake and Meson build in are left out.
Snapshot snapshot_of(const fs::path& place);

// Replaces each link by the files that it leads to. One that leads outside the root, or nowhere, is dropped.
Snapshot flatten_links(Snapshot snapshot);

// Writes a snapshot that has no links into a folder. A file that cannot be read is written empty.
void write_out(const Snapshot& snapshot, const fs::path& folder);

}  // namespace equiv
