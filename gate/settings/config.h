// equiv.toml. Users keep it in their repositories, so its keys are a stored format: see docs/reference/settings.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/rules.h"
#include "gate/settings/version.h"
#include "probe/build/build.h"
#include "probe/tree/tree.h"
#include "probe/unit/template_id.h"

namespace equiv::gate {

inline constexpr std::uint64_t kLargestBound = 1024;

inline constexpr const char* kConfigFile = "equiv.toml";
inline constexpr int kConfigFormat = 1;

// One way to build the project.
struct Configuration {
  std::string name;  // empty for the only one of a project that names none
  Flags flags;
  Flags c_flags;
  Flags cxx_flags;
  Flags libraries;
  Flags drop_flags;
  std::vector<std::string> options;  // for the build system
};

struct Config {
  std::string text;  // of the file; empty if there is none
  std::optional<probe::BuildSystem> system;
  std::string compile_commands;
  std::string build_folder;
  probe::FilePatterns files;
  std::vector<std::string> entry_points;
  std::vector<probe::TemplateId> instantiations;
  Rules rules;
  std::vector<std::string> ignored;  // patterns for the functions and declarations that never fail a run
  std::vector<std::string> allowed;  // as by --allow
  std::vector<Configuration> configurations = std::vector<Configuration>(1);  // each has [build]'s lists in its own
};

// Throws a SetupError that starts with `label` and the line.
Config parse_config(std::string_view text, const std::string& label);

// Each version's own. An old one that has none takes the new one's, so that adding the file is no change; if neither
// has one, both take the checkout's. Every Config has the last one's configurations, in its order.
std::vector<Config> configs_of(const Versions& versions, const fs::path& checkout, std::vector<std::string>& notes);

}  // namespace equiv::gate
