// What can be told from the names and the text of build files, without running them.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "probe/setup.h"
#include "probe/tree.h"

namespace equiv::gate {

// Nothing for a template, or for a file of a system that equiv does not read.
std::optional<probe::BuildSystem> system_of(const fs::path& build_file);

// One from which the build makes a header or a source, such as config.h.in.
bool is_template(const fs::path& build_file);

// Whether a build file of that system has the file's name in it.
bool is_named_by(const probe::Tree& tree, probe::BuildSystem system, const fs::path& file);

// Whether a build may take a flag from one of the files, which are neither code nor build files: a build file names
// it, as it might VERSION, or names a script that does.
bool may_steer_build(const probe::Tree& tree, const std::set<std::string>& files);

// A build file of a system that equiv does not read, such as configure.ac.
std::optional<std::string> file_of_other_system(const probe::Tree& tree);

// Adds the macros and the flags that the system's files seem to set.
void add_signs_of_flags(const probe::Tree& tree, probe::BuildSystem system, probe::UnreadBuild& unread);

// Without comments and blank lines.
std::vector<std::string_view> meaningful_lines(const fs::path& build_file, std::string_view text);

}  // namespace equiv::gate
