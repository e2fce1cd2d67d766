#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/model/flags.h"
#include "core/model/text.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"
#include "gate/git/backend.h"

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

// What git said of a failure, on one line.
std::string complaint_of(const ProcessResult& completion) {
  std::vector<std::string_view> lines;
  for (std::string_view line : split(completion.errors, '\n')) {
    if (line.starts_with("hint:") || line.starts_with("warning:") || trimmed(line).empty()) continue;
    if (line.starts_with("fatal:") || line.starts_with("error:")) line.remove_prefix(line.find(':') + 1);
    lines.push_back(trimmed(line));
  }
  return lines.empty() ? "git " + completion.describe() : fmt::to_string(fmt::join(lines, " "));
}

std::string as_lines(std::span<const std::string> ids) { return fmt::format("{}\n", fmt::join(ids, "\n")); }

Backend::Names records_of(std::string_view text, char separator) {
  const std::vector<std::string_view> records = split(text, separator);
  return {records.begin(), records.end()};
}

// `fields` are parted by spaces, and hold the mode and the id at these places.
TreeEntry entry_of(std::string_view fields, std::size_t mode, std::size_t id, std::string path) {
  const Backend::Names words = records_of(fields.substr(0, fields.find('\t')), ' ');
  return {static_cast<unsigned>(std::stoul(words.at(mode), nullptr, 8)), words.at(id), std::move(path)};
}

// Takes "ID TYPE SIZE\nBYTES\n" off what `git cat-file --batch` printed, if all of that is there.
std::optional<std::string_view> take_object(const std::string& opening, std::string_view& answers) {
  if (!answers.starts_with(opening)) return std::nullopt;
  std::size_t size = 0;
  const char* line_end = std::from_chars(answers.data() + opening.size(), answers.data() + answers.size(), size).ptr;
  const std::size_t start = line_end - answers.data() + 1;
  if (start + size >= answers.size()) return std::nullopt;
  const std::string_view bytes = answers.substr(start, size);
  answers.remove_prefix(start + size + 1);
  return bytes;
}

struct Call {
  Flags arguments;
  std::string input;
  bool may_fetch = false;  // what a partial clone lacks, from its remote
};

class GitCommand : public Backend {
 public:
  GitCommand(fs::path program, RepositoryPaths location)
      : program_(std::move(program)), location_(std::move(location)) {
    if (location_.git_folder.empty()) return;
    environment_["GIT_DIR"] = location_.git_folder;
    if (location_.is_submodule) {
      for (const char* variable : kLocalVariables) environment_.erase(variable);
      // Git would stop at the working tree that its configuration names, which may be gone.
      environment_["GIT_WORK_TREE"] = location_.git_folder;
    }
    if (!location_.checkout.empty()) environment_["GIT_WORK_TREE"] = location_.checkout;
    if (location_.objects.empty()) return;
    environment_["GIT_OBJECT_DIRECTORY"] = location_.objects;
    environment_.erase("GIT_ALTERNATE_OBJECT_DIRECTORIES");
  }

  RepositoryPaths locate() override {
    const ProcessResult found = run({{"rev-parse", "--is-shallow-repository", "--path-format=absolute", "--git-dir",
                                      "--git-common-dir", "--show-toplevel"}});
    // Without a working tree, git fails at the last question, having answered the others.
    const Names lines = records_of(found.output, '\n');
    if (lines.size() != (found.succeeded() ? 4 : 3))
      throw SetupError(found.succeeded() ? "git is older than 2.31, or the path has a line break"
                                         : complaint_of(found));
    const bool has_checkout = found.succeeded() && !(location_.is_submodule && location_.checkout.empty());
    return {lines[1],
            has_checkout ? fs::canonical(lines[3]) : "",
            location_.is_submodule,
            location_.objects,
            lines[2],
            lines[0] == "true"};
  }

  Configuration configuration() override {
    return as_map(split(output({{"config", "--list", "-z"}}, "cannot read git's configuration"), '\0'), '\n');
  }

  std::optional<Object> look_up(const std::string& revision) override {
    const std::string answer = output({{"cat-file", "--batch-check=%(objectname) %(objecttype)"}, revision + '\n'},
                                      fmt::format("cannot find the revision '{}'", revision));
    const std::string id = answer.substr(0, answer.find(' '));
    using enum Object::Type;
    for (const auto& [word, type] :
         {std::pair(" commit\n", Commit), {" tree\n", Tree}, {" blob\n", Blob}, {" ambiguous\n", Ambiguous}}) {
      if (answer.ends_with(word)) return Object{id, type};
    }
    return answer.ends_with(" tag\n") ? look_up(id + "^{}") : std::nullopt;
  }

  bool is_head_unborn() override {
    return run({{"symbolic-ref", "--quiet", "HEAD"}}).succeeded() &&
           !run({{"rev-parse", "--quiet", "--verify", "HEAD"}}).succeeded();
  }

