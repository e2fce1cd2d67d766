#include "gate/builds/owners.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "probe/program/public_headers.h"

namespace equiv::gate {
namespace {

using probe::FileKind;
using probe::Owner;
using probe::Role;
using probe::Target;

bool defines_main(const probe::Tree& tree, const std::string& source) {
  return tree.files().contains(source) && mentions(tree.text(source), "main") &&
         probe::FileScan(tree.text(source)).has(probe::FileScan::word_of("main"), probe::FileScan::kDefining);
}

// A library that is named for tests, and that none of them uses, can only be there for users. A test beside it may load
// it at run time, or have a link that the build did not show.
bool serves_no_test(const Target& library, const probe::Tree& tree, const probe::Build& build) {
  const auto is_linked = [&](const std::string& source) {
    return llvm::any_of(build.targets, [&](const Target& other) {
      return other.kind == Target::Kind::Program && !other.stands_for_users() &&
             llvm::is_contained(other.sources, source);
    });
  };
  const auto is_for_tests = [&](const std::string& source) {
    const auto may_use_it = [&](const std::string& test) {
      return probe::kind_of(test) == FileKind::Source && tree.folder_aside(test) == tree.folder_aside(source) &&
             tree.owner_of(test) != Owner::Library && tree.reads_as_test(test) &&
             (library.name.ends_with(".so") || !is_linked(test));
    };
    return is_linked(source) || tree.uses_test_framework(source) || llvm::any_of(tree.files(), may_use_it);
  };
  const auto is_in_tree = [&](const std::string& source) { return tree.files().contains(source); };
  return library.kind == Target::Kind::Library &&
         llvm::none_of(llvm::make_filter_range(library.sources, is_in_tree), is_for_tests);
}

// A program that is not installed is whose its main is.
bool ships(const Target& target, const probe::Tree& tree, const probe::Build& build) {
  if (target.is_installed || target.kind != Target::Kind::Program)
    return target.is_installed || target.role == Role::Library ||
           (target.role == Role::Auxiliary && serves_no_test(target, tree, build));
  const auto is_aside = [&](const std::string& source) { return tree.owner_of(source) != Owner::Library; };
  if (target.role != Role::Program || target.is_run_as_test || llvm::none_of(target.sources, is_aside)) return false;
  auto mains = llvm::make_filter_range(target.sources, [&](const auto& source) { return defines_main(tree, source); });
  return !mains.empty() && llvm::none_of(mains, is_aside);
}

// For a source of a target that is not installed, and is run as a test or named like one. A tool may be either, and a
// library may be called hit_test; but where a project installs other things, it has said what it ships.
bool is_test_source(const std::string& source, const Target& target, bool installs_others, const probe::Tree& tree) {
  const bool is_named_so = target.role == Role::Auxiliary;
  if (tree.uses_test_framework(source)) return true;
  if (target.kind != Target::Kind::Program) return installs_others && probe::is_named_as_test(source);
  return (is_named_so && probe::is_named_as_test(source)) ||
         (target.is_run_as_test && (is_named_so || installs_others) && defines_main(tree, source));
}

bool is_vendored(const fs::path& path, const probe::Tree& tree) {
  return !tree.is_for_trying_out(path) || llvm::any_of(path.parent_path(), probe::is_vendor_folder);
}

}  // namespace

std::set<std::string> library_files_set_aside(const Codebase& as_written, const probe::Tree& tree,
                                              const probe::Build& build) {
  const bool has_build = build.system != probe::BuildSystem::Layout;
  const probe::Paths implementers = as_written.identifiers().implementers_of_public_headers();
  const std::vector<std::string> unread_build_files = has_build ? std::vector<std::string>() : build_files_of(tree);
  std::map<std::string, Role> roles;  // by source
  for (const probe::Compilation& compilation : build.compilations) roles.emplace(compilation.source, compilation.role);
  const auto has_role = [&](const std::string& path, Role role) {
    return roles.contains(path) && roles.at(path) == role;
  };
  probe::Paths shipped;
  for (const Target& target : build.targets) {
    if (ships(target, tree, build)) shipped.insert(target.sources.begin(), target.sources.end());
  }

  std::set<std::string> found;
  std::map<fs::path, std::vector<std::string>> folders;  // of tests and examples
  for (const std::string& path : tree.files()) {
    if ((!probe::is_code(path) && !roles.contains(path)) || tree.owner_of(path) == Owner::Library) continue;
    if (is_vendored(path, tree)) {
      const bool is_shipped = roles.contains(path) ? !has_role(path, Role::Auxiliary) : !has_build;
      if (is_shipped && implementers.contains(path)) found.insert(path);
      continue;
    }
    if (shipped.contains(path) || has_role(path, Role::Library)) found.insert(path);
    if (const std::string folder = tree.folder_aside(path); !folder.empty()) folders[folder].push_back(path);
  }
  const auto is_used_by_library = [&](const std::string& path) {
    return implementers.contains(path) || has_role(path, Role::Library) ||
           llvm::any_of(unread_build_files, [&](const std::string& file) { return mentions(tree.text(file), path); });
  };
  for (const auto& [folder, files] : folders) {
    // A test beside the code of src/sample does not make an example of that code.
    const bool is_for_tests = probe::owner_of_folder(folder.filename()) == Owner::Test;
    const auto fits_the_name = [&](const std::string& path) {
      if (probe::is_named_as_test(path)) return is_for_tests;
      return tree.reads_as_test(path) || (is_for_tests && has_role(path, Role::Auxiliary));
    };
    if ((!folder.has_parent_path() && llvm::none_of(files, is_used_by_library)) || llvm::any_of(files, fits_the_name))
      continue;
    std::ranges::copy_if(files, std::inserter(found, found.end()), [&](const std::string& path) {
      return (probe::kind_of(path) == FileKind::Header || !has_build || roles.contains(path)) &&
             !tree.reads_as_test(path);
    });
  }
  return found;
}

std::set<std::string> files_of_test_programs(const Codebase& as_written, const probe::Tree& tree,
                                             const probe::Build& build) {
  const bool installs =
      !build.installed.empty() || llvm::any_of(build.targets, [](auto& one) { return one.is_installed; });
  probe::Paths kept;
  probe::Paths tests;
  bool has_product = false;
  for (const Target& target : build.targets) {
    if (target.stands_for_users()) continue;
    const bool is_product = target.is_installed || (target.role == Role::Auxiliary ? serves_no_test(target, tree, build)
                                                                                   : !target.is_run_as_test);
    has_product |= is_product && !target.sources.empty();
    for (const std::string& source : target.sources) {
      if (!tree.files().contains(source) || tree.owner_of(source) != Owner::Library) continue;
      if (!is_product && is_test_source(source, target, installs, tree)) {
        tests.insert(source);
      } else if (is_product || target.kind != Target::Kind::Program) {
        kept.insert(source);
      }
    }
  }
  if (!has_product) return {};
  std::erase_if(tests, [&](const std::string& source) { return kept.contains(source); });

  const auto is_test_code = [&](const std::string& path) {
    if (probe::kind_of(path) == FileKind::Header) return probe::is_named_as_test(path);
    return tests.contains(path) || tree.is_for_trying_out(path);
  };
  for (const std::string& path : tree.files()) {
    if (probe::kind_of(path) != FileKind::Header || !probe::is_named_as_test(path) ||
        tree.owner_of(path) != Owner::Library || probe::is_under_include(path) || build.installed.contains(path))
      continue;
    const probe::Paths readers = as_written.identifiers().readers_of({path});
    const auto is_source = [](const std::string& one) { return probe::kind_of(one) == FileKind::Source; };
    if (llvm::any_of(readers, is_source) && llvm::all_of(readers, is_test_code)) tests.insert(path);
  }
  return tests;
}

}  // namespace equiv::gate
