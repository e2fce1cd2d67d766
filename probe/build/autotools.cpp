// autoreconf writes the configure script, that writes the makefiles, and those are read as any others are.
#include <llvm/ADT/StringRef.h>

#include "core/model/text.h"
#include "probe/build/fallbacks.h"
#include "probe/build/systems.h"

namespace equiv::probe {
namespace {

// A configure script's own words come last, and name the package that it lacks.
std::string first_error(const ProcessResult& completion, const std::string& program) {
  for (const llvm::StringRef line : split(completion.errors, '\n')) {
    if (line.contains("error: ") || line.contains("syntax error") || line.starts_with("Can't exec")) return line.str();
  }
  return program + ' ' + completion.describe();
}

// From lines of its help such as "  --with-zlib=PREFIX". Each name starts with a dash, to tell ssl from wolfssl.
Switches switches_in(std::string_view help) {
  Switches switches;
  for (llvm::StringRef line : split(help, '\n')) {
    const bool is_package = line.consume_front("  --with-") || line.consume_front("  --without-");
    if (!is_package && !line.consume_front("  --enable-") && !line.consume_front("  --disable-")) continue;
    const std::string name = '-' + line.take_front(line.find_first_of(" =[")).str();
    if (!is_listed(name, "-FEATURE -PACKAGE -shared -static"))
      switches.emplace(name, (is_package ? "--without" : "--disable") + name);
  }
  return switches;
}

}  // namespace

Build read_autotools(const Snapshot& files, const ToolRequest& request) {
  const Workspace workspace(BuildSystem::Autotools, files, request);
  const fs::path script =
      build_file_of(BuildSystem::Autotools, files, request.home).value_or("configure.ac").replace_extension();
  const fs::path folder = (workspace.source() / script).parent_path();
  const ProcessResult made = workspace.run({"/usr/bin/env", "autoreconf", "--force", "--install"}, folder);
  // A release brings its own script.
  if (!made.succeeded() && !files.entries.contains(script))
    workspace.fail(made.code == 127 ? "autoreconf is not installed" : first_error(made, "autoreconf"));

  Flags arguments{"/bin/sh", "./configure", "--disable-dependency-tracking", "--disable-silent-rules"};
  append(arguments, request.options);
  Flags fallbacks;
  for (ProcessResult last = workspace.run(arguments, folder); !last.succeeded();
       last = workspace.run(arguments, folder)) {
    const Switches switches = switches_in(workspace.run({"/bin/sh", "./configure", "--help"}, folder).output);
    const std::string error = last.errors.substr(std::min(last.errors.find("error: "), last.errors.size()));
    const auto fallback = fallback_for(error, switches, arguments, workspace, folder);
    if (!fallback) workspace.fail(first_error(last, "configure"));
    arguments.push_back(fallbacks.emplace_back(*fallback));
  }
  Build build = read_makefile(workspace, files, folder, {});
  build.switched_off = std::move(fallbacks);
  return build;
}

}  // namespace equiv::probe
