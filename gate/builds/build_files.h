// What can be told from the names and the text of build files, without running them. It is guesswork, and is used
// only to withhold a verdict or to spare a configure that cannot matter, never to choose a flag.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "probe/compile/setup.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

// Nothing for a template, or for a file of a system that equiv does not read.
std::optional<probe::BuildSystem> system_of(const fs::path& build_file);

// One from which the build makes a header or a source, such as config.h.in.
bool is_template(const fs::path& build_file);

bool is_executable(const probe::Tree& tree, const std::string& path);
bool is_script(const probe::Tree& tree, const std::string& path);

// The library's build files, then the scripts that they name, however indirectly.
std::vector<std::string> build_files_of(const probe::Tree& tree);

// Whether the text may mean the file: by its name, as a module, or through a wildcard.
bool may_name(std::string_view text, const fs::path& file);

// Whether a build may take a flag or a header from one of the files that are neither code nor build files.
bool may_steer_build(const probe::Tree& tree, const std::set<std::string>& files);

// What a build file seems to set.
struct BuildFileHints {
  std::set<std::string> macros;
  std::set<std::string> flags;  // those that change the meaning of any code
};

BuildFileHints signs_in(const fs::path& build_file, std::string_view text);

struct BuildLine {
  std::uint32_t number = 0;
  std::string_view text;
};

// Without comments and blank lines.
std::vector<BuildLine> meaningful_lines(const fs::path& build_file, std::string_view text);

// Whether two texts of a build file differ in more than those.
bool differ_in_meaning(const fs::path& build_file, std::string_view a, std::string_view b);

// The code of a dependency that a package manager fetches is in neither version, so a change to it shows only in the
// manifest, lock file or patch that pins it. Whether a changed file is one, and differs in more than what describes
// the project.
bool changes_a_dependency(const Both<const probe::Tree*>& trees, const std::string& path);

}  // namespace equiv::gate
