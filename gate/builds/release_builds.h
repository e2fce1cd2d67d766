// A project ships its release build, and its build files may give that one settings which the default lacks:
//
//   target_compile_definitions(p PRIVATE $<$<CONFIG:Release>:FAST=1>)      release: CFLAGS += -ffast-math
//
// Such a build is judged beside the default, as a preset is.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probe/build/build.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

struct ReleaseBuild {
  probe::BuildSystem system;
  std::string_view option;  // for its tool

  // Its name as a preset, such as "make release".
  std::string name() const;
  static std::optional<ReleaseBuild> named(std::string_view preset);

  // The first build file that gives it more than warnings, a level of optimisation or NDEBUG.
  std::optional<std::string> set_up_in(const probe::Tree& tree) const;
};

inline constexpr ReleaseBuild kReleaseBuilds[] = {{probe::BuildSystem::CMake, "-DCMAKE_BUILD_TYPE=Release"},
                                                  {probe::BuildSystem::Meson, "-Dbuildtype=release"},
                                                  {probe::BuildSystem::Make, "release"},
                                                  {probe::BuildSystem::Make, "install"}};

}  // namespace equiv::gate
