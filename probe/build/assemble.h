// Makes a Build of the compiler calls that a build system gave: paths become the tree's own, flags are sorted, and of
// the ways in which a source is compiled, those that its users get come first.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/system/snapshot.h"
#include "probe/build/build.h"
#include "probe/build/compiler_call.h"
#include "probe/build/path_mapper.h"

namespace equiv::probe {

// One run of a linker or an archiver.
struct LinkStep {
  std::vector<fs::path> outputs;  // absolute
  Target::Kind kind = Target::Kind::Program;
  Role role = Role::Unknown;
  bool is_installed = false;
  bool is_run_as_test = false;
  std::set<fs::path> include_folders;  // absolute
  Flags inputs;                        // absolute paths of sources, objects and libraries; and -l with a name
  Flags options;                       // as the linker itself gets them
};

struct BuildAccount {
  BuildSystem system = BuildSystem::Layout;
  PathMapper places;
  std::vector<CompilerCall> calls;
  std::vector<LinkStep> links;
  std::set<fs::path> installed;  // absolute: files and folders
  std::set<std::string> steps;
  std::map<std::string, std::string> generated;
  std::set<std::string> products;  // the file names of what it makes, such as libz.so.1, which are not the system's
};

// A source that is neither in `files` nor generated is left out.
Build assemble(BuildAccount account, const Snapshot& files);

}  // namespace equiv::probe
