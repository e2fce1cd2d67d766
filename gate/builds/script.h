// All that one version's build files say, less the little that cannot reach users: messages, private warnings, tests,
// and the lesser digits of a version. Whatever is not named here stays.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "gate/builds/statements.h"
#include "probe/tree/tree.h"

namespace equiv::gate {

class BuildScript {
 public:
  explicit BuildScript(const probe::Tree& tree);

  const std::map<std::string, std::vector<Statement>>& files() const { return files_; }

  bool has(llvm::function_ref<bool(const Statement&)> fits) const;

  // Whether the word goes to the project's own compiler, and nowhere else.
  bool is_private_flag(const Statement& statement, const Statement::Word& word) const;

  // Whether a word may mean the file, or a folder that is installed with it.
  bool names(const fs::path& file) const;

 private:
  void drop_folders_of_tests(const probe::Tree& tree);
  void drop_tests(const probe::Tree& tree);
  void drop_idle_words();

  std::map<std::string, std::vector<Statement>> files_;
  std::set<std::string> private_variables_;
};

// Also one for pkg-config or CMake's find_package, or for a build system of which nothing else is known.
bool is_named_as_build_file(const fs::path& file);

// Whether it makes a library or a program.
bool defines_target(const Statement& statement);

// Whether it only adds its words to something, and has none.
bool is_void(const Statement& statement);

// The variable, if any, by which the top CMakeLists.txt always chooses to compile for another machine.
std::optional<std::string> variable_for_another_machine(const probe::Tree& tree);

}  // namespace equiv::gate
