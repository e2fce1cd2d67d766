#include "gate/builds/library_files.h"

#include <algorithm>

#include "core/model/text.h"
#include "gate/builds/build_files.h"

namespace equiv::gate {
namespace {

using probe::FileKind;
using probe::Owner;
using probe::Role;

class Finder {
 public:
  Finder(const Codebase& as_written, const probe::Tree& tree, const probe::Build& build)
      : tree_(tree),
        has_build_(build.system != probe::BuildSystem::Layout),
        implementers_(as_written.concordance().implementers_of_public_headers()),
        unread_build_files_(has_build_ ? std::vector<std::string>() : build_files_of(tree)) {
    for (const probe::Compilation& compilation : build.compilations)
      roles_.emplace(compilation.source, compilation.role);
  }

  std::set<std::string> find() const {
    std::set<std::string> found;
    std::map<fs::path, std::vector<std::string>> folders;  // of tests and examples
    for (const std::string& path : tree_.files()) {
      if ((!probe::is_code(path) && !roles_.contains(path)) || tree_.owner_of(path) == Owner::Library) continue;
      const fs::path folder = tree_.folder_aside(path);
      if (is_vendored(path)) {
        const bool is_shipped = roles_.contains(path) ? roles_.at(path) != Role::Auxiliary : !has_build_;
        if (is_shipped && implementers_.contains(path)) found.insert(path);
        continue;
      }
      if (roles_.contains(path) && roles_.at(path) == Role::Library) found.insert(path);
      if (!folder.empty()) folders[folder].push_back(path);
    }
    for (const auto& [folder, files] : folders) {
      if (!is_misnamed(folder, files)) continue;
      std::ranges::copy_if(files, std::inserter(found, found.end()), [&](const std::string& path) {
        return (probe::kind_of(path) == FileKind::Header || !has_build_ || roles_.contains(path)) &&
               !tree_.reads_as_test(path);
      });
    }
    return found;
  }

 private:
  bool is_vendored(const fs::path& path) const {
    return !tree_.is_for_trying_out(path) ||
           std::ranges::any_of(path.parent_path(), [](const fs::path& name) { return probe::is_vendor_folder(name); });
  }

  bool is_misnamed(const fs::path& folder, const std::vector<std::string>& files) const {
    const auto speaks_for_it = [&](const std::string& path) {
      return implementers_.contains(path) || (roles_.contains(path) && roles_.at(path) == Role::Library) ||
             std::ranges::any_of(unread_build_files_,
                                 [&](const std::string& build_file) { return mentions(tree_.text(build_file), path); });
    };
    // A test beside the code of src/sample does not make an example of that code.
    const bool is_for_tests = probe::owner_of_folder(folder.filename()) == Owner::Test;
    const auto lives_up_to_it = [&](const std::string& path) {
      if (probe::is_named_as_test(path)) return is_for_tests;
      return tree_.reads_as_test(path) || (is_for_tests && roles_.contains(path) && roles_.at(path) == Role::Auxiliary);
    };
    return (folder.has_parent_path() || std::ranges::any_of(files, speaks_for_it)) &&
           std::ranges::none_of(files, lives_up_to_it);
  }

  const probe::Tree& tree_;
  bool has_build_;
  probe::Paths implementers_;
  std::vector<std::string> unread_build_files_;
  std::map<std::string, Role> roles_;  // by source
};

}  // namespace

std::set<std::string> library_files_set_aside(const Codebase& as_written, const probe::Tree& tree,
                                              const probe::Build& build) {
  return Finder(as_written, tree, build).find();
}

}  // namespace equiv::gate
