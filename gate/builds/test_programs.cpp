#include "gate/builds/test_programs.h"

#include <llvm/ADT/STLExtras.h>

#include "probe/public_headers.h"

namespace equiv::gate {

std::set<std::string> files_of_test_programs(const Codebase& as_written, const probe::Tree& tree,
                                             const probe::Build& build) {
  probe::Paths shipped;
  probe::Paths tests;
  for (const probe::Target& target : build.targets) {
    if (target.stands_for_users()) continue;
    const bool is_named_so = target.role == probe::Role::Auxiliary;
    if (target.is_installed || !(is_named_so || target.is_run_as_test)) {
      shipped.insert(target.sources.begin(), target.sources.end());
      continue;
    }
    // A tool may be run as a test, or be called "sampler", and have a main too. So one sign is not enough.
    llvm::copy_if(target.sources, std::inserter(tests, tests.end()), [&](const std::string& source) {
      return tree.files().contains(source) && tree.owner_of(source) == probe::Owner::Library &&
             ((is_named_so && probe::is_named_as_test(source)) ||
              (is_named_so && target.is_run_as_test ? tree.reads_as_test(source) : tree.uses_test_framework(source)));
    });
  }
  std::erase_if(tests, [&](const std::string& source) { return shipped.contains(source); });
  if (shipped.empty()) return {};

  const auto is_test_code = [&](const std::string& path) {
    if (probe::kind_of(path) == probe::FileKind::Header) return probe::is_named_as_test(path);
    return tests.contains(path) || tree.is_for_trying_out(path);
  };
  for (const std::string& path : tree.files()) {
    if (probe::kind_of(path) != probe::FileKind::Header || !probe::is_named_as_test(path) ||
        tree.owner_of(path) != probe::Owner::Library || probe::is_under_include(path) || build.installed.contains(path))
      continue;
    const probe::Paths readers = as_written.concordance().readers_of({path});
    const auto is_source = [](const std::string& one) { return probe::kind_of(one) == probe::FileKind::Source; };
    if (llvm::any_of(readers, is_source) && llvm::all_of(readers, is_test_code)) tests.insert(path);
  }
  return tests;
}

}  // namespace equiv::gate
