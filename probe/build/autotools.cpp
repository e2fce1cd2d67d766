// autoreconf writes the configure script, that writes the makefiles, and those are read as any others are.
#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"
#include "probe/build/names.h"
#include "probe/build/systems.h"

namespace equiv::probe {
namespace {

// A configure script's own words come last, and name the package that it lacks.
std::string first_error(const Completion& completion, const std::string& program) {
  for (const llvm::StringRef line : split(completion.errors, '\n')) {
    if (line.contains("error: ") || line.contains("syntax error") || line.starts_with("Can't exec")) return line.str();
  }
  return program + ' ' + completion.describe();
}

}  // namespace

std::optional<fs::path> find_configure_ac(const Snapshot& files, const fs::path& home) {
  return find_build_file(files, "configure.ac", home);
}

Build read_autotools(const Snapshot& files, const ToolRequest& request) {
  const Workspace workspace(BuildSystem::Autotools, files, request);
  const fs::path script = find_configure_ac(files, request.home).value_or("configure.ac").replace_extension();
  const fs::path folder = (workspace.source() / script).parent_path();
  const Completion made = workspace.run({"/usr/bin/env", "autoreconf", "--force", "--install"}, folder);
  // A release brings its own script.
  if (!made.succeeded() && !files.entries.contains(script))
    workspace.fail(made.code == 127 ? "autoreconf is not installed" : first_error(made, "autoreconf"));

  Flags arguments{"/bin/sh", "./configure", "--disable-dependency-tracking", "--disable-silent-rules"};
  append(arguments, request.options);
  const Completion configured = workspace.run(arguments, folder);
  if (!configured.succeeded()) workspace.fail(first_error(configured, "configure"));
  return read_makefile(workspace, files, folder, {});
}

}  // namespace equiv::probe
