// One run of a compiler, as every build system comes down to, taken apart: what it compiles, how, and into what.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/model/flags.h"
#include "core/model/subject.h"
#include "probe/build/build.h"
#include "probe/build/shell.h"

namespace equiv::probe {

// Orders roles by how likely it is that the code is what users get.
struct LikeliestShipped {
  bool operator()(Role one, Role other) const {
    constexpr std::array kOrder{Role::Library, Role::Unknown, Role::Program, Role::Auxiliary};
    return std::ranges::find(kOrder, one) < std::ranges::find(kOrder, other);
  }
};

struct CompilerCall {
  struct Source {
    fs::path path;  // empty for the flags that a library hands to its users
    Language language = Language::C;
  };

  fs::path directory;  // absolute, as are the other paths
  std::string compiler;
  std::vector<Source> sources;
  Flags flags;  // without those that differ from file to file
  Flags unkept;
  Flags libraries;  // -l and -L, joined to their values, and the paths of all that is linked
  fs::path output;
  bool links = false;
  Role role = Role::Unknown;

  // The file into which it compiles one of its inputs, if it does not link.
  fs::path object_of(const fs::path& input) const {
    return output.empty() ? directory / input.filename().replace_extension(".o") : output;
  }
};

using ReadFile = std::function<std::optional<std::string>(const fs::path&)>;

// Sees through launchers such as ccache, and response files. Any program is taken for a compiler; one that only
// preprocesses has no sources.
CompilerCall parse_call(const ShellCommand& command, const ReadFile& read);

// By its name: gcc-12, arm-none-eabi-g++.
bool is_known_compiler(const fs::path& program);
bool is_foreign_compiler(const fs::path& program);

}  // namespace equiv::probe
