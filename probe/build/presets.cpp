#include "probe/build/presets.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "probe/build/compiler_call.h"
#include "probe/build/flag_sorter.h"
#include "probe/build/systems.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {
namespace {

using nlohmann::json;

constexpr int kDeepestInheritance = 16;  // which also ends a cycle

std::string replaced(llvm::StringRef text, llvm::StringRef macro, llvm::StringRef value) {
  return llvm::join(llvm::split(text, macro), value);
}

void collect(const Snapshot& files, const fs::path& file, std::set<fs::path>& seen, std::vector<json>& presets) {
  if (!files.entries.contains(file) || !seen.insert(file).second) return;
  const json document = json::parse(files.read(file), nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  for (const json& preset : document.value("configurePresets", json::array())) presets.push_back(preset);
  for (const std::string& included : document.value("include", Flags()))
    collect(files, (file.parent_path() / replaced(included, "${sourceDir}/", "")).lexically_normal(), seen, presets);
}

// Its own settings outrank those of its parents, and an earlier parent's those of a later one.
json with_inherited(const json& preset, const std::vector<json>& all, int depth = 0) {
  const json parents = preset.value("inherits", json::array());
  json whole = json::object();
  for (auto parent = parents.rbegin(); parent != parents.rend() && depth < kDeepestInheritance; ++parent) {
    for (const json& other : all) {
      if (other.value("name", json()) == *parent) whole.merge_patch(with_inherited(other, all, depth + 1));
    }
  }
  whole.merge_patch(preset);
  return whole;
}

// A condition that is not understood is taken to hold.
bool holds_on_linux(const json& condition) {
  if (!condition.is_object()) return condition != false;
  const std::string type = condition.value("type", "");
  const auto operand = [&](const char* key) {
    return replaced(condition.value(key, ""), "${hostSystemName}", "Linux");
  };
  if (type == "const") return condition.value("value", true);
  if (!is_listed(type, "equals notEquals") || (operand("lhs") + operand("rhs")).find('$') != std::string::npos)
    return true;
  return (operand("lhs") == operand("rhs")) == (type == "equals");
}

bool is_idle(const std::string& name, const std::string& value) {
  if (name.ends_with("_COMPILER")) return !is_foreign_compiler(value);
  return sounds_auxiliary(name) || name.ends_with("_LAUNCHER") || name.ends_with("_CLANG_TIDY") ||
         is_listed(name, "CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_* CMAKE_VERBOSE_MAKEFILE CMAKE_COLOR_* CPACK_*");
}

bool is_for_another_machine(const std::string& name, const std::string& value, const Snapshot& files) {
  if (name == "CMAKE_TOOLCHAIN_FILE") {
    const fs::path file = fs::path(replaced(value, "${sourceDir}/", "")).lexically_normal();
    return files.entries.contains(file) && mentions(files.read(file), "CMAKE_SYSTEM_NAME");
  }
  return name == "CMAKE_SYSTEM_NAME" || name.ends_with("_COMPILER") ||
         (name.ends_with("_COMPILER_TARGET") && !is_native_target(value));
}

Preset preset_of(const json& whole, const Snapshot& files) {
  const bool has_generator = !is_listed(whole.value("generator", ""), "Visual* Xcode NMake* MinGW*");
  Preset preset{.name = whole.value("name", ""),
                .is_available = has_generator && holds_on_linux(whole.value("condition", json()))};
  json variables = whole.value("cacheVariables", json::object());
  if (whole.contains("toolchainFile")) variables["CMAKE_TOOLCHAIN_FILE"] = whole.at("toolchainFile");
  const json environment = whole.value("environment", json::object());
  for (const auto& [name, variable] : {std::pair{"CC", "CMAKE_C_COMPILER"},
                                       {"CXX", "CMAKE_CXX_COMPILER"},
                                       {"CFLAGS", "CMAKE_C_FLAGS"},
                                       {"CXXFLAGS", "CMAKE_CXX_FLAGS"},
                                       {"LDFLAGS", "CMAKE_SHARED_LINKER_FLAGS"}}) {
    if (environment.contains(name)) variables.emplace(variable, environment.at(name));
  }
  for (const auto& variable : variables.items()) {
    const json& value = variable.value().is_object() ? variable.value().at("value") : variable.value();
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    if (value.is_null() || is_idle(variable.key(), text)) continue;
    preset.variables.emplace(variable.key(), text);
    preset.is_cross |= is_for_another_machine(variable.key(), text, files);
  }
  return preset;
}

bool is_for_development(const Preset& preset) {
  const auto type = preset.variables.find("CMAKE_BUILD_TYPE");
  return sounds_auxiliary(preset.name) ||
         has_word(preset.name, "debug dev develop* coverage asan msan tsan ubsan saniti* tidy lint valgrind") ||
         (type != preset.variables.end() && type->second == "Debug");
}

}  // namespace

std::optional<Presets> presets_of(const Snapshot& files, const fs::path& home) try {
  std::set<fs::path> seen;
  std::vector<json> all;
  collect(files, build_file_of(BuildSystem::CMake, files, home).value_or("").parent_path() / kPresetsFile, seen, all);
  Presets presets;
  for (const json& preset : all) {
    if (!preset.value("hidden", false)) presets.push_back(preset_of(with_inherited(preset, all), files));
  }
  return presets;
} catch (const json::exception&) {
  return std::nullopt;
}

Presets shipped_presets(const Snapshot& files, const fs::path& home) {
  Presets presets = presets_of(files, home).value_or(Presets());
  std::erase_if(presets, [](const Preset& preset) { return !preset.is_available; });
  if (!std::ranges::all_of(presets, &Preset::is_cross)) std::erase_if(presets, std::mem_fn(&Preset::is_cross));
  if (!std::ranges::all_of(presets, is_for_development)) std::erase_if(presets, is_for_development);
  std::set seen{Preset().variables};
  std::erase_if(presets, [&](const Preset& preset) { return !seen.insert(preset.variables).second; });
  return presets;
}

Flags options_of(const Preset& preset, const fs::path& source_folder) {
  Flags options;
  for (const auto& [name, written] : preset.variables) {
    std::string value = replaced(written, "${sourceDir}", source_folder.native());
    value = replaced(replaced(value, "${presetName}", preset.name), "${hostSystemName}", "Linux");
    if (value.find("env{") == std::string::npos && value.find("${") == std::string::npos)
      options.push_back(fmt::format("-D{}={}", name, value));
  }
  return options;
}

}  // namespace equiv::probe
