#include "gate/judging/test_files.h"

#include <algorithm>

#include "core/model/text.h"
#include "probe/tree/identifier_index.h"

namespace equiv::gate {
namespace {

// The fuzzer gains nothing from more, and a project may have far more.
constexpr std::size_t kMostTestText = 32 << 20;

constexpr std::size_t kMostDataFiles = 64;

bool is_data_for_tests(const probe::Tree& tree, const std::string& path) {
  const fs::path name = fs::path(path).filename();
  const bool is_script = is_listed(name.extension().string(), ".md .py .sh .bat .rb .jl .pl .yml .cmake") ||
                         name.string().starts_with('.');
  return probe::kind_of(path) == probe::FileKind::Other && !is_script &&
         (tree.owner_of(path) != probe::Owner::Library ||
          is_listed(fs::path(path).begin()->string(), "resources data testdata samples"));
}

// A partial clone may lack a large file of data, which would only have suggested inputs.
std::string text_if_any(const probe::Tree& tree, const std::string& path) try {
  return tree.text(path);
} catch (const SetupError&) {
  return {};
}

}  // namespace

TestFiles read_tests(const Both<const probe::Tree*>& trees) {
  TestFiles tests;
  const probe::Paths changed = probe::changed_paths(trees);
  std::size_t size = 0;
  for (const Side side : {Side::New, Side::Old}) {
    const probe::Tree& tree = *trees[side];
    std::vector<std::string> paths;
    std::size_t data_files = 0;
    std::ranges::copy_if(
        side == Side::New ? tree.files() : changed, std::back_inserter(paths), [&](const std::string& path) {
          if (!tree.has_file(path)) return false;
          return probe::is_code(path) ? tree.owner_of(path) != probe::Owner::Library
                                      : is_data_for_tests(tree, path) && ++data_files <= kMostDataFiles;
        });
    tree.snapshot().prefetch(paths);
    for (const std::string& path : paths) {
      if (size < kMostTestText)
        size += (probe::is_code(path) ? tests.sources : tests.data).emplace_back(text_if_any(tree, path)).size();
    }
  }
  return tests;
}

}  // namespace equiv::gate
