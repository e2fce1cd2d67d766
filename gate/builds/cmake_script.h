// CMake's file API tells what its commands did to flags, sources and links. It says nothing of a command that fetches a
// dependency or runs a program, so those are compared as text. Any command that is not known to be told of counts.
//
//   set(TAG v2)                                      an edit here
//   FetchContent_Declare(dep GIT_TAG ${TAG})         is an edit to this
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "probe/tree.h"

namespace equiv::gate {

struct OpaqueCommand {
  std::string file;
  std::uint32_t line = 0;
  // Its own text, the conditions around it, and the commands that set the variables of any of those.
  std::set<std::string> texts;
};

// Those of the library's build files, less those that are only for its tests, examples or documents.
std::vector<OpaqueCommand> opaque_commands_of(const probe::Tree& tree);

// The variable, if any, by which the top CMakeLists.txt always chooses to compile for another machine.
std::optional<std::string> variable_for_another_machine(const probe::Tree& tree);

}  // namespace equiv::gate
