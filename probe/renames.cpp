#include "probe/renames.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

// As with git, half of the lines must be the same. Here an unchanged file name counts for nearly as much.
constexpr double kLeastLikeness = 0.5;
constexpr double kForTheSameName = 0.4;
// A line that many of the files have, such as a brace or a licence, tells nothing and would make the search quadratic.
constexpr std::size_t kMostHolders = 8;

struct Candidate {
  std::string path;
  std::set<std::string_view> lines;
};

std::vector<Candidate> only_in(const Tree& tree, const Tree& other) {
  std::vector<Candidate> candidates;
  for (const std::string& path : tree.files()) {
    if (other.files().contains(path) || !is_code(path) || tree.owner_of(path) == Owner::Test) continue;
    Candidate& candidate = candidates.emplace_back(Candidate{path});
    for (const std::string_view line : split(tree.text(path), '\n')) candidate.lines.insert(trimmed(line));
    candidate.lines.erase("");
  }
  return candidates;
}

double likeness(const Candidate& a, const Candidate& b) {
  const auto shared = std::ranges::count_if(a.lines, [&](std::string_view line) { return b.lines.contains(line); });
  return static_cast<double>(shared) / static_cast<double>(std::max({a.lines.size(), b.lines.size(), std::size_t{1}})) +
         (fs::path(a.path).filename() == fs::path(b.path).filename() ? kForTheSameName : 0);
}

}  // namespace

std::map<std::string, std::string> find_renames(const Both<const Tree*>& trees) {
  const auto files = for_both([&](Side side) { return only_in(*trees[side], *trees[other(side)]); });
  std::unordered_map<std::string_view, std::vector<const Candidate*>> holders;
  for (const Candidate& gone : files.before) {
    for (const std::string_view line : gone.lines) holders[line].push_back(&gone);
  }
  std::set<std::tuple<double, std::string, std::string>, std::greater<>> ranked;
  for (const Candidate& come : files.after) {
    std::set<const Candidate*> compared;
    for (const std::string_view line : come.lines) {
      const auto found = holders.find(line);
      if (found != holders.end() && found->second.size() <= kMostHolders)
        compared.insert(found->second.begin(), found->second.end());
    }
    for (const Candidate* gone : compared) ranked.emplace(likeness(*gone, come), come.path, gone->path);
  }
  std::map<std::string, std::string> renames;
  std::set<std::string> taken;
  for (const auto& [score, now, was] : ranked) {
    if (score >= kLeastLikeness && !renames.contains(now) && taken.insert(was).second) renames.emplace(now, was);
  }
  return renames;
}

}  // namespace equiv::probe
