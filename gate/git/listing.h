// What one repository holds in one version: its files, which are read only on demand, and where its submodules are.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "core/system/snapshot.h"
#include "gate/git/blobs.h"
#include "gate/git/repository.h"

namespace equiv::gate::git {

// A repository as a part of the project.
struct Source {
  Repository repository;
  std::string prefix;  // of its paths in a snapshot: empty, or a submodule's path and a slash
  std::shared_ptr<Blobs> blobs = std::make_shared<Blobs>(repository);  // which both versions share
};

struct Listing {
  Snapshot files;
  std::map<std::string, std::string> submodules;  // the commit that is recorded for each path, which has no prefix

  // Takes an entry as git states it. One whose path leads out of the repository is a SetupError.
  void add(const Source& source, std::string_view mode, std::string_view id, std::string_view path);
};

// `tree` is the id of a tree or a commit.
Listing list_tree(const Source& source, const std::string& tree);

// What `git commit` would record.
Listing list_index(const Source& source);

// Makes a snapshot whose ids are blob ids readable.
void read_from(const std::shared_ptr<Blobs>& blobs, Snapshot& files);

// Adds the entries of `part`, which go on being read in its way, in place of any of the same paths.
void graft(Snapshot part, Snapshot& whole);

// Removes what lies in the folder `path`, or has that path itself.
void prune(const std::string& path, Snapshot& files);

}  // namespace equiv::gate::git
