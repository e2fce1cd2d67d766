#include "gate/git/history.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/model/flags.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"

namespace equiv::gate::git {
namespace {

constexpr std::size_t kShortestAbbreviation = 7;

// "^2" is {2, 1}, and "~3" is {1, 3}.
struct Step {
  std::size_t parent;
  std::size_t times;
};

// A name, and the steps that lead from there to an ancestor.
struct Route {
  std::string start;
  std::vector<Step> steps;

  explicit Route(std::string name) : start(std::move(name)) {
    for (const std::string_view peel : {"^{tree}", "^{commit}", "^{}"}) {
      if (start.ends_with(peel)) start.resize(start.size() - peel.size());
    }
    while (true) {
      const std::size_t at = start.find_last_not_of("0123456789");
      if (at == std::string::npos || (start[at] != '~' && start[at] != '^')) break;
      std::uint32_t number = 1;
      if (std::from_chars(start.data() + at + 1, start.data() + start.size(), number).ec ==
          std::errc::result_out_of_range)
        break;
      if (number > 0) steps.insert(steps.begin(), start[at] == '~' ? Step{1, number} : Step{number, 1});
      start.resize(at);
    }
  }

  std::size_t length() const {
    std::size_t sum = 0;
    for (const Step& step : steps) sum += step.times;
    return sum;
  }
};

std::vector<std::string> lines_of(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

// The commit or tree that git takes a name for, if the repository has it.
std::optional<std::string> look_up(const Repository& repository, const std::string& name) {
  const std::string failure = fmt::format("cannot find the revision '{}'", name);
  if (name.find('\n') != std::string::npos) throw SetupError(failure);
  const Completion completion =
      repository.run({{"cat-file", "--batch-check=%(objectname) %(objecttype)"}, name + '\n'});
  // A partial clone that may not fetch fails on what others call missing.
  if (!completion.succeeded() && repository.promisors().empty())
    throw SetupError(failure + ": " + complaint_of(completion));
  const std::string_view answer = trimmed(completion.output);
  std::string id(answer.substr(0, answer.find(' ')));
  if (answer.ends_with(" commit") || answer.ends_with(" tree")) return id;
  if (answer.ends_with(" tag")) return look_up(repository, id + "^{}");
  if (answer.ends_with(" blob")) throw SetupError(fmt::format("'{}' is a file, not a commit", name));
  if (answer.ends_with(" ambiguous"))
    throw SetupError(fmt::format("'{}' fits several objects; give more digits", name));
  return std::nullopt;
}

// Follows a route from `commit`, which is its start, to where it breaks off.
Absence dead_end_of(const Repository& repository, const Route& route, std::string commit) {
  std::size_t left = route.length();
  for (const Step& step : route.steps) {
    if (const auto next = look_up(repository, step.times > 1 ? fmt::format("{}~{}", commit, step.times)
                                                             : fmt::format("{}^{}", commit, step.parent))) {
      commit = *next;
      left -= step.times;
      continue;
    }
    if (step.times > 1) {
      const std::vector<std::string> line =
          lines_of(repository.output({{"rev-list", "--first-parent", commit, "--"}}, "cannot walk the history"));
      if (line.empty() || line.size() > step.times) break;
      commit = line.back();
      left -= line.size() - 1;
    }
    const std::size_t parents = count_parents(repository, commit);
    if (parents == 0) {
      return {.explanation =
                  fmt::format("{0} is the first commit; to compare it with the empty tree, name '{0}^!'", commit),
              .root = left == 1 && step.parent == 1 ? commit : ""};
    }
    if (parents < step.parent) return {fmt::format("{} has no parent number {}", commit, step.parent)};
    if (!repository.is_shallow()) break;
    return {.explanation = "this clone is shallow",
            .remote = default_remote(repository),
            .refspecs = {commit},
            .deepen = left};
  }
  return {"the history is damaged"};
}

std::vector<std::string> under_its_name(const std::string& ref) { return {ref + ':' + ref}; }

// What to fetch so that a name that is not known here comes to be.
Absence absence_of(const Repository& repository, const std::string& name) {
  if (name == "HEAD" || name == "@") return {"the branch has no commits yet"};
  const bool is_ref_name =
      !name.starts_with('-') && repository.run({{"check-ref-format", "--allow-onelevel", name}}).succeeded();
  // CI services give an id of zeros for what came before a new branch.
  if (!is_ref_name || name.ends_with("_HEAD") || name.find_first_not_of('0') == std::string::npos)
    return {"there is no such commit"};
  const std::string remote = default_remote(repository);
  if (remote.empty()) return {"it is not in this repository, which has no remote to fetch it from"};

  const std::string explanation = "it is not in this clone";
  if (name.size() >= kShortestAbbreviation &&
      std::ranges::all_of(name, [](unsigned char c) { return std::isxdigit(c) != 0; })) {
    if (name.size() == repository.empty_tree().size()) return {explanation, remote, {name}};
    // No remote takes a short id, and it may as well be a tag that is a date.
    return {.explanation = explanation,
            .remote = remote,
            .refspecs = {fmt::format("+refs/heads/*:refs/remotes/{}/*", remote), "refs/tags/*:refs/tags/*"},
            .unshallow = repository.is_shallow()};
  }
  for (const std::string& owner : repository.sections("remote")) {
    for (const std::string& prefix : {owner + '/', "remotes/" + owner + '/', "refs/remotes/" + owner + '/'}) {
      if (!(name + '/').starts_with(prefix)) continue;
      const std::string branch = name.size() > prefix.size() ? name.substr(prefix.size()) : "HEAD";
      const std::string there = branch == "HEAD" ? branch : "refs/heads/" + branch;
      return {explanation, owner, {fmt::format("+{}:refs/remotes/{}/{}", there, owner, branch)}};
    }
  }
  if (name.starts_with("refs/")) return {explanation, remote, under_its_name(name)};
  if (name.starts_with("tags/") || name.starts_with("heads/"))
    return {explanation, remote, under_its_name("refs/" + name)};
  if (look_up(repository, fmt::format("refs/remotes/{}/{}", remote, name))) {
    return {fmt::format("this clone has only {}/{}", remote, name), remote, under_its_name("refs/heads/" + name)};
  }
  // Only the remote knows whether it is a branch or a tag; the pattern fits either.
  return {explanation, remote, under_its_name("refs/*/" + name)};
}

// Whether the history of `a` or `b` is cut off before it reaches `bases`. A better base may lie beyond such a cut.
bool is_cut_above(const Repository& repository, const std::string& a, const std::string& b,
                  const std::vector<std::string>& bases) {
  Call call{{"rev-list", "--max-parents=0", a, b, "--not"}};
  append(call.arguments, bases);
  call.arguments.emplace_back("--");
  return std::ranges::any_of(lines_of(repository.output(call, "cannot walk the history")),
                             [&](const std::string& end) { return count_parents(repository, end) > 0; });
}

}  // namespace

std::variant<std::string, Absence> find_revision(const Repository& repository, const std::string& name,
                                                 bool with_history) {
  if (std::optional<std::string> id = look_up(repository, name)) return std::move(*id);
  const Route route(name);
  const std::optional<std::string> start = look_up(repository, route.start);
  Absence absence = start ? dead_end_of(repository, route, *start) : absence_of(repository, route.start);
  // What is fetched may join the history at a commit whose parents are hidden.
  if (repository.is_shallow() && (with_history || (!start && !route.steps.empty()))) absence.unshallow = true;
  absence.explanation = fmt::format("cannot find the revision '{}': {}", name, absence.explanation);
  return absence;
}

std::variant<std::vector<std::string>, Absence> find_merge_bases(const Repository& repository, const std::string& a,
                                                                 const std::string& b) {
  const Completion found = repository.run({{"merge-base", "--all", a, b}});
  if (!found.succeeded() && !found.errors.empty()) return Absence{complaint_of(found)};
  std::vector<std::string> bases = lines_of(found.output);
  const bool is_one_an_ancestor = bases == std::vector{a} || bases == std::vector{b};
  // Of several bases, one may be the other's ancestor by a hidden path.
  if (repository.is_shallow() && !is_one_an_ancestor && (bases.size() > 1 || is_cut_above(repository, a, b, bases))) {
    return Absence{
        .explanation = "this clone is too shallow to tell", .remote = default_remote(repository), .unshallow = true};
  }
  if (bases.empty()) return Absence{"they have no commit in common"};
  return bases;
}

std::size_t count_parents(const Repository& repository, const std::string& commit) {
  const std::string text = repository.output({{"cat-file", "commit", commit}}, "cannot read the commit " + commit);
  const std::string_view header = std::string_view(text).substr(0, text.find("\n\n"));
  return std::ranges::count_if(split(header, '\n'), [](std::string_view line) { return line.starts_with("parent "); });
}

std::string advice_on(const Repository& repository, const std::vector<Absence>& absences) {
  std::vector<std::string> explanations;
  std::map<std::string, std::vector<std::string>> refspecs;  // by remote
  std::size_t deepen = 0;
  bool unshallow = false;
  for (const Absence& absence : absences) {
    explanations.push_back(absence.explanation);
    if (absence.remote.empty()) continue;
    std::vector<std::string>& wanted = refspecs[absence.remote];
    if (wanted != absence.refspecs) append(wanted, absence.refspecs);
    deepen = std::max(deepen, absence.deepen);
    unshallow = unshallow || absence.unshallow;
  }

  std::vector<std::string> commands;
  for (const auto& [remote, wanted] : refspecs) {
    std::vector<std::string> arguments;
    if (commands.empty() && (unshallow || deepen > 0))
      arguments.push_back(unshallow ? "--unshallow" : fmt::format("--deepen={}", deepen));
    arguments.push_back(remote);
    append(arguments, wanted);
    commands.push_back(repository.fetch_command(arguments));
  }
  if (!commands.empty()) explanations.push_back(fmt::format("run: {}", fmt::join(commands, " && ")));
  return fmt::to_string(fmt::join(explanations, "; "));
}

std::string default_remote(const Repository& repository) {
  const std::vector<std::string> remotes = repository.sections("remote");
  if (std::ranges::count(remotes, "origin") > 0) return "origin";
  return remotes.empty() ? "" : remotes.front();
}

}  // namespace equiv::gate::git
