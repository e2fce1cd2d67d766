// Classifies a build's files, folders, targets and options by their names: a source, a library, an output folder.
#pragma once

#include <optional>
#include <string_view>

#include "core/model/subject.h"
#include "core/system/snapshot.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {

// Nothing unless it is a C or C++ source.
std::optional<Language> source_language(const fs::path& file);

// A source, or a file that one may include.
bool is_compiler_input(const fs::path& file);

// "z" for libz.so.1; empty for what is no library.
std::string library_name(const fs::path& file);

// Whether a folder is named as those are in which builds leave their output.
bool is_build_folder(const fs::path& name);

// The file of this name in `home`, if the user has named that folder; else in the root. If the root has no build file
// at all: the outermost one that has most of the sources below it, or else one in a folder such as cmake.
std::optional<fs::path> find_build_file(const Snapshot& files, std::string_view name, const fs::path& home);

}  // namespace equiv::probe
