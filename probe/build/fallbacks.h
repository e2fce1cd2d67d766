// A project's default options may ask for a package or a submodule that is not there, and that most of its code does
// without. This finds the option behind such a failure, so that configuring can be tried again with it off.
#pragma once

#include "probe/build/workspace.h"

namespace equiv::probe {

// For the name of each option, the argument that switches it off.
using Switches = std::map<std::string, std::string>;

// The two groups of each match of a regular expression.
std::vector<std::pair<std::string, std::string>> matches_in(std::string_view text, std::string_view pattern);

// Whether "on" means less for an option of this name, as for DISABLE_TLS.
bool is_negative_option(std::string_view name);

// Nothing unless the error is about something that is missing. An option that `arguments` set is left as it is. The
// places in the error are relative to `folder`.
std::optional<std::string> fallback_for(std::string_view error, const Switches& switches, const Flags& arguments,
                                        const Workspace& workspace, const fs::path& folder);

}  // namespace equiv::probe
