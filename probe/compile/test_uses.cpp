#include "probe/compile/test_uses.h"

#include <algorithm>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

// Each test that is read costs a parse.
constexpr std::size_t kMostTests = 3;

// How often the words stand in the test's own files, of those words that it also gets from the library.
std::ptrdiff_t count_in(const CompileCommand& test, const Tree& tree, const auto& words_in) {
  std::set<std::string> offered;
  for (const std::string& file : test.likely_sources) {
    if (!tree.is_for_trying_out(file)) offered.insert(words_in(file).begin(), words_in(file).end());
  }
  std::ptrdiff_t count = 0;
  for (const std::string& file : test.likely_sources) {
    if (tree.is_for_trying_out(file))
      count += std::ranges::count_if(words_in(file), [&](const std::string& word) { return offered.contains(word); });
  }
  return count;
}

// Those that have the most of the words come first.
std::vector<CompileCommand> tests_with(const CompileCommands& commands, const std::set<std::string>& words) {
  const Tree& tree = commands.tree();
  std::vector<std::string> paths;
  std::ranges::copy_if(tree.files(), std::back_inserter(paths),
                       [&](const std::string& path) { return is_code(path) && tree.is_for_trying_out(path); });
  tree.snapshot().prefetch(paths);
  Once<std::vector<std::string>> found;
  const auto words_in = [&](const std::string& path) -> const std::vector<std::string>& {
    return found.get(path, [&] {
      std::vector<std::string> some;
      std::ranges::copy_if(words, std::back_inserter(some),
                           [&](const auto& word) { return mentions(tree.text(path), word); });
      return some;
    });
  };
  const bool is_in_headers = std::ranges::any_of(
      paths, [&](const std::string& path) { return kind_of(path) == FileKind::Header && !words_in(path).empty(); });

  std::multimap<std::ptrdiff_t, CompileCommand, std::greater<>> ranked;
  for (const std::string& path : paths) {
    if (kind_of(path) != FileKind::Source || language_of(path) != Language::Cxx) continue;
    if (!is_in_headers && words_in(path).empty()) continue;
    CompileCommand test = commands.command_for(path, kInferredIncludes);
    if (const std::ptrdiff_t count = count_in(test, tree, words_in); count > 0) ranked.emplace(count, std::move(test));
  }
  std::vector<CompileCommand> tests;
  for (auto& [count, test] : ranked) {
    if (tests.size() < kMostTests) tests.push_back(std::move(test));
  }
  return tests;
}

// The test's headers that include nothing of the library's.
std::set<std::string> framework_of(const CompileCommand& test, const CompileCommands& commands) {
  const auto is_library = [&](const std::string& file) { return commands.tree().owner_of(file) == Owner::Library; };
  std::set<std::string> framework = test.likely_sources;
  std::erase_if(framework, [&](const std::string& file) {
    return is_library(file) || file == test.unit.path ||
           std::ranges::any_of(commands.command_for(file, kInferredIncludes).likely_sources, is_library);
  });
  return framework;
}

}  // namespace

std::vector<Instantiation> uses_in_tests(const CompileCommands& commands, const std::set<std::string>& words,
                                         Indexer& indexer) {
  if (words.empty()) return {};
  const std::vector<CompileCommand> tests = tests_with(commands, words);
  std::vector<std::vector<Instantiation>> by_test(tests.size());
  parallel_for(tests.size(), indexer.jobs(), [&](std::size_t i) {
    by_test[i] = indexer.uses_in(commands.tree(), tests[i], framework_of(tests[i], commands));
  });
  std::vector<Instantiation> uses;
  for (const std::vector<Instantiation>& some : by_test) uses.insert(uses.end(), some.begin(), some.end());
  return uses;
}

}  // namespace equiv::probe
