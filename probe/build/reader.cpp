#include "probe/build/reader.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "core/model/text.h"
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

struct System {
  BuildSystem system;
  std::string_view name;
  std::string_view file_names;  // of its build file, the likeliest first
  Build (*read)(const Snapshot&, const ToolRequest&);
};

// In the order in which they are tried.
constexpr System kSystems[] = {
    {BuildSystem::CompileCommands, "compile-commands", "compile_commands.json", read_compile_commands},
    {BuildSystem::CMake, "cmake", "CMakeLists.txt", read_cmake},
    {BuildSystem::Meson, "meson", "meson.build", read_meson},
    {BuildSystem::Make, "make", "GNUmakefile makefile Makefile", read_make},
    {BuildSystem::Autotools, "autotools", "configure.ac", read_autotools},
    {BuildSystem::CompileFlags, "compile-flags", "compile_flags.txt", read_compile_flags},
};

// Any but Layout.
const System& row_of(BuildSystem system) { return *std::ranges::find(kSystems, system, &System::system); }

bool is_seldom_opened(const std::string& path) { return is_compiler_input(path) || is_documentation(path); }

// To ask for a file's size opens nothing.
bool may_measure_files(const Snapshot& files) {
  return std::ranges::any_of(files.entries, [&](const auto& file) {
    if (kind_of(file.first) != FileKind::Build) return false;
    const std::string text = files.read(file.first);
    return std::ranges::any_of(split("stat -,du -,ls -,-size ,test -s,[ -s,(SIZE,fs.size(", ','),
                               [&](std::string_view sign) { return text.find(sign) != std::string::npos; });
  });
}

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
  return system == BuildSystem::Layout ? Build() : row_of(system).read(files, request);
} catch (const nlohmann::json::exception&) {
  throw ObstacleError(Reason::BuildUnreadable, std::string(name_of(system)) + " left no readable account of the build");
} catch (const fs::filesystem_error& error) {
  throw ObstacleError(Reason::BuildUnreadable, "the build's files cannot be read: " + error.code().message());
}

// As MessagePack, since paths and headers need not be UTF-8.
void store(const Cache& cache, const std::string& key, const nlohmann::json& value) {
  std::string bytes;
  nlohmann::json::to_msgpack(value, bytes);
  cache.put(key, bytes);
}

}  // namespace

std::string_view name_of(BuildSystem system) { return system == BuildSystem::Layout ? "layout" : row_of(system).name; }

std::optional<fs::path> build_file_of(BuildSystem system, const Snapshot& files, const fs::path& home) {
  for (const std::string_view name : split(row_of(system).file_names, ' ')) {
    if (std::optional<fs::path> file = find_build_file(files, name, home)) return file;
  }
  return std::nullopt;
}

std::vector<BuildSystem> build_systems_of(const Snapshot& files, const BuildRequest& request) {
  std::vector<BuildSystem> systems;
  for (const System& row : kSystems) {
    const bool is_database = row.system == BuildSystem::CompileCommands;
    if (is_database ? find_compile_commands(files, request) : build_file_of(row.system, files, request.home))
      systems.push_back(row.system);
  }
  return systems;
}

Build BuildReader::read(BuildSystem system, const Snapshot& files, const BuildRequest& request) {
  // A database runs no tool, and leans on files of the checkout for which no id vouches.
  if (system == BuildSystem::CompileCommands || system == BuildSystem::CompileFlags || system == BuildSystem::Layout)
    return read_afresh(system, files, {request});
  const std::string outline = outline_of(system, files, request);
  Answer answer = first_answers_.get(outline, [&] { return ask(system, files, request, outline); });
  if (answer.key != key_of(outline, files, answer.opened)) answer = ask(system, files, request, outline);
  if (answer.failure) throw ObstacleError(answer.failure->reason, answer.failure->detail, answer.failure->remedy);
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
  } catch (const ObstacleError& blocked) {
    answer.failure = blocked.obstacle();
  }
  std::optional<std::set<std::string>> opened = watcher.stop();
  if (may_measure_files(files)) opened.reset();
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
  removals_.push_back(std::async(std::launch::async, [folder = std::move(folder)]() mutable { folder.reset(); }));
  return answer;
}

}  // namespace equiv::probe
