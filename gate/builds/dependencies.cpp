#include "gate/builds/dependencies.h"

#include <nlohmann/json.hpp>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "probe/build/names.h"

namespace equiv::gate {
namespace {

constexpr std::string_view kManifests =
    "DEPS MODULE.bazel* WORKSPACE* clib.json conan.lock conandata.yml conanfile.* dependencies.lock idf_component.yml "
    "library.json platformio.ini portfile.cmake vcpkg-configuration.json vcpkg.json west.yml";
constexpr std::string_view kOwnDescription =
    "author* description documentation homepage keywords license maintainers name port-version summary topics url "
    "version*";

std::string without_own_description(const std::string& path, const std::string& text) {
  if (nlohmann::json manifest = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
      manifest.is_object()) {
    std::erase_if(manifest.get_ref<nlohmann::json::object_t&>(),
                  [](const auto& member) { return is_listed(member.first, kOwnDescription); });
    return manifest.empty() ? "" : manifest.dump();
  }
  std::string rest;
  for (const BuildLine& line : meaningful_lines(path, text)) {
    const std::string_view key = trimmed(line.text.substr(0, line.text.find('=')));
    if (!path.ends_with("conanfile.py") || !is_listed(key, kOwnDescription)) rest.append(line.text) += '\n';
  }
  return rest;
}

}  // namespace

bool changes_a_dependency(const Both<const probe::Tree*>& trees, const std::string& path) {
  const bool is_mesons = path.ends_with(".wrap") || path.find("subprojects/packagefiles/") != std::string::npos;
  if ((!is_mesons && !is_listed(fs::path(path).filename().native(), kManifests)) || probe::sounds_auxiliary(path))
    return false;
  // A manifest that comes or goes describes one more way to get what the build already looks for.
  if (!is_mesons && !(trees.before->has_file(path) && trees.after->has_file(path))) return false;
  return !for_both([&](Side side) { return without_own_description(path, trees[side]->text(path)); }).same();
}

}  // namespace equiv::gate
