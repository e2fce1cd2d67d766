// A build is read in a few configurations, and its users choose others. What those get can change with no flag edited:
//
//   if(CMAKE_BUILD_TYPE STREQUAL "release")    a condition is misspelt
//   CFLAGS ?= -DCAP=3                          was +=, and now gives way to the environment
//   #cmakedefine BIG                           is dropped from a template
//
// So each line is known together with the conditions under which it counts. This reads CMake, Make and Meson alike.
#pragma once

#include <string>
#include <vector>

#include "gate/builds/build_files.h"

namespace equiv::gate {

struct ConditionalLine {
  BuildLine line;
  std::string conditions;  // as tokens, the outermost first; empty if it always counts
};

// Without the lines that only open or close a branch, and those in a branch for tests, examples or documents.
std::vector<ConditionalLine> conditional_lines(const fs::path& build_file, std::string_view text);

// The macros that a template for a header defines in some configurations.
std::set<std::string> optional_macros_in(std::string_view text);

}  // namespace equiv::gate
