// `equiv probe`, from a path to its eligibility report: the one place that decides how the code there is read.
#pragma once

#include "gate/survey/eligibility.h"

namespace equiv::gate {

// A folder or a file. `flags` are the user's, for the compiler. Throws a SetupError if there is no code there.
Eligibility eligibility_of_place(const fs::path& place, const Flags& flags, Settings settings);

}  // namespace equiv::gate
