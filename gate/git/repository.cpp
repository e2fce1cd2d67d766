#include "gate/git/repository.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/model/flags.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "core/system/toolchain.h"

namespace equiv::gate::git {
namespace {

// equiv::run() keeps no more of what a child prints.
constexpr std::size_t kLongestOutput = 64 << 20;

constexpr std::array kSettings{"core.fsmonitor=", "core.hooksPath=/dev/null", "gc.auto=0", "maintenance.auto=false"};

// These describe one repository, so its submodules must not see them.
constexpr std::array kLocalVariables{"GIT_ALTERNATE_OBJECT_DIRECTORIES",
                                     "GIT_COMMON_DIR",
                                     "GIT_GRAFT_FILE",
                                     "GIT_INDEX_FILE",
                                     "GIT_OBJECT_DIRECTORY",
                                     "GIT_QUARANTINE_PATH",
                                     "GIT_SHALLOW_FILE"};

// Each record is a key, and perhaps a separator and a value.
std::map<std::string, std::string> as_map(const std::vector<std::string_view>& records, char separator) {
  std::map<std::string, std::string> values;
  for (const std::string_view record : records) {
    const std::size_t end = record.find(separator);
    values[std::string(record.substr(0, end))] = end == std::string_view::npos ? "true" : record.substr(end + 1);
  }
  return values;
}

// All of it, since git needs the user's configuration, and a fetch needs their keys and proxies.
std::map<std::string, std::string> own_environment() {
  std::vector<std::string_view> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return as_map(variables, '=');
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace

Repository Repository::here() {
  const std::optional<fs::path> program = toolchain::find_program("git");
  if (!program) throw SetupError("cannot find git on the PATH (equiv check needs none)");
  Repository repository;
  repository.program_ = fs::absolute(*program);
  repository.environment_ = own_environment();
  if (std::string complaint; !repository.locate(complaint))
    throw SetupError("cannot open a git repository here (equiv check needs none): " + complaint);
  return repository;
}

bool Repository::locate(std::string& complaint) {
  const Completion found = run({{"rev-parse", "--is-shallow-repository", "--path-format=absolute", "--git-dir",
                                 "--git-common-dir", "--show-toplevel"}});
  // Without a working tree, git fails at the last question, having answered the others.
  const std::vector<std::string_view> lines = split(found.output, '\n');
  if (lines.size() != (found.succeeded() ? 4 : 3)) {
    complaint = found.succeeded() ? "git is older than 2.31, or the path has a line break" : complaint_of(found);
    return false;
  }
  is_shallow_ = lines[0] == "true";
  git_folder_ = lines[1];
  common_folder_ = lines[2];
  environment_["GIT_DIR"] = git_folder_;
  if (found.succeeded()) environment_["GIT_WORK_TREE"] = checkout_ = fs::canonical(lines[3]);
  return true;
}

std::optional<Repository> Repository::submodule(const fs::path& git_folder, const fs::path& checkout) const {
  if (std::error_code absent; !fs::exists(git_folder, absent)) return std::nullopt;
  Repository inner;
  inner.program_ = program_;
  inner.is_submodule_ = true;
  inner.environment_ = environment_;
  for (const char* variable : kLocalVariables) inner.environment_.erase(variable);
  inner.environment_["GIT_DIR"] = git_folder;
  inner.environment_["GIT_WORK_TREE"] = inner.checkout_ = checkout;
  std::string complaint;
  return inner.locate(complaint) ? std::optional(std::move(inner)) : std::nullopt;
}

std::optional<Repository> Repository::submodule_at(const std::string& path) const {
  const fs::path folder = checkout_ / path;
  std::error_code absent;
  const bool is_real_folder = !checkout_.empty() && fs::canonical(folder, absent) == folder;
  return is_real_folder ? submodule(folder / ".git", folder) : std::nullopt;
}

std::optional<Repository> Repository::stored_submodule(const std::string& name) const {
  if (!stays_inside(name)) return std::nullopt;
  for (const fs::path& folder : {git_folder_ / "modules" / name, common_folder_ / "modules" / name}) {
    // Git would stop at the working tree that its configuration names, which may be gone.
    if (std::optional<Repository> inner = submodule(folder, folder)) {
      inner->checkout_.clear();
      return inner;
    }
  }
  return std::nullopt;
}

Repository Repository::without_filters() const {
  Repository plain = *this;
  // Unlike -c, this option takes a key with any character in it.
  plain.environment_["EQUIV_EMPTY"] = "";
  for (const std::string& filter : sections("filter")) {
    for (const char* key : {"clean", "process", "required"})
      plain.options_.push_back(fmt::format("--config-env=filter.{}.{}=EQUIV_EMPTY", filter, key));
  }
  return plain;
}

Repository Repository::with_objects_in(const fs::path& folder) const {
  Repository diverted = *this;
  diverted.environment_["GIT_OBJECT_DIRECTORY"] = folder;
  diverted.environment_.erase("GIT_ALTERNATE_OBJECT_DIRECTORIES");
  return diverted;
}

Completion Repository::run(const Call& call) const {
  Variables variables = environment_;
  variables["GIT_OPTIONAL_LOCKS"] = "0";
  variables["GIT_TERMINAL_PROMPT"] = "0";
  if (!call.may_fetch) {
    variables["GIT_NO_LAZY_FETCH"] = "1";
    variables["GIT_ALLOW_PROTOCOL"] = "";  // for a git that is too old to know the other
  }
  Command command{.arguments = {program_},
                  .directory = checkout_,
                  .input = call.input,
                  .memory_limit = std::numeric_limits<std::uint64_t>::max()};  // mapped packs would count
  for (const char* setting : kSettings) append(command.arguments, {"-c", setting});
  append(command.arguments, options_);
  append(command.arguments, call.arguments);
  for (const auto& [name, value] : variables) command.environment.push_back(name + '=' + value);
  return equiv::run(command);
}

std::string Repository::output(const Call& call, const std::string& failure) const {
  Completion completion = run(call);
  if (!completion.succeeded()) throw SetupError(failure + ": " + complaint_of(completion));
  if (completion.output.size() >= kLongestOutput) throw SetupError(failure + ": git's answer is over 64 MiB");
  return std::move(completion.output);
}

const Repository::Variables& Repository::configuration() const {
  return configuration_->get("", [&] {
    return as_map(split(output({{"config", "--list", "-z"}}, "cannot read git's configuration"), '\0'), '\n');
  });
}

std::vector<std::string> Repository::sections(const std::string& kind) const {
  std::vector<std::string> names;
  const std::size_t start = kind.size() + 1;
  for (const auto& [key, value] : configuration()) {
    if (!key.starts_with(kind + '.') || key.rfind('.') < start) continue;
    std::string name = key.substr(start, key.rfind('.') - start);
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  }
  return names;
}

std::vector<std::string> Repository::promisors() const {
  const auto is_set = [&](const std::string& key, const std::string& value) {
    const auto found = configuration().find(key);
    return found != configuration().end() && found->second == value;
  };
  std::vector<std::string> remotes = sections("remote");
  std::erase_if(remotes, [&](const std::string& remote) {
    return !is_set("remote." + remote + ".promisor", "true") && !is_set("extensions.partialclone", remote);
  });
  return remotes;
}

std::string Repository::empty_tree() const {
  return std::string(trimmed(output({{"hash-object", "-t", "tree", "--stdin"}}, "cannot name the empty tree")));
}

std::string Repository::fetch_command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> words{"git"};
  if (is_submodule_) append(words, {"-C", checkout_.empty() ? git_folder_ : checkout_});
  if (is_submodule_ && checkout_.empty()) words.emplace_back("--work-tree=.");
  words.emplace_back("fetch");
  append(words, arguments);
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::to_string(fmt::join(words, " "));
}

std::string complaint_of(const Completion& completion) {
  std::vector<std::string_view> lines;
  for (std::string_view line : split(completion.errors, '\n')) {
    if (line.starts_with("hint:") || line.starts_with("warning:") || trimmed(line).empty()) continue;
    if (line.starts_with("fatal:") || line.starts_with("error:")) line.remove_prefix(line.find(':') + 1);
    lines.push_back(trimmed(line));
  }
  return lines.empty() ? "git " + completion.describe() : fmt::to_string(fmt::join(lines, " "));
}

bool stays_inside(std::string_view path) {
  const auto is_name = [](std::string_view part) { return !part.empty() && part != "." && part != ".."; };
  return !path.empty() && !path.ends_with('/') && std::ranges::all_of(split(path, '/'), is_name);
}

}  // namespace equiv::gate::git
