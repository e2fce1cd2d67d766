#include "probe/build/cmake_roles.h"

#include <llvm/ADT/STLExtras.h>

#include "probe/tree/file_kinds.h"

namespace equiv::probe {
namespace {

using nlohmann::json;

bool depends_on(const json& user, const json& target) {
  return user.contains("dependencies") &&
         llvm::any_of(user.at("dependencies"), [&](const json& one) { return one.at("id") == target.at("id"); });
}

std::set<std::string> compiled_by(const json& target) {
  std::set<std::string> paths;
  for (const json& source : target.value("sources", json::array())) {
    if (source.contains("compileGroupIndex")) paths.insert(source.at("path").get<std::string>());
  }
  return paths;
}

}  // namespace

bool has_auxiliary_name(const json& target) {
  return sounds_auxiliary(target.at("name").get<std::string>()) ||
         sounds_auxiliary(target.at("paths").at("source").get<std::string>());
}

std::set<std::string> copies_for_tests(const std::vector<json>& targets) {
  const auto is_installed = [&](const json& target) {
    return target.contains("install") || llvm::any_of(targets, [&](const json& user) {
             return user.contains("install") && depends_on(user, target);
           });
  };
  std::set<std::string> shipped;
  for (const json& target : llvm::make_filter_range(targets, is_installed)) shipped.merge(compiled_by(target));

  const auto is_copy_for_tests = [&](const json& library) {
    const std::set<std::string> sources = compiled_by(library);
    if (library.at("type") == "EXECUTABLE" || sources.empty() || !std::ranges::includes(shipped, sources)) return false;
    const auto users = llvm::make_filter_range(targets, [&](const json& user) { return depends_on(user, library); });
    return !is_installed(library) && !users.empty() && llvm::all_of(users, has_auxiliary_name);
  };
  std::set<std::string> names;
  for (const json& target : targets) {
    if (is_copy_for_tests(target)) names.insert(target.at("name").get<std::string>());
  }
  return names;
}

}  // namespace equiv::probe
