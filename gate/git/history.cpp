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

// The commit or tree that git takes a name for, if the repository has it.
std::optional<std::string> look_up(const Repository& repository, const std::string& name) {
  if (name.find('\n') != std::string::npos) throw SetupError(fmt::format("cannot find the revision '{}'", name));
  const std::optional<Object> object = repository.look_up(name);
  if (!object) return std::nullopt;
  if (object->type == Object::Type::Blob) throw SetupError(fmt::format("'{}' is a file, not a commit", name));
  if (object->type == Object::Type::Ambiguous)
    throw SetupError(fmt::format("'{}' fits several objects; give more digits", name));
  return object->id;
}

// Follows a route from `commit`, which is its start, to where it breaks off.
MissingRevision dead_end_of(const Repository& repository, const Route& route, std::string commit) {
  std::size_t left = route.length();
  for (const Step& step : route.steps) {
    if (const auto next = look_up(repository, step.times > 1 ? fmt::format("{}~{}", commit, step.times)
                                                             : fmt::format("{}^{}", commit, step.parent))) {
      commit = *next;
      left -= step.times;
      continue;
    }
    if (step.times > 1) {
      const std::vector<Commit> line = repository.ask(&Backend::commits, Flags{commit}, Flags(), Parents::First);
      if (line.empty() || line.size() > step.times) break;
      commit = line.front().id;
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
MissingRevision absence_of(const Repository& repository, const std::string& name) {
  if (name == "HEAD" || name == "@") return {"the branch has no commits yet"};
  // CI services give an id of zeros for what came before a new branch.
  if (!is_branch_name(name) || name.ends_with("_HEAD") || name.find_first_not_of('0') == std::string::npos)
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
  for (const std::string& owner : repository.remotes()) {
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
  return std::ranges::any_of(
      repository.ask(&Backend::commits, Flags{a, b}, bases, Parents::All),
      [&](const Commit& commit) { return commit.parents.empty() && count_parents(repository, commit.id) > 0; });
}

}  // namespace

std::variant<std::string, MissingRevision> find_revision(const Repository& repository, const std::string& name,
                                                         bool with_history) {
  if (std::optional<std::string> id = look_up(repository, name)) return std::move(*id);
  const Route route(name);
  const std::optional<std::string> start = look_up(repository, route.start);
  MissingRevision absence = start ? dead_end_of(repository, route, *start) : absence_of(repository, route.start);
  // What is fetched may join the history at a commit whose parents are hidden.
  if (repository.is_shallow() && (with_history || (!start && !route.steps.empty()))) absence.unshallow = true;
  absence.explanation = fmt::format("cannot find the revision '{}': {}", name, absence.explanation);
  return absence;
}

std::variant<std::vector<std::string>, MissingRevision> find_merge_bases(const Repository& repository,
                                                                         const std::string& a,
                                                                         const std::string& b) try {
  std::vector<std::string> bases = repository.ask(&Backend::merge_bases, a, b);
  const bool is_one_an_ancestor = bases == std::vector{a} || bases == std::vector{b};
  // Of several bases, one may be the other's ancestor by a hidden path.
  if (repository.is_shallow() && !is_one_an_ancestor && (bases.size() > 1 || is_cut_above(repository, a, b, bases))) {
    return MissingRevision{
        .explanation = "this clone is too shallow to tell", .remote = default_remote(repository), .unshallow = true};
  }
  if (bases.empty()) return MissingRevision{"they have no commit in common"};
  return bases;
} catch (const SetupError& error) {
  return MissingRevision{error.what()};
}

std::size_t count_parents(const Repository& repository, const std::string& commit) {
  const auto [text, failure] = repository.ask(&Backend::read, Flags{commit}, Object::Type::Commit).at(0);
  if (!failure.empty()) throw SetupError(fmt::format("cannot read the commit {}: {}", commit, failure));
  const std::string_view header = std::string_view(text).substr(0, text.find("\n\n"));
  return std::ranges::count_if(split(header, '\n'), [](std::string_view line) { return line.starts_with("parent "); });
}

std::string advice_on(const Repository& repository, const std::vector<MissingRevision>& absences) {
  std::vector<std::string> explanations;
  std::map<std::string, std::vector<std::string>> refspecs;  // by remote
  std::size_t deepen = 0;
  bool unshallow = false;
  for (const MissingRevision& absence : absences) {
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
  const std::vector<std::string> remotes = repository.remotes();
  if (std::ranges::count(remotes, "origin") > 0) return "origin";
  return remotes.empty() ? "" : remotes.front();
}

}  // namespace equiv::gate::git
