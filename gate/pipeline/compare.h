// The whole path, from two trees to a report: index both, pair their functions, judge the affected pairs.
#pragma once

#include "gate/intent/last_diff.h"
#include "gate/pipeline/settings.h"
#include "gate/results/report.h"
#include "gate/settings/version.h"

namespace equiv::gate {

// `checkout` is the folder that the versions are of, if they have one. `flags` are the user's, for the compiler.
// `findings`, if it is given, gets what `equiv accept` needs.
Report compare(const Both<Version>& versions, const fs::path& checkout, const Flags& flags, Settings settings,
               std::vector<intent::DiffEntry>* findings = nullptr);

}  // namespace equiv::gate