  std::map<std::string, std::string> tags() override {
    std::map<std::string, std::string> ids;
    // An annotated tag has a second line, which ends in ^{} and names its commit.
    for (std::string line : records_of(run({{"show-ref", "--tags", "--dereference"}}).output, '\n')) {
      if (line.ends_with("^{}")) line.resize(line.size() - 3);
      const std::size_t space = line.find(' ');
      ids[line.substr(space + std::string_view(" refs/tags/").size())] = line.substr(0, space);
    }
    return ids;
  }

  std::vector<Commit> commits(const Names& tips, const Names& excluded, Parents parents) override {
    // Unlike git log, it heeds none of the user's preferences. It opens each commit with the line "commit ID".
    Flags arguments{"rev-list", "--encoding=UTF-8",
                    "--format=short %h%nparents %P%nsubject %s%ntrailers %(trailers:only,unfold,separator=%x00)"};
    append(arguments, parents == Parents::None ? Flags{"--max-count=1"} : Flags{"--reverse", "--topo-order"});
    if (parents == Parents::First) arguments.emplace_back("--first-parent");
    append(arguments, tips);
    for (const std::string& id : excluded) arguments.push_back('^' + id);
    arguments.emplace_back("--");
    std::vector<Commit> commits;
    for (const std::string_view line : records_of(output({arguments}, "cannot list the commits"), '\n')) {
      const std::string_view key = line.substr(0, line.find(' '));
      const std::string_view value = trimmed(line.substr(key.size()));
      if (key == "commit") commits.push_back({.id = std::string(value)});
      if (key == "short") commits.back().short_id = value;
      if (key == "subject") commits.back().subject = value;
      if (key == "parents") commits.back().parents = records_of(value, ' ');
      if (key == "trailers") commits.back().trailers = records_of(value, '\0');
    }
    return commits;
  }

  Names merge_bases(const std::string& a, const std::string& b) override {
    const ProcessResult found = run({{"merge-base", "--all", a, b}});
    if (!found.succeeded() && !found.errors.empty()) throw SetupError(complaint_of(found));
    return records_of(found.output, '\n');
  }

  std::vector<BlobContent> read(std::span<const std::string> ids, Object::Type type) override {
    std::vector<BlobContent> contents;
    if (ids.empty()) return contents;
    const ProcessResult completion = run({{"cat-file", "--batch", "--buffer"}, as_lines(ids)});
    std::string_view answers = completion.output;
    for (const std::string& id : ids) {
      if (const auto bytes = take_object(id + (type == Object::Type::Blob ? " blob " : " commit "), answers)) {
        contents.push_back({.bytes = std::string(*bytes)});
      } else if (const std::string missing = id + " missing\n"; answers.starts_with(missing)) {
        answers.remove_prefix(missing.size());
        contents.push_back({.failure = "the repository lacks its blob, " + id});
      } else {
        break;
      }
    }
    // The answers stop short at a damaged blob, or where there were too many bytes to keep. Halving isolates either.
    const std::span<const std::string> rest = ids.subspan(contents.size());
    if (ids.size() == 1 && !rest.empty())
      return {{.failure = completion.succeeded() ? "it is not a file of under 64 MiB" : complaint_of(completion)}};
    for (const auto half : {rest.first(rest.size() / 2), rest.subspan(rest.size() / 2)})
      std::ranges::move(read(half, type), std::back_inserter(contents));
    return contents;
  }

  std::map<std::string, std::string> fetch(const Names& ids, const Names& remotes) override {
    Names absent = absent_among(ids);
    std::string cause = "GIT_NO_LAZY_FETCH is set";
    const auto forbidden = environment_.find("GIT_NO_LAZY_FETCH");
    for (const std::string& remote : remotes) {
      if (absent.empty() || (forbidden != environment_.end() && is_listed(forbidden->second, "1 true"))) break;
      // As git fetches what it finds missing.
      cause = complaint_of(run({.arguments = {"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags",
                                              "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none",
                                              "--stdin", "--", remote},
                                .input = as_lines(absent),
                                .may_fetch = true}));
      absent = absent_among(absent);
    }
    std::map<std::string, std::string> causes;
    for (const std::string& id : absent) causes[id] = cause;
    return causes;
  }

  std::vector<TreeEntry> tree(const std::string& id) override {
    // A treeless clone fetches a tree with all the trees below it.
    const Call call{.arguments = {"ls-tree", "-r", "-z", "--full-tree", id}, .may_fetch = true};
    std::vector<TreeEntry> entries;
    for (const std::string& record : records_of(output(call, "cannot list the files of " + id), '\0'))
      entries.push_back(entry_of(record, 0, 2, record.substr(record.find('\t') + 1)));  // MODE TYPE ID\tPATH
    return entries;
  }

