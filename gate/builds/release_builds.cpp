#include "gate/builds/release_builds.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "gate/builds/statements.h"
#include "probe/build/reader.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;

constexpr std::string_view kBuildType = "CMAKE_BUILD_TYPE";
constexpr std::string_view kIdleWords =
    "-W* -O0 -O1 -O2 -O3 -Os -g* -s -flto* /* -DNDEBUG NDEBUG ${CMAKE_* CACHE STRING FORCE";

bool sets_for(const ReleaseBuild& build, const Statement& statement) {
  const auto asks_about = [&](std::string_view setting) {
    return llvm::any_of(statement.conditions, [&](const std::string& one) { return mentions(one, setting); });
  };
  return llvm::any_of(statement.words, [&](const Statement::Word& word) {
    if (is_listed(word.text, kIdleWords) || statement.command == "message") return false;
    if (build.system == BuildSystem::Make) return statement.subject == build.option && !statement.variable.empty();
    if (build.system == BuildSystem::Meson)
      return word.text == "buildtype" || llvm::any_of(split("buildtype debug optimization", ' '), asks_about);
    return (asks_about(kBuildType) && statement.variable != kBuildType && statement.word(1) != kBuildType) ||
           (word.guard + word.text).find("$<CONFIG") != std::string::npos || statement.variable.ends_with("_RELEASE") ||
           word.text.ends_with("_DEFINITIONS_RELEASE");
  });
}

}  // namespace

std::string ReleaseBuild::name() const { return fmt::format("{} {}", name_of(system), option); }

std::optional<ReleaseBuild> ReleaseBuild::named(std::string_view preset) {
  const auto* found = std::ranges::find(kReleaseBuilds, preset, &ReleaseBuild::name);
  return found != std::end(kReleaseBuilds) ? std::optional(*found) : std::nullopt;
}

std::optional<std::string> ReleaseBuild::set_up_in(const probe::Tree& tree) const {
  std::optional<std::string> first;
  for (const std::string& path : tree.files()) {
    if (probe::kind_of(path) != probe::FileKind::Build || system_of(path) != system || tree.is_for_trying_out(path))
      continue;
    for (const Statement& statement : statements_of(path, tree.text(path))) {
      const bool is_the_default = statement.variable == kBuildType && statement.word(0) == "Release";
      if (is_the_default) return std::nullopt;
      if (!first && sets_for(*this, statement)) first = path;
    }
  }
  return first;
}

}  // namespace equiv::gate
