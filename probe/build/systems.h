// For each build system, where its file is and how to read it. Each pair has a source file of its own.
#pragma once

#include <optional>

#include "probe/build/workspace.h"

namespace equiv::probe {

// Relative to the root, of the snapshot or else of the checkout.
std::optional<fs::path> find_compile_commands(const Snapshot& files, const BuildRequest& request);
Build read_compile_commands(const Snapshot& files, const BuildRequest& request);

std::optional<fs::path> find_cmake_lists(const Snapshot& files, const fs::path& home);
Build read_cmake(const Snapshot& files, const ToolRequest& request);

std::optional<fs::path> find_meson_build(const Snapshot& files, const fs::path& home);
Build read_meson(const Snapshot& files, const ToolRequest& request);

std::optional<fs::path> find_makefile(const Snapshot& files, const fs::path& home);
Build read_make(const Snapshot& files, const ToolRequest& request);
// For a makefile that is in the workspace already.
Build read_makefile(const Workspace& workspace, const Snapshot& files, const fs::path& folder, const Flags& options);

std::optional<fs::path> find_configure_ac(const Snapshot& files, const fs::path& home);
Build read_autotools(const Snapshot& files, const ToolRequest& request);

std::optional<fs::path> find_compile_flags(const Snapshot& files, const fs::path& home);
Build read_compile_flags(const Snapshot& files, const BuildRequest& request);

}  // namespace equiv::probe
