// Two revisions as snapshots of the whole project, with the files of its submodules in their places.
//
// A submodule that only one version could show would seem added or removed, so it is in both snapshots or in neither.
#pragma once

#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/system/snapshot.h"
#include "gate/git/repository.h"
#include "gate/git/revisions.h"

namespace equiv::gate::git {

// One that changed, but is left out because its files are not to be had.
struct UnreadSubmodule {
  std::string path;
  std::string advice;
};

struct Versions {
  Both<Snapshot> files;  // which stay readable when all else here is gone
  std::vector<UnreadSubmodule> unread;
};

// Lists the files, and reads no blob but that of .gitmodules.
Versions versions_of(const Repository& repository, const Both<Revision>& revisions);

}  // namespace equiv::gate::git
