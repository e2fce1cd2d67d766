#include "probe/compile/test_uses.h"

#include <algorithm>

#include "core/model/text.h"

namespace equiv::probe {
namespace {

// Each costs a parse.
constexpr std::size_t kMostTests = 3;

// Those that have the most of the words come first.
std::vector<CompileCommand> tests_with(const CompileCommands& commands, const std::set<std::string>& words) {
  const Tree& tree = commands.tree();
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

  std::multimap<std::ptrdiff_t, CompileCommand, std::greater<>> ranked;
  for (const std::string& path : paths) {
    if (kind_of(path) != FileKind::Source || language_of(path) != Language::Cxx) continue;
    if (!is_in_headers && !counts.contains(path)) continue;
    CompileCommand compile_command = commands.command_for(path, kInferredIncludes);
    std::ptrdiff_t count = 0;
    for (const std::string& file : compile_command.likely_sources) count += counts.contains(file) ? counts.at(file) : 0;
    if (count > 0) ranked.emplace(count, std::move(compile_command));
  }
  std::vector<CompileCommand> tests;
  for (auto& [count, compile_command] : ranked) {
    if (tests.size() < kMostTests) tests.push_back(std::move(compile_command));
  }
  return tests;
}

}  // namespace

std::vector<Instantiation> uses_in_tests(const CompileCommands& commands, const std::set<std::string>& words,
                                         Indexer& indexer) {
  if (words.empty()) return {};
  const std::vector<CompileCommand> tests = tests_with(commands, words);
  std::vector<std::vector<Instantiation>> by_test(tests.size());
  parallel_for(tests.size(), indexer.jobs(),
               [&](std::size_t i) { by_test[i] = indexer.uses_in(commands.tree(), tests[i]); });
  std::vector<Instantiation> uses;
  for (const std::vector<Instantiation>& some : by_test) uses.insert(uses.end(), some.begin(), some.end());
  return uses;
}

}  // namespace equiv::probe
