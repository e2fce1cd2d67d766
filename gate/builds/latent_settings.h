// A latent setting is a macro or a flag whose effect depends on how the project is configured: it stands in a branch,
// takes a variable's value, or belongs to one build type or one goal. The builds that are read cannot vouch for it, and
// an edit can change what it does without touching its words:
//
//   add_library(p a.c)                      moves above a conditional add_compile_options()
//   set(CMAKE_C_FLAGS_RELEASE -O3)          overwrites what was there
//
// So it must keep its spelling, its scope, and its place among the statements that bear on it.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "core/model/side.h"
#include "gate/builds/build_files.h"

namespace equiv::gate {

// The macros and flags in a word that bear on the library's code, and of which no build shows a change.
using SettingsIn = std::function<std::set<std::string>(std::string_view word)>;

// The line of one that the versions of a build file do not have alike.
std::optional<std::uint32_t> line_of_changed_latent_setting(const fs::path& build_file,
                                                            const Both<std::string_view>& texts,
                                                            const SettingsIn& settings_in);

}  // namespace equiv::gate
