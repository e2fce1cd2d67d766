#include "probe/build/reader.h"

#include <nlohmann/json.hpp>

#include "core/system/digest.h"
#include "core/system/timing.h"
#include "core/system/toolchain.h"
#include "probe/build/names.h"
#include "probe/build/systems.h"
#include "probe/tree/file_kinds.h"

namespace equiv::probe {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compilation, source, language, flags, unkept, role)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, name, kind, role, is_installed, is_run_as_test, include_folders, sources,
                                   libraries, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Build, system, compilations, generated, link_flags, dropped, unjudged, targets,
                                   installed, steps, switched_off)

namespace {

bool is_seldom_opened(const std::string& path) { return is_compiler_input(path) || is_documentation(path); }

std::string key_of(const std::string& outline, const Snapshot& files, const std::vector<std::string>& opened) {
  Digest key;
  key.add("answer").add(outline);
  for (const std::string& path : opened)
    key.add(path).add(files.entries.contains(path) ? files.entries.at(path).id : "");
  return key.hex();
}

// All that an answer depends on, but for the contents of the files that are seldom opened.
std::string outline_of(BuildSystem system, const Snapshot& files, const BuildRequest& request) {
  Digest key;
  key.add("build")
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
        .add(is_seldom_opened(path) ? "" : entry.id)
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
void store(const Cache& cache, const std::string& key, const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  cache.put(key, bytes);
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
  const std::string outline = outline_of(system, files, request);
  Answer answer = first_answers_.get(outline, [&] { return ask(system, files, request, outline); });
  if (answer.key != key_of(outline, files, answer.opened)) answer = ask(system, files, request, outline);
  if (answer.failure) throw Blocked(answer.failure->reason, answer.failure->detail, answer.failure->remedy);
  return std::move(answer.build);
}

// The cache has the files that the last run opened under the outline, and each answer under its own key.
BuildReader::Answer BuildReader::ask(BuildSystem system, const Snapshot& files, const BuildRequest& request,
                                     const std::string& outline) {
  Answer answer;
  if (const std::optional<std::string> opened = cache_.get(outline)) {
    nlohmann::json::from_msgpack(*opened).get_to(answer.opened);
    answer.key = key_of(outline, files, answer.opened);
    if (const std::optional<std::string> build = cache_.get(answer.key)) {
      nlohmann::json::from_msgpack(*build).get_to(answer.build);
      return answer;
    }
  }
  const TimedStep step("run " + std::string(name_of(system)));
  auto folder = std::make_unique<ScratchFolder>();
  OpenWatcher watcher;
  try {
    answer.build = read_afresh(system, files, {request, folder->path(), &watcher});
  } catch (const Blocked& blocked) {
    answer.failure = blocked.obstacle();
  }
  const std::optional<std::set<std::string>> opened = watcher.stop();
  answer.opened.clear();
  for (const auto& [path, entry] : files.entries) {
    if (is_seldom_opened(path) && (!opened || opened->contains(path))) answer.opened.push_back(path);
  }
  answer.key = key_of(outline, files, answer.opened);
  if (!answer.failure) {
    store(cache_, answer.key, answer.build);
    store(cache_, outline, answer.opened);
  }
  const std::scoped_lock lock(mutex_);
  clearings_.push_back(std::async(std::launch::async, [folder = std::move(folder)]() mutable { folder.reset(); }));
  return answer;
}

}  // namespace equiv::probe
