#include "probe/test_uses.h"

#include <algorithm>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

// Each costs a parse.
constexpr std::size_t kMostTests = 3;

// Those that have the most of the words come first.
std::vector<Recipe> tests_with(const Recipes& recipes, const std::set<std::string>& words) {
  const Tree& tree = recipes.tree();
  std::vector<std::string> paths;
  std::ranges::copy_if(tree.files(), std::back_inserter(paths),
                       [&](const std::string& path) { return is_code(path) && tree.is_for_trying_out(path); });
  tree.snapshot().prefetch(paths);
  std::map<std::string, std::ptrdiff_t> counts;
  for (const std::string& path : paths) {
    const auto count = std::ranges::count_if(words, [&](const auto& word) { return mentions(tree.text(path), word); });
    if (count > 0) counts[path] = count;
  }
  const bool is_in_headers =
      std::ranges::any_of(counts, [](const auto& file) { return kind_of(file.first) == FileKind::Header; });

  std::multimap<std::ptrdiff_t, Recipe, std::greater<>> ranked;
  for (const std::string& path : paths) {
    if (kind_of(path) != FileKind::Source || language_of(path) != Language::Cxx) continue;
    if (!is_in_headers && !counts.contains(path)) continue;
    Recipe recipe = recipes.recipe_for(path, kInferredIncludes);
    std::ptrdiff_t count = 0;
    for (const std::string& file : recipe.likely_sources) count += counts.contains(file) ? counts.at(file) : 0;
    if (count > 0) ranked.emplace(count, std::move(recipe));
  }
  std::vector<Recipe> tests;
  for (auto& [count, recipe] : ranked) {
    if (tests.size() < kMostTests) tests.push_back(std::move(recipe));
  }
  return tests;
}

}  // namespace

std::vector<Instantiation> uses_in_tests(const Recipes& recipes, const std::set<std::string>& words, Indexer& indexer) {
  if (words.empty()) return {};
  const std::vector<Recipe> tests = tests_with(recipes, words);
  std::vector<std::vector<Instantiation>> by_test(tests.size());
  parallel_for(tests.size(), indexer.jobs(),
               [&](std::size_t i) { by_test[i] = indexer.uses_in(recipes.tree(), tests[i]); });
  std::vector<Instantiation> uses;
  for (const std::vector<Instantiation>& some : by_test) uses.insert(uses.end(), some.begin(), some.end());
  return uses;
}

}  // namespace equiv::probe
