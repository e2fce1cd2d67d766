#include "probe/build/workspace.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cstdlib>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "core/system/toolchain.h"
#include "probe/build/names.h"
#include "probe/tree/gitmodules.h"

namespace equiv::probe {
namespace {

constexpr Seconds kLongestRun{300};
constexpr Seconds kLongestAttempt{30};
constexpr time_t kEpoch = 946'684'800;  // the start of 2000, as __DATE__ is pinned to

fs::path find_tool(BuildSystem system, const BuildRequest& request) {
  const std::string_view name = name_of(system == BuildSystem::Autotools ? BuildSystem::Make : system);
  const std::optional<fs::path> tool = toolchain::find_program(name);
  if (!tool) throw ObstacleError(Reason::BuildUnreadable, fmt::format("{} is not installed", name));
  if (const auto missing = request.uses_sandbox ? missing_sandbox_feature() : std::nullopt)
    throw SetupError(fmt::format("{} needs the sandbox, and this kernel has no {}; {}", name, *missing,
                                 advice_for(Reason::NoSandbox)));
  return fs::absolute(*tool);
}

// Changes when the file is written, or another is moved into its place.
std::string identity_of(const fs::path& file) {
  struct stat status{};
  if (lstat(file.c_str(), &status) != 0) return {};
  return fmt::format("{} {} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

// Files of one age give no rule a reason to remake them, unless they are objects, which are made older.
void backdate(const fs::path& file) {
  const timespec time{.tv_sec = is_listed(file.extension().native(), ".o .lo .a .so") ? kEpoch - 1 : kEpoch};
  const std::array<timespec, 2> times{time, time};
  utimensat(AT_FDCWD, file.c_str(), times.data(), 0);
}

// The tools try the compiler on sources of their own. Only a precompiled header there is the project's.
bool is_tools_own(const std::string& path) {
  return (mentions(path, "CMakeFiles") &&
          !is_listed(fs::path(path).filename().native(), "cmake_pch.h cmake_pch.hxx")) ||
         path.find("/meson-private/") != std::string::npos;
}

// CMake has a custom command wait for every library that its target links, as in "build a.h: CUSTOM_COMMAND a.py ||
// libz.a", which would compile the project for the sake of one header.
std::string without_waits_for(const std::set<std::string>& libraries, llvm::StringRef manifest) {
  std::string shorter;
  for (const llvm::StringRef statement : llvm::split(manifest, "\n\n")) {
    const auto [head, tail] = statement.split(" || ");
    if (!head.contains(": CUSTOM_COMMAND") || tail.empty()) {
      shorter.append(statement).append("\n\n");
      continue;
    }
    const auto [waits, command] = tail.split('\n');
    shorter.append(head).append(" ||");
    for (const llvm::StringRef wait : llvm::split(waits, ' ')) {
      if (!libraries.contains(wait.str()) || command.contains(wait)) shorter.append(" ").append(wait);
    }
    shorter.append("\n").append(command).append("\n\n");
  }
  return shorter;
}

void write_script(const fs::path& file, const std::string& line) {
  write_file(file, "#!/bin/sh\n" + line + '\n');
  fs::permissions(file, fs::perms::owner_all);
}

}  // namespace

Workspace::Workspace(BuildSystem system, const Snapshot& files, const ToolRequest& request)
    : system_(system), request_(request), tool_(find_tool(system, request)), root_(fs::canonical(request.folder)) {
  places_.add(source(), ".");
  places_.add(build(), kGeneratedFolder);
  places_.add(root_, std::string(kGeneratedFolder) + "/.workspace");
  copy(files);
  leave_room_for_submodules(files);
  for (const char* folder : {"build", "home", "tmp", "bin"}) fs::create_directory(root_ / folder);
  prepare_command();
  if (request.watcher != nullptr) request.watcher->start(source());
}

void Workspace::copy(const Snapshot& files) {
  write_out(files, source());
  for (const auto& [path, entry] : files.entries) {
    backdate(source() / path);
    if (is_compiler_input(path)) stamps_.emplace(path, identity_of(source() / path));
  }
}

// As git does. Automake, for one, wants the folder even where it takes the system's library instead.
void Workspace::leave_room_for_submodules(const Snapshot& files) {
  if (!files.entries.contains(".gitmodules")) return;
  for (const auto& [folder, name] : submodule_names(read(source() / ".gitmodules").value_or(""))) {
    const bool stays_inside = fs::path(folder).is_relative() && std::ranges::count(fs::path(folder), "..") == 0;
    std::error_code is_a_file;
    if (stays_inside && fs::create_directories(source() / folder, is_a_file)) absent_submodules_.push_back(folder);
  }
}

void Workspace::prepare_command() {
  command_.forks = true;
  command_.confinement = {.writable = root_, .profile = Confinement::Profile::BuildTool, .hidden = {request_.checkout}};
  if (const char* home = std::getenv("HOME")) command_.confinement->hidden.emplace_back(home);
  command_.environment = {"HOME=" + (root_ / "home").string(),
                          "TMPDIR=" + (root_ / "tmp").string(),
                          "GIT_CEILING_DIRECTORIES=" + root_.string(),
                          "PYTHONUSERBASE=" + tool_.parent_path().parent_path().string(),
                          fmt::format("SOURCE_DATE_EPOCH={}", kEpoch),
                          "CCACHE_DISABLE=1",
                          "LC_ALL=C.UTF-8",
                          "TZ=UTC"};
  std::string path = root_ / "bin";
  for (const std::string_view name : {name_of(system_), {"cc"}, {"c++"}, {"ninja"}, {"make"}, {"pkg-config"}}) {
    if (const std::optional<fs::path> program = toolchain::find_program(name)) {
      admit(fs::absolute(*program));
      path += ':' + fs::absolute(*program).parent_path().string();
    }
  }
  command_.environment.push_back("PATH=" + path + ":/usr/local/bin:/usr/bin:/bin");
  if (!toolchain::find_program("cc")) fs::create_symlink(toolchain::clang(), root_ / "bin/cc");
  if (!toolchain::find_program("c++")) fs::create_symlink(toolchain::clang(), root_ / "bin/c++");
  admit(toolchain::clang());
  // The two versions are configured at different times, which must not show in a -DBUILT="$(shell date)".
  write_script(root_ / "bin/date", fmt::format(R"(/bin/date -d @{} "$@" 2>/dev/null || /bin/date "$@")", kEpoch));
  if (!request_.uses_sandbox) command_.confinement.reset();
}

// A program may be installed under the user's home, of which it then gets just what an installation holds.
void Workspace::admit(const fs::path& program) {
  std::vector<fs::path>& readable = command_.confinement->readable;
  std::error_code absent;
  for (const fs::path& file : {program, fs::canonical(program, absent)}) {
    const fs::path prefix = file.parent_path().parent_path();
    readable.push_back(file);
    if (prefix == "/" || prefix == "/usr") continue;
    for (const char* part : {"bin", "include", "lib", "lib64", "libexec", "pyvenv.cfg"})
      readable.push_back(prefix / part);
    for (const fs::directory_entry& entry : fs::directory_iterator(prefix / "share", absent)) {
      if (is_listed(entry.path().filename().native(), "cmake* pkgconfig")) readable.push_back(entry);
    }
  }
}

ProcessResult Workspace::run_within(Seconds span, const Flags& arguments, const fs::path& directory) const {
  Command command = command_;
  command.arguments = arguments;
  command.directory = directory;
  command.environment.push_back("PWD=" + directory.string());  // as a shell would, for $(PWD) in a makefile
  command.deadline = request_.deadline.within(span);
  try {
    return equiv::run(command);
  } catch (const SetupError& error) {
    return {.how = ProcessResult::How::Exited, .code = 127, .errors = error.what()};
  }
}

ProcessResult Workspace::run(const Flags& arguments, const fs::path& directory) const {
  ProcessResult completion = run_within(kLongestRun, arguments, directory);
  if (completion.how != ProcessResult::How::Exited) fail(fmt::format("{} {}", name_of(system_), completion.describe()));
  return completion;
}

void Workspace::attempt(const Flags& arguments, const fs::path& directory) const {
  run_within(kLongestAttempt, arguments, directory);
  if (request_.deadline.passed()) fail(fmt::format("{} ran out of time", name_of(system_)));
}

void Workspace::generate_with_ninja(const std::set<std::string>& libraries) const {
  const std::optional<fs::path> ninja = toolchain::find_program("ninja");
  if (!ninja || !fs::exists(build() / "build.ninja")) return;
  const std::string listing = run({*ninja, "-t", "targets", "all"}, build()).output;
  Flags missing;
  for (const std::string_view line : split(listing, '\n')) {
    const std::size_t rule = line.rfind(": CUSTOM_COMMAND");
    if (rule == std::string_view::npos) continue;
    const std::string output(line.substr(0, rule));
    const bool is_for_tests = source_language(output) && sounds_auxiliary(places_.scrub(output));
    if (is_compiler_input(output) && !is_for_tests && !fs::exists(build() / output)) missing.push_back(output);
  }
  if (missing.empty()) return;
  missing.insert(missing.begin(), {*ninja, "-k", "0", "--"});
  const std::optional<std::string> manifest = libraries.empty() ? std::nullopt : read(build() / "build.ninja");
  if (manifest) {
    Flags unordered = missing;
    unordered.insert(unordered.begin() + 1, {"-f", root_ / "unordered.ninja"});
    replace_file(root_ / "unordered.ninja", without_waits_for(libraries, *manifest));
    if (run_within(kLongestAttempt, unordered, build()).succeeded()) return;
  }
  attempt(missing, build());
}

std::optional<std::string> Workspace::read(const fs::path& file) const {
  std::error_code absent;
  const fs::path real = fs::canonical(file, absent);
  return places_.in_tree(real) ? read_file(real) : std::nullopt;
}

ReadFile Workspace::reader() const {
  return [this](const fs::path& file) { return read(file); };
}

BuildAccount Workspace::collect_output() const {
  BuildAccount account{.system = system_, .places = places_};
  std::map<std::string, std::string> removed = stamps_;
  for (const fs::path& folder : {source(), build()}) {
    if (fs::is_symlink(folder)) continue;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      const std::string path = *places_.in_tree(entry);
      const auto original = removed.extract(path);
      if (original ? original.mapped() == identity_of(entry) : is_tools_own(path)) continue;
      if (entry.is_symlink()) {
        collect_link(entry, account.generated);
      } else if (is_compiler_input(entry) && entry.is_regular_file()) {
        account.generated.emplace(path, text_of(entry, path));
      }
    }
  }
  // A project removes a header of its own so that the generated one is found instead. Nothing is removed from a
  // version's tree, so there it must lead to that one.
  for (const auto& [path, stamp] : removed) {
    const std::string successor = fs::path(kGeneratedFolder) / path;
    if (account.generated.contains(successor)) account.generated.emplace(path, forwarding_header(path, successor));
  }
  return account;
}

// Some builds lay out their include folder with links to headers, or to folders of them.
void Workspace::collect_link(const fs::path& link, std::map<std::string, std::string>& generated) const {
  std::error_code dangling;
  const fs::path target = fs::canonical(link, dangling);
  if (!places_.in_tree(target)) return;
  const auto forward = [&](const fs::path& from, const fs::path& to) {
    const std::string path = *places_.in_tree(from);
    if (is_compiler_input(from))
      generated.emplace(path,
                        is_compiler_input(to) ? forwarding_header(path, *places_.in_tree(to)) : text_of(to, path));
  };
  if (!fs::is_directory(target)) return forward(link, target);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(target)) {
    if (!source_language(entry)) forward(link / entry.path().lexically_relative(target), entry);
  }
}

std::string Workspace::text_of(const fs::path& file, const std::string& path) const {
  return places_.scrub_file(path, read(file).value_or(""));
}

void Workspace::fail(std::string_view error) const {
  std::string message = places_.scrub(std::string(trimmed(error.substr(0, error.find('\n')))));
  for (const std::string& folder : absent_submodules_) {
    if (error.find(folder) != std::string_view::npos)
      message += "; get the submodule with: git submodule update --init " + folder;
  }
  throw ObstacleError(Reason::BuildUnreadable, printable(message));
}

}  // namespace equiv::probe
