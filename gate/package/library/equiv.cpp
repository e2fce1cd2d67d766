// This links to none of equiv's own libraries, which would bring LLVM into the caller's process.
#include "equiv/equiv.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>

namespace equiv {
inline namespace v1 {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& action, int cause) {
  throw Error(action + ": " + std::generic_category().message(cause));
}

// From where this library lies, and not its caller, so that the two are of one release wherever they are moved.
// The program finds its runners in the same way.
fs::path find_program() noexcept {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&find_program), &library) == 0) return {};
  std::error_code unknown;  // starting the program reports it
  return (fs::canonical(library.dli_fname, unknown).parent_path() / EQUIV_PROGRAM_FROM_LIBRARY).lexically_normal();
}

// As the library is loaded, since the name by which it was may be relative to a folder that the caller then leaves.
[[gnu::init_priority(101)]] const fs::path kProgram = find_program();

class Folder {
 public:
  Folder() {
    std::string name = fs::absolute(fs::temp_directory_path() / "equiv-XXXXXX");
    if (mkdtemp(name.data()) == nullptr) fail("cannot create " + name, errno);
    path_ = name;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  std::string place_of(const std::string& name) const { return path_ / name; }

  std::string write(const std::string& name, std::string_view text) const {
    std::ofstream out(place_of(name), std::ios::binary);
    if (!(out << text << std::flush)) fail("cannot write " + place_of(name), errno);
    return place_of(name);
  }

  std::string read(const std::string& name) const {
    std::ifstream in(place_of(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

 private:
  fs::path path_;
};

// Returns the exit status, and leaves what was printed in the files "output" and "errors".
int run(std::vector<std::string> arguments, const Folder& folder) {
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  const std::string output = folder.place_of("output");
  const std::string errors = folder.place_of("errors");
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  pid_t child = 0;
  const int failure = posix_spawn(&child, pointers.front(), &streams, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (failure != 0) fail("cannot start " + arguments.front(), failure);
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) fail("cannot wait for equiv (is SIGCHLD ignored?)", errno);
  if (!WIFEXITED(status)) throw Error("equiv was killed by signal " + std::to_string(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

Verdict verdict_of_run(int status, const Folder& folder) {
  switch (status) {
    case 0: return Verdict::Equivalent;
    case 1: return Verdict::Diverges;
    case 3: return Verdict::Unknown;
    default: break;
  }
  // Lines of progress may come first.
  std::string errors = folder.read("errors");
  while (errors.starts_with('[')) errors.erase(0, std::min(errors.find('\n'), errors.size() - 1) + 1);
  throw Error(errors.empty() ? "equiv ended with status " + std::to_string(status)
                             : errors.substr(0, errors.find('\n')));
}

Result result_of(const nlohmann::json& json) {
  const auto text = [&](const char* pointer) {
    const nlohmann::json value = json.value(nlohmann::json::json_pointer(pointer), nlohmann::json());
    return value.is_string() ? value.get<std::string>() : "";
  };
  Result result{.function = text("/function"),
                .signature = text("/signature"),
                .input = text("/witnesses/0/input"),
                .old_outcome = text("/witnesses/0/old"),
                .new_outcome = text("/witnesses/0/new"),
                .bound = text("/bound"),
                .detail = text("/detail")};
  if (text("/verdict") == "DIVERGES") result.verdict = Verdict::Diverges;
  if (text("/verdict") == "EQUIVALENT") result.verdict = Verdict::Equivalent;
  return result;
}

}  // namespace

Report compare(std::string_view old_source, std::string_view new_source, const Options& options) try {
  const Folder folder;
  const std::string extension = options.language == Language::C ? ".c" : ".cpp";
  std::vector<std::string> arguments{kProgram,
                                     "check",
                                     folder.write("old" + extension, old_source),
                                     folder.write("new" + extension, new_source),
                                     "--format=json",
                                     "--require=all-inputs",
                                     "--budget=" + nlohmann::json(options.budget_seconds).dump()};
  for (const std::string& function : options.functions) arguments.push_back("--function=" + function);
  arguments.emplace_back("--");
  arguments.insert(arguments.end(), options.flags.begin(), options.flags.end());

  Report report{.verdict = verdict_of_run(run(std::move(arguments), folder), folder), .json = folder.read("output")};
  const nlohmann::json whole = nlohmann::json::parse(report.json);
  for (const nlohmann::json& result : whole.at("results")) report.results.push_back(result_of(result));
  return report;
} catch (const fs::filesystem_error& error) {
  throw Error(error.what());
} catch (const nlohmann::json::exception& error) {
  throw Error(std::string("cannot read equiv's report: ") + error.what());
}

}  // namespace v1
}  // namespace equiv
