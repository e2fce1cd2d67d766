// One version of a project, as a command hands it over.
#pragma once

#include <string>
#include <vector>

#include "core/system/snapshot.h"

namespace equiv::gate {

struct Version {
  std::string name;  // for the report and the evidence
  Snapshot files;
  fs::path place;    // the file or folder, if it lies on disk as it is
  Snapshot ignored;  // the files of the checkout that git ignores, some of which it may include

  bool is_single_file() const { return !place.empty() && !fs::is_directory(place); }
};

inline Version version_at(const fs::path& file_or_folder) {
  const fs::path place = fs::absolute(file_or_folder).lexically_normal();
  return {place, snapshot_of(place), place};
}

// The old and the new one, in that order; or one on its own.
using Versions = std::vector<Version>;

}  // namespace equiv::gate
