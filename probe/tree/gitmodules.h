// Where a project's submodules are. A version may be a plain folder, so this goes by the text of .gitmodules alone.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace equiv::probe {

// The name of each submodule, by its path.
std::map<std::string, std::string> submodule_names(std::string_view gitmodules);

}  // namespace equiv::probe
