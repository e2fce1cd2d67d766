// A source that the build does not compile here still ships: under an option, in a second target or on another
// platform. Its flags are unknown, so it gets no verdict, but an edit to a header can change it all the same.
//
// What it calls in other sources counts as an entry point (entry_points.h).
#pragma once

#include <string>
#include <vector>

#include "gate/changes/edited_names.h"

namespace equiv::gate {

// Those whose code the change alters in a way that no verdict in the report covers.
std::vector<std::string> changed_unbuilt_sources(const Analysis& analysis, const EditedNames& names,
                                                 const Report& report);

}  // namespace equiv::gate
