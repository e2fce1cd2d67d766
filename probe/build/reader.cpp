#include "probe/build/reader.h"

#include <nlohmann/json.hpp>

#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "probe/build/names.h"
#include "probe/build/systems.h"

namespace equiv::probe {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compilation, source, language, flags, unkept, role)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, name, kind, role, is_installed, is_run_as_test, include_folders, sources,
                                   libraries, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, system, compilations, generated, link_flags, dropped, unjudged, targets,
                                   installed, steps, switched_off)

namespace {

std::string key_of(BuildSystem system, const Snapshot& files, const BuildRequest& request, bool with_sources) {
  Digest key;
  key.add(with_sources ? "build" : "build without sources")
      .add(name_of(system))
      .add(request.options)
      .add(request.preset)
      .add(request.home.native())
      .add(request.uses_sandbox ? "confined" : "free");
  for (const std::string_view tool :
       {name_of(system), {"cc"}, {"c++"}, {"ninja"}, {"autoreconf"}, {"automake"}, {"libtoolize"}}) {
    const fs::path program = toolchain::find_program(tool).value_or("");
    key.add(program.native()).add(toolchain::stamp_of(program));
  }
  // This changes when a system library is installed, which configuring may then find.
  key.add(toolchain::stamp_of("/etc/ld.so.cache"));
  for (const auto& [path, entry] : files.entries)
    key.add(path)
        .add(with_sources || !source_language(path) ? entry.id : "")
        .add(entry.kind == Snapshot::Entry::Kind::Executable ? "x" : "");
  return key.hex();
}

Build read_afresh(BuildSystem system, const Snapshot& files, const ToolRequest& request) try {
  switch (system) {
    case BuildSystem::CompileCommands: return read_compile_commands(files, request);
    case BuildSystem::CMake: return read_cmake(files, request);
    case BuildSystem::Meson: return read_meson(files, request);
    case BuildSystem::Make: return read_make(files, request);
    case BuildSystem::Autotools: return read_autotools(files, request);
    case BuildSystem::CompileFlags: return read_compile_flags(files, request);
    case BuildSystem::Layout: break;
  }
  return {};
} catch (const nlohmann::json::exception&) {
  throw Blocked(Reason::BuildUnreadable, std::string(name_of(system)) + " left no readable account of the build");
} catch (const fs::filesystem_error& error) {
  throw Blocked(Reason::BuildUnreadable, "the build's files cannot be read: " + error.code().message());
}

// As MessagePack, since paths and headers need not be UTF-8.
std::optional<Build> cached(const Cache& cache, const std::string& key,
                            const std::function<std::optional<Build>()>& read) {
  if (const std::optional<std::string> stored = cache.get(key))
    return stored->empty() ? std::nullopt : std::optional(nlohmann::json::from_msgpack(*stored).get<Build>());
  std::optional<Build> build = read();
  std::string bytes;
  if (build) nlohmann::json::to_msgpack(*build, bytes);
  cache.put(key, bytes);
  return build;
}

}  // namespace

std::string_view name_of(BuildSystem system) {
  switch (system) {
    case BuildSystem::CompileCommands: return "compile-commands";
    case BuildSystem::CMake: return "cmake";
    case BuildSystem::Meson: return "meson";
    case BuildSystem::Make: return "make";
    case BuildSystem::Autotools: return "autotools";
    case BuildSystem::CompileFlags: return "compile-flags";
    case BuildSystem::Layout: return "layout";
  }
  return {};
}

std::vector<BuildSystem> build_systems_of(const Snapshot& files, const BuildRequest& request) {
  std::vector<BuildSystem> systems;
  if (find_compile_commands(files, request)) systems.push_back(BuildSystem::CompileCommands);
  if (find_cmake_lists(files, request.home)) systems.push_back(BuildSystem::CMake);
  if (find_meson_build(files, request.home)) systems.push_back(BuildSystem::Meson);
  if (find_makefile(files, request.home)) systems.push_back(BuildSystem::Make);
  if (find_configure_ac(files, request.home)) systems.push_back(BuildSystem::Autotools);
  if (find_compile_flags(files, request.home)) systems.push_back(BuildSystem::CompileFlags);
  return systems;
}

Build BuildReader::read(BuildSystem system, const Snapshot& files, const BuildRequest& request) {
  // A database runs no tool, and leans on files of the checkout for which no id vouches.
  if (system == BuildSystem::CompileCommands || system == BuildSystem::CompileFlags || system == BuildSystem::Layout)
    return read_afresh(system, files, {request});
  const std::string key = key_of(system, files, request, /*with_sources=*/false);
  const std::optional<Build>& build = without_sources_.get(
      key, [&] { return cached(cache_, key, [&] { return read_without_sources(system, files, request); }); });
  if (build) return *build;
  return *cached(cache_, key_of(system, files, request, /*with_sources=*/true),
                 [&] { return run_tool(system, files, request, nullptr); });
}

// Nothing if the build reads a source.
std::optional<Build> BuildReader::read_without_sources(BuildSystem system, const Snapshot& files,
                                                       const BuildRequest& request) {
  Placeholder placeholder;
  try {
    if (!placeholder.went_unread()) return std::nullopt;
    Build build = run_tool(system, files, request, &placeholder);
    if (placeholder.went_unread()) return build;
  } catch (const Blocked&) {
    if (placeholder.went_unread()) throw;
  }
  return std::nullopt;
}

Build BuildReader::run_tool(BuildSystem system, const Snapshot& files, const BuildRequest& request,
                            Placeholder* placeholder) {
  auto folder = std::make_unique<ScratchFolder>();
  Build build = read_afresh(system, files, {request, folder->path(), placeholder});
  const std::scoped_lock lock(mutex_);
  clearings_.push_back(std::async(std::launch::async, [folder = std::move(folder)]() mutable { folder.reset(); }));
  return build;
}

}  // namespace equiv::probe
