// The whole path, from two trees to a report: index both, pair their functions, judge the affected pairs.
#pragma once

#include "core/system/snapshot.h"
#include "gate/report.h"
#include "gate/settings.h"

namespace equiv::gate {

struct Version {
  std::string name;  // for the report and the evidence
  Snapshot files;
  fs::path single_file;  // if it is one file, given on its own
};

// `checkout` is the folder that the versions are of, if they have one. `flags` are the user's, for the compiler.
Report compare(const Both<Version>& versions, const fs::path& checkout, const Flags& flags, Settings settings);

}  // namespace equiv::gate
