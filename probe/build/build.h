// How one version of a project compiles its sources, as its own build system tells it.
//
// Nothing here depends on where the version was configured: paths are relative to the root of its tree, and what the
// build generates lies under kGeneratedFolder. So two versions that are built alike give equal Builds.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/flags.h"
#include "core/model/subject.h"

namespace equiv::probe {

// In the order in which they are tried.
enum class BuildSystem { CompileCommands, CMake, Meson, Make, Layout };

inline constexpr std::string_view kGeneratedFolder = ".equiv-build";

// What the code goes into, the likeliest to be what users get first.
enum class Role { Library, Unknown, Program, Auxiliary };

struct Compilation {
  std::string source;  // empty for the flags that a header-only library hands to its users
  Language language = Language::C;
  Flags flags;   // for Clang; an option that takes a path is two words, as in {"-I", "src"}
  Flags unkept;  // they change the code's meaning, but Clang cannot honour them here
  Role role = Role::Unknown;

  bool operator==(const Compilation&) const = default;
};

struct Build {
  BuildSystem system = BuildSystem::Layout;
  // A source that the library compiles in several ways is here once for each, the likeliest first.
  std::vector<Compilation> compilations;
  std::map<std::string, std::string> generated;  // the bytes of headers and sources that configuring made, by path
  Flags link_flags;                              // system libraries only
  std::set<std::string> dropped;                 // flags that only GCC knows, and that change no meaning

  bool operator==(const Build&) const = default;
};

}  // namespace equiv::probe
