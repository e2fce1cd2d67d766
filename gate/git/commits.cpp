#include "gate/git/commits.h"

#include "core/model/flags.h"
#include "core/model/obstacle.h"
#include "core/model/text.h"
#include "gate/git/history.h"

namespace equiv::gate::git {
namespace {

// Unlike git log, it heeds none of the user's preferences.
std::string rev_list(const Repository& repository, std::vector<std::string> arguments, const std::string& tip,
                     const std::vector<std::string>& excluded) {
  arguments.insert(arguments.begin(), "rev-list");
  arguments.push_back(tip);
  for (const std::string& id : excluded) arguments.push_back('^' + id);
  arguments.emplace_back("--");
  return repository.output({arguments}, "cannot list the commits");
}

// One line a field, after the line "commit ID" with which git opens each.
constexpr const char* kFormat =
    "--format=short %h%nparents %P%nsubject %s%ntrailers %(trailers:only,unfold,separator=%x00)";

std::vector<Commit> parse_commits(std::string_view text) {
  std::vector<Commit> commits;
  for (const std::string_view line : split(text, '\n')) {
    const std::string_view key = line.substr(0, line.find(' '));
    const std::string_view value = trimmed(line.substr(key.size()));
    if (key == "commit") commits.push_back({.id = std::string(value)});
    if (key == "short") commits.back().short_id = value;
    if (key == "subject") commits.back().subject = value;
    if (key == "parents") {
      for (const std::string_view parent : split(value, ' ')) commits.back().parents.emplace_back(parent);
    }
    if (key == "trailers") {
      for (const std::string_view trailer : split(value, '\0')) commits.back().trailers.emplace_back(trailer);
    }
  }
  return commits;
}

}  // namespace

std::vector<Commit> commits_between(const Repository& repository, const Both<std::string>& ends,
                                    const std::vector<std::string>& options) {
  if (ends.after.empty()) return {};
  Flags arguments{"--reverse", "--topo-order", "--encoding=UTF-8", kFormat};
  append(arguments, options);
  std::vector<Commit> commits = parse_commits(rev_list(repository, arguments, ends.after, {ends.before}));
  for (const Commit& commit : commits) {
    if (!commit.parents.empty() || !repository.is_shallow() || count_parents(repository, commit.id) == 0) continue;
    throw SetupError(advice_on(
        repository, {{.explanation = "cannot list the commits: this clone's history ends at " + commit.short_id,
                      .remote = default_remote(repository),
                      .unshallow = true}}));
  }
  return commits;
}

Commit describe_commit(const Repository& repository, const std::string& id) {
  return parse_commits(rev_list(repository, {"--max-count=1", "--encoding=UTF-8", kFormat}, id, {})).at(0);
}

std::vector<std::string> midpoints_of(const Repository& repository, const std::string& bad,
                                      const std::vector<std::string>& good, const std::vector<std::string>& options) {
  Flags arguments{"--bisect-all"};
  append(arguments, options);
  const std::string listing = rev_list(repository, arguments, bad, good);
  std::vector<std::string> ids;
  for (const std::string_view line : split(listing, '\n')) ids.emplace_back(line.substr(0, line.find(' ')));
  return ids;
}

std::string head_of(const Repository& repository) {
  return std::string(trimmed(repository.run({{"rev-parse", "--quiet", "--verify", "HEAD"}}).output));
}

}  // namespace equiv::gate::git
