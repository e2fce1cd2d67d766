// CMakePresets.json says with which options a project is really configured. It is read here, and not by CMake, since
// one has to be chosen, and since the installed CMake may be older than the file's format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/flags.h"
#include "core/system/snapshot.h"

namespace equiv::probe {

inline constexpr std::string_view kPresetsFile = "CMakePresets.json";

// A configure preset that is not hidden, with all that it inherits.
struct Preset {
  std::string name;
  // Cache variables as written, less those that cannot bear on a library's code. A toolchain file and the flags that
  // its environment sets are among them.
  std::map<std::string, std::string> variables;
  bool is_available = true;  // on Linux
  bool is_cross = false;     // it compiles for another machine
};

using Presets = std::vector<Preset>;

// Nothing if the file is malformed.
std::optional<Presets> presets_of(const Snapshot& files, const fs::path& home = {});

// Those with which the project may be shipped, each set of variables once. One for debugging or testing counts only
// where there is no other, and likewise one for another machine.
Presets shipped_presets(const Snapshot& files, const fs::path& home = {});

// For cmake. A variable that needs the user's environment is left out.
Flags options_of(const Preset& preset, const fs::path& source_folder);

}  // namespace equiv::probe
