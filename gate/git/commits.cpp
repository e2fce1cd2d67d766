#include "gate/git/commits.h"

#include <algorithm>
#include <set>

#include "core/model/flags.h"
#include "gate/git/history.h"

namespace equiv::gate::git {
namespace {

// Each node's edges lead to lower ones.
std::size_t count_reachable(const std::vector<std::vector<std::size_t>>& edges, std::size_t start) {
  std::vector<char> is_reached(start + 1);
  is_reached[start] = 1;
  for (std::size_t i = start + 1; i-- > 0;) {
    for (const std::size_t next : edges[i]) is_reached[next] |= is_reached[i];
  }
  return std::ranges::count(is_reached, 1);
}

}  // namespace

std::vector<Commit> commits_between(const Repository& repository, const Both<std::string>& ends, Parents parents) {
  if (ends.after.empty()) return {};
  std::vector<Commit> commits = repository.ask(&Backend::commits, Flags{ends.after}, Flags{ends.before}, parents);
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
  return repository.ask(&Backend::commits, Flags{id}, Flags(), Parents::None).at(0);
}

std::vector<std::string> midpoints_of(const Repository& repository, const std::string& bad,
                                      const std::vector<std::string>& good, Parents parents) {
  const std::vector<Commit> commits = repository.ask(&Backend::commits, Flags{bad}, good, parents);
  std::map<std::string_view, std::size_t> positions;
  std::vector<std::vector<std::size_t>> earlier(commits.size());  // the parents of each that are among them
  std::vector<std::size_t> reach(commits.size());                 // how many of them each has, itself included
  std::set<std::pair<std::size_t, std::string>> ranked;           // by the larger of the two parts that it leaves
  for (std::size_t i = 0; i < commits.size(); ++i) {
    positions[commits[i].id] = i;
    for (const std::string& parent : commits[i].parents) {
      if (positions.contains(parent)) earlier[i].push_back(positions[parent]);
    }
    reach[i] = earlier[i].size() == 1 ? reach[earlier[i].front()] + 1 : count_reachable(earlier, i);
    ranked.emplace(std::max(reach[i], commits.size() - reach[i]), commits[i].id);
  }
  std::vector<std::string> ids;
  for (const auto& [larger_part, id] : ranked) ids.push_back(id);
  return ids;
}

std::string head_of(const Repository& repository) { return repository.look_up("HEAD").value_or(Object{}).id; }

}  // namespace equiv::gate::git
