// Which of a repository's tags are releases, and in what order. A release's tag ends in its version, and a project
// names them all alike:
//
//   v1.2  1.2.1  v1.10   are one series, in that order
//   v1.3-rc1  nightly    end in no version
//   dist-1.2             belongs to another series; the one with most dotted versions is taken
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "gate/git/repository.h"

namespace equiv::gate::scan {

struct Release {
  std::string tag;
  std::string commit;
  std::vector<std::uint64_t> version;
};

// Of the tags that fit the glob, oldest first.
std::vector<Release> releases_of(const git::Repository& repository, const std::string& glob);

// Whether they have the same major and minor version.
bool is_patch(const Both<Release>& releases);

}  // namespace equiv::gate::scan