  std::vector<TreeEntry> staged() override {
    // Unlike ls-files, a comparison with nothing tells an empty file from one that is only intended to be added.
    const Call call{.arguments = {"diff-index", "--cached", "--raw", "-z", "--ita-invisible-in-index",
                                  "--ignore-submodules=none", empty_tree(configuration()), "--"},
                    .may_fetch = true};
    const Names records = records_of(output(call, "cannot read the index"), '\0');
    std::vector<TreeEntry> entries;
    for (std::size_t i = 0; i + 1 < records.size(); i += 2)  // :0 MODE 0 ID STATUS, and then PATH
      entries.emplace_back(entry_of(records[i], 1, 3, records[i + 1])).is_conflicted = records[i].ends_with('U');
    return entries;
  }

  WorktreeStatus status() override {
    const Call call{.arguments = without_filters({"ls-files", "-z", "-v", "--stage", "--cached", "--modified",
                                                  "--others", "--exclude-standard"}),
                    .may_fetch = true};
    WorktreeStatus status;
    for (const std::string& record : records_of(output(call, "cannot list the working tree"), '\0')) {
      const char tag = record.front();  // "? PATH", or "TAG MODE ID STAGE\tPATH"
      const std::string path = record.substr(tag == '?' ? 2 : record.find('\t') + 1);
      if (tag != '?') status.index.push_back(entry_of(record, 1, 2, path));
      // Only H says that git looked and found no change. With a slash it is another repository, and not a submodule.
      if (tag != 'H' && !path.ends_with('/'))
        (tag == 'S' || tag == 's' ? status.skipped : status.doubtful).push_back(path);
    }
    return status;
  }

  Names ignored() override {
    const Call call{{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}};
    return records_of(output(call, "cannot list the ignored files"), '\0');
  }

  Names store(std::span<const std::string> paths) override {
    Call call{without_filters({"-c", "core.looseCompression=0", "-c", "core.safecrlf=false", "-c", "core.fsync=none",
                               "hash-object", "-w", "--stdin-paths"})};
    for (const std::string& path : paths) {
      call.input += '"';
      for (const unsigned char c : path)
        call.input +=
            c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
      call.input += "\"\n";
    }
    return records_of(run(call).output, '\n');
  }

 private:
  ProcessResult run(const Call& call) const {
    std::map<std::string, std::string> variables = environment_;
    variables["EQUIV_EMPTY"] = "";
    variables["GIT_OPTIONAL_LOCKS"] = "0";
    variables["GIT_TERMINAL_PROMPT"] = "0";
    if (!call.may_fetch) {
      variables["GIT_NO_LAZY_FETCH"] = "1";
      variables["GIT_ALLOW_PROTOCOL"] = "";  // for a git that is too old to know the other
    }
    Command command{.arguments = {program_},
                    .directory = location_.checkout,
                    .input = call.input,
                    .memory_limit = std::numeric_limits<std::uint64_t>::max()};  // mapped packs would count
    for (const char* setting : kSettings) append(command.arguments, {"-c", setting});
    append(command.arguments, call.arguments);
    for (const auto& [name, value] : variables) command.environment.push_back(name + '=' + value);
    return equiv::run(command);
  }

  // What the call prints. If it fails, a SetupError that opens with `failure`.
  std::string output(const Call& call, const std::string& failure) const {
    ProcessResult completion = run(call);
    if (!completion.succeeded()) throw SetupError(failure + ": " + complaint_of(completion));
    if (completion.output.size() >= kLongestOutput) throw SetupError(failure + ": git's answer is over 64 MiB");
    return std::move(completion.output);
  }

  // Turns off the programs that `filter` attributes name. Unlike -c, this option takes a key with any character in it.
  Flags without_filters(Flags arguments) {
    for (const auto& [key, value] : configuration()) {
      if (key.starts_with("filter.")) arguments.insert(arguments.begin(), "--config-env=" + key + "=EQUIV_EMPTY");
    }
    return arguments;
  }

  // In a partial clone, cat-file would stop at the first that is absent.
  Names absent_among(Names ids) const {
    const Call call{
        {"rev-list", "--objects", "--no-object-names", "--ignore-missing", "--missing=allow-any", "--stdin"},
        as_lines(ids)};
    const Names lines = records_of(output(call, "cannot look for it"), '\n');
    const std::set<std::string_view> present(lines.begin(), lines.end());
    std::erase_if(ids, [&](const std::string& id) { return present.contains(id); });
    return ids;
  }

  fs::path program_;
  RepositoryPaths location_;
  std::map<std::string, std::string> environment_ = own_environment();
};

}  // namespace

std::unique_ptr<Backend> command_backend(const RepositoryPaths& location, const std::string& need) {
  const std::optional<fs::path> program = toolchain::find_program("git");
  if (!program) throw SetupError(need + ", and there is no git on the PATH to try instead");
  return std::make_unique<GitCommand>(fs::absolute(*program), location);
}

}  // namespace equiv::gate::git
