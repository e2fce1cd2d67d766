// What `equiv diff` and `equiv check` do, from their arguments to a report. Each throws a SetupError for what it cannot
// work with.
#pragma once

#include <string>
#include <vector>

#include "gate/pipeline/settings.h"
#include "gate/results/report.h"

namespace equiv::gate {

// Works on the repository that holds the current folder. `flags` are the user's, for the compiler.
Report diff(const std::vector<std::string>& revisions, bool staged, const Flags& flags, Settings settings);

// Passes a folder, or a C or C++ file that can be read.
void require_code(const fs::path& place);

// Two files, of which either may be LLVM IR, or two folders.
Report check(const Both<std::string>& places, const Flags& flags, Settings settings);

}  // namespace equiv::gate
