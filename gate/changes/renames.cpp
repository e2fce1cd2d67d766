#include "gate/changes/renames.h"

#include <set>
#include <tuple>

#include "core/model/text.h"
#include "gate/git/diff.h"

namespace equiv::gate {
namespace {

// As with git, half of the lines must be the same. Here an unchanged file name counts for nearly as much.
constexpr int kLeastSimilarity = 50;
constexpr int kForTheSameName = 40;
// Beyond git's limit of 1,000 files a side, only those of one name or one text are compared.
constexpr std::size_t kMostPairs = 1'000'000;

struct Candidate {
  std::string path;
  std::string name;
  std::string_view text;
  git::SimilaritySignature signature;
};

std::vector<Candidate> only_in(const probe::Tree& tree, const probe::Tree& other) {
  std::vector<Candidate> candidates;
  for (const std::string& path : tree.files()) {
    if (other.files().contains(path) || !probe::is_code(path) || tree.owner_of(path) == probe::Owner::Test) continue;
    const std::string_view text = tree.text(path);
    if (!trimmed(text).empty())
      candidates.push_back({path, fs::path(path).filename(), text, git::SimilaritySignature(std::string(text))});
  }
  return candidates;
}

}  // namespace

std::map<std::string, std::string> find_renames(const Both<const probe::Tree*>& trees) {
  const auto files = for_both([&](Side side) { return only_in(*trees[side], *trees[other(side)]); });
  const bool are_few = files.before.size() * files.after.size() <= kMostPairs;
  std::set<std::tuple<int, std::string_view, std::string_view>, std::greater<>> ranked;
  for (const Candidate& come : files.after) {
    for (const Candidate& gone : files.before) {
      if (!are_few && come.name != gone.name && come.text != gone.text) continue;
      const int score = come.signature.similarity(gone.signature) + (come.name == gone.name ? kForTheSameName : 0);
      // A sample of the lines does not tell an exact copy from a near one.
      if (score >= kLeastSimilarity) ranked.emplace(score + (come.text == gone.text ? 1 : 0), come.path, gone.path);
    }
  }
  std::map<std::string, std::string> renames;
  std::set<std::string_view> taken;
  for (const auto& [score, now, was] : ranked) {
    if (!renames.contains(std::string(now)) && taken.insert(was).second) renames.emplace(now, was);
  }
  return renames;
}

}  // namespace equiv::gate
