// A header may give a macro a default under its own #ifndef, for callers to override. Headers are compared with the
// defaults in force, so a use of such a macro that is replaced by its default, or the reverse, shows only in the text.
#pragma once

#include "probe/api/differences.h"
#include "probe/api/reading.h"

namespace equiv::probe::api {

// `changed` has the paths of all changed files.
std::vector<Difference> compare_uses_of_options(const Reading& reading, const Both<const Tree*>& trees,
                                                const std::set<std::string>& changed);

}  // namespace equiv::probe::api
