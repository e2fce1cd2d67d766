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

enum class BuildSystem { CompileCommands, CMake, Meson, Make, Autotools, CompileFlags, Layout };

inline constexpr std::string_view kGeneratedFolder = ".equiv-build";

// What the code goes into.
enum class Role { Library, Unknown, Program, Auxiliary };

struct Compilation {
  std::string source;  // empty for the flags that a header-only library hands to its users
  Language language = Language::C;
  Flags flags;   // for Clang; an option that takes a path is two words, as in {"-I", "src"}
  Flags unkept;  // they change the code's meaning, but Clang cannot honour them here
  Role role = Role::Unknown;

  bool operator==(const Compilation&) const = default;
};

// A library or a program, and what goes into it.
struct Target {
  // A Module is loaded at run time, and its symbols are looked up by name.
  enum class Kind { Library, Module, Program };

  std::string name;  // of its file, less any version: libz.so
  Kind kind = Kind::Program;
  Role role = Role::Unknown;
  bool is_installed = false;
  bool is_run_as_test = false;            // by CTest or `meson test`
  std::set<std::string> include_folders;  // that it hands to its users
  // In the order of linking, with those of the project's own libraries that it takes. Not all are C or C++.
  std::vector<std::string> sources;
  std::vector<std::string> libraries;  // by name, as in -lz, in order; the project's own too
  // Those that may change what a symbol resolves to; or, if it stands for users, what they are compiled with.
  Flags options;

  // A program that equiv adds to a build, to learn what the users of its libraries get.
  bool stands_for_users() const { return kind == Kind::Program && role == Role::Library; }

  bool operator==(const Target&) const = default;
};

struct Build {
  BuildSystem system = BuildSystem::Layout;
  // A source that the library compiles in several ways is here once for each, the likeliest first.
  std::vector<Compilation> compilations;
  std::map<std::string, std::string> generated;  // the bytes of headers and sources that configuring made, by path
  Flags link_flags;                              // system libraries only
  std::set<std::string> dropped;                 // flags that only GCC knows, and that change no meaning
  std::set<std::string> unjudged;                // flags that may change behaviour and leave no mark on the IR
  std::vector<Target> targets;
  std::set<std::string> installed;  // headers, and folders that are installed with all that they hold
  std::set<std::string> steps;  // the commands that are run besides compiling and linking, where the system shows them
  Flags switched_off;           // the arguments that configuring needed, for want of a package or a submodule

  bool operator==(const Build&) const = default;
};

}  // namespace equiv::probe
