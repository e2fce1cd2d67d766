// All that decides how one version's files are compiled, in one configuration.
#pragma once

#include <map>
#include <set>
#include <string>

#include "probe/build/build.h"
#include "probe/unit/template_id.h"

namespace equiv::probe {

// What the user states. It comes after the build's own flags, and so outranks them.
struct StatedFlags {
  Flags common;
  Flags c;
  Flags cxx;
  Flags link;
  Flags unkept;
  std::set<std::string> waived;  // flags that Clang cannot honour, and that the user says do not matter

  bool operator==(const StatedFlags&) const = default;
};

// A build system that is there but could not be read, and what its text shows that it may have set.
struct UnreadBuild {
  std::string failure;  // empty if there is none
  std::set<std::string> macros;
  std::string telling_flag;  // one that changes the meaning of any code

  bool operator==(const UnreadBuild&) const = default;
};

struct CompileSetup {
  Build build;
  std::size_t variant = 0;  // which compilation is taken, of a source that has several
  StatedFlags stated;
  UnreadBuild unread;
  std::set<std::string> unlisted;          // sources that are built although the build does not list them
  std::set<std::string> in_library;        // files of the library's in folders that are named for something else
  std::set<std::string> in_tests;          // files of test programs among the library's
  std::vector<TemplateId> instantiations;  // that the user asks for
  std::vector<std::string> entry_points;   // patterns for the functions that the user says are

  bool operator==(const CompileSetup&) const = default;
};

}  // namespace equiv::probe
