// What one repository holds in one version: its files, which are read only on demand, and where its submodules are.
#pragma once

#include <map>
#include <memory>
#include <string>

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
};

// An entry whose path leads out of the repository, or that is in conflict, is a SetupError.
Listing list_entries(const Source& source, const std::vector<TreeEntry>& entries);

// `tree` is the id of a tree or a commit.
Listing list_tree(const Source& source, const std::string& tree);

// Makes a snapshot whose ids are blob ids readable.
void read_from(const std::shared_ptr<Blobs>& blobs, Snapshot& files);

// Adds the entries of `part`, which go on being read in its way, in place of any of the same paths.
void graft(Snapshot part, Snapshot& whole);

// Removes what lies in the folder `path`, or has that path itself.
void prune(const std::string& path, Snapshot& files);

}  // namespace equiv::gate::git
