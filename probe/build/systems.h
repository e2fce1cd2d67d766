// How each build system is read. Each has a source file of its own, and a row in reader.cpp.
#pragma once

#include <optional>

#include "probe/build/workspace.h"

namespace equiv::probe {

// Relative to the root. A database is found otherwise, since it may lie in the checkout alone.
std::optional<fs::path> build_file_of(BuildSystem system, const Snapshot& files, const fs::path& home);
std::optional<fs::path> find_compile_commands(const Snapshot& files, const BuildRequest& request);

Build read_compile_commands(const Snapshot& files, const ToolRequest& request);
Build read_cmake(const Snapshot& files, const ToolRequest& request);
Build read_meson(const Snapshot& files, const ToolRequest& request);
Build read_make(const Snapshot& files, const ToolRequest& request);
Build read_autotools(const Snapshot& files, const ToolRequest& request);
Build read_compile_flags(const Snapshot& files, const ToolRequest& request);

// For a makefile that is in the workspace already.
Build read_makefile(const Workspace& workspace, const Snapshot& files, const fs::path& folder, const Flags& options);

}  // namespace equiv::probe
