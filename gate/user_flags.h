// The compiler flags after `--`. A path in them that leads into the project must lead into each version's own copy,
// or both versions would be compiled against the same headers.
#pragma once

#include "core/model/side.h"
#include "gate/settings.h"

namespace equiv::gate {

// Sorts the flags into the settings' two lists. `checkout` is what the roots are copies of, if anything.
void take_user_flags(const Flags& flags, const fs::path& checkout, const Both<fs::path>& roots, Settings& settings);

}  // namespace equiv::gate
