// A version that is tried in the place of a witness's new one. It may have other files and other flags than either
// recorded version, so it is read as `equiv diff` would read it, build and all.
#pragma once

#include <string>

#include "gate/changes/analysis.h"
#include "gate/pipeline/settings.h"

namespace equiv::gate {

struct NamedVersion {
  Version version;
  fs::path checkout;  // that it is a version of, if any
};

// A revision of the repository that holds the current folder, "." for its working tree, or else a file or a folder.
// Throws a SetupError if it is none of these.
NamedVersion find_version(const std::string& name);

// As both of its versions. The settings' selection says what to compile, and the user's `flags` are added to the
// settings' own. `configuration` is as Analysis names it. Throws a SetupError.
Analysis analyse_version(NamedVersion named, const std::string& configuration, const Flags& flags, Settings& settings,
                         const Cache& cache);

}  // namespace equiv::gate
