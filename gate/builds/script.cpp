#include "gate/builds/script.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "probe/build/compiler_call.h"

namespace equiv::gate {
namespace {

using llvm::StringRef;
using Word = Statement::Word;

constexpr std::string_view kTestCommands =
    "add_test catch_discover_tests cc_test doxygen_add_docs enable_testing gtest_add_tests gtest_discover_tests "
    "set_tests_properties";
constexpr std::string_view kTestGoals = "bench check doc docs examples test tests";
constexpr std::string_view kFlagCommands =
    "add_compile_definitions add_compile_options add_definitions add_project_arguments";
constexpr std::string_view kFlagVariables =
    "AM_CFLAGS AM_CPPFLAGS AM_CXXFLAGS CFLAGS CPPFLAGS CXXFLAGS CMAKE_C_FLAGS CMAKE_CXX_FLAGS";

bool has_text(const Statement& statement, std::string_view list) {
  return llvm::any_of(statement.words, [&](const Word& word) { return is_listed(word.text, list); });
}

bool refers_to(const Statement& statement, std::string_view name) {
  return llvm::any_of(statement.words, [&](const Word& word) { return mentions(word.text, name); }) ||
         llvm::any_of(statement.conditions, [&](const std::string& one) { return mentions(one, name); });
}

bool includes(const Statement& statement) {
  return statement.command == "include" ||
         (statement.command == kLine && is_listed(statement.word(0), "include -include sinclude"));
}

bool is_message(const Statement& statement) {
  static const llvm::Regex acts(R"([;&|>`]|\$[({](shell|eval|call|file|error))");
  if (statement.command == "licenses") return true;
  if (statement.command == "message") return !is_listed(statement.word(0), "FATAL_ERROR SEND_ERROR $*");
  return ((statement.command == kRecipe && statement.word(0) == "echo") ||
          (statement.command == kLine && is_listed(statement.word(0), "dnl $(info $(warning"))) &&
         llvm::none_of(statement.words, [](const Word& word) { return acts.match(word.text); });
}

// The -W flags that pass on other options, stop the build or change a type are not mere warnings.
bool is_warning(std::string_view flag) {
  return is_listed(flag, "-W* -pedantic /W*") &&
         !is_listed(flag, "-Wl,* -Wp,* -Wa,* -Werror* -Wno-error* -Wwrite-strings /WX") &&
         !StringRef(flag).contains('$');
}

bool makes_warnings_errors(const Statement& statement) {
  return has_text(statement, "-Werror* -pedantic-errors /WX werror=* COMPILE_WARNING_AS_ERROR") ||
         statement.variable == "CMAKE_COMPILE_WARNING_AS_ERROR";
}

// Whether more of a version than its first number may decide which users find or load a library.
bool binds_users_to_version(const Statement& statement) {
  if (has_text(statement, "SameMinorVersion ExactVersion")) return true;
  if (statement.command.starts_with("set_") && has_text(statement, "VERSION") && !has_text(statement, "SOVERSION"))
    return true;
  for (const auto& [i, word] : llvm::enumerate(statement.words)) {
    const bool is_name =
        word.key == "soversion" || (i > 0 && is_listed(statement.word(i - 1), "SOVERSION OUTPUT_NAME"));
    const bool may_be_in_a_path = (statement.command == "install" || !statement.variable.empty()) &&
                                  StringRef(word.text).contains("_VERSION") && StringRef(word.text).contains('$');
    if (may_be_in_a_path) return true;
    if (is_name && StringRef(word.text).contains('$') && !word.text.ends_with("_VERSION_MAJOR}")) return true;
  }
  return false;
}

bool is_own_version(const Statement& statement, std::size_t index) {
  static const llvm::Regex number(R"(^[0-9]+(\.[0-9]+)+$)");
  return number.match(statement.word(index)) &&
         (statement.subject == "Version" ||
          ((is_listed(statement.command, "project set_target_properties") || defines_target(statement)) &&
           (statement.words[index].key == "version" || (index > 0 && statement.word(index - 1) == "VERSION"))));
}

// Whether a statement of CMake's may set something on a target that is not among `own`. `others` are some such.
bool may_alter_another_target(const Statement& statement, const std::set<std::string>& own,
                              const std::set<std::string>& others) {
  const bool has_subject = is_listed(statement.command, "target_* set_target_properties add_dependencies");
  if (has_subject && !own.contains(statement.subject)) return true;
  if (!is_listed(statement.command, "set_target_properties set_property foreach")) return false;
  for (const Word& word : statement.words) {
    if (is_listed(word.text, "PROPERTY PROPERTIES")) break;
    const bool is_unknown = word.text.starts_with('$') && statement.command != "foreach" && !own.contains(word.text) &&
                            (has_subject || statement.word(0) == "TARGET");
    if (others.contains(word.text) || is_unknown) return true;
  }
  return false;
}

}  // namespace

bool is_named_as_build_file(const fs::path& file) {
  static const llvm::Regex name(
      "\\.pc(\\.in|\\.cmakein|\\.cmake\\.in)?$|\\.cmake\\.in$|^(Makefile|Kconfig|Jamfile|Package\\.swift|build\\.zig|"
      "\\.bazelrc)|"
      "\\.(gni?|mak|podspec|pr[io]|props|vcxproj)$");
  return probe::kind_of(file) == probe::FileKind::Build || name.match(file.filename().native());
}

bool defines_target(const Statement& statement) {
  return !statement.subject.empty() && !statement.command.starts_with("target_") &&
         has_word(statement.command, "library libraries executable");
}

bool is_void(const Statement& statement) {
  return statement.words.empty() && (is_listed(statement.command, kFlagCommands) ||
                                     is_listed(statement.command, "+= target_*") || statement.subject == ".PHONY");
}

BuildScript::BuildScript(const probe::Tree& tree) {
  std::vector<std::string> paths;
  llvm::copy_if(tree.files(), std::back_inserter(paths), [&](const std::string& path) {
    return is_named_as_build_file(path) && !tree.is_excluded_by_user(path);
  });
  tree.snapshot().prefetch(paths);
  for (const std::string& path : paths) {
    std::vector<Statement>& statements = files_[path] = statements_of(path, tree.text(path));
    std::erase_if(statements, is_message);
  }
  drop_folders_of_tests(tree);
  drop_tests(tree);
  for (const std::string_view name : split(kFlagVariables, ' ')) {
    const auto hands_it_on = [&](const Statement& one) {
      return one.variable != name && refers_to(one, name) &&
             !(one.command == kRecipe && has_word(one.word(0), "cc cxx gcc clang"));
    };
    if (!has(hands_it_on)) private_variables_.emplace(name);
  }
  drop_idle_words();
}

bool BuildScript::has(llvm::function_ref<bool(const Statement&)> fits) const {
  return llvm::any_of(files_, [&](const auto& file) { return llvm::any_of(file.second, fits); });
}

// A folder of tests has a scope of its own, unless its file is included or makes something for the library.
void BuildScript::drop_folders_of_tests(const probe::Tree& tree) {
  std::set<std::string> known;  // the targets, words and included files of the other build files
  std::set<std::string> test_targets;
  std::set<std::string> other_targets;
  for (const auto& [path, statements] : files_) {
    for (const Statement& statement : statements) {
      if (defines_target(statement))
        (tree.is_for_trying_out(path) ? test_targets : other_targets).insert(statement.subject);
      if (tree.is_for_trying_out(path)) continue;
      if (defines_target(statement)) known.insert(statement.subject);
      if (is_listed(statement.command, kTestCommands) || is_listed(statement.command, "add_subdirectory subdir"))
        continue;
      for (const Word& word : statement.words)
        known.insert(includes(statement) ? fs::path(word.text).stem().string() : word.text);
    }
  }
  for (auto& [path, statements] : files_) {
    const auto reaches_out = [&](const Statement& one) {
      return (system_of(path) != probe::BuildSystem::Make && known.contains(one.subject)) ||
             (system_of(path) == probe::BuildSystem::CMake &&
              may_alter_another_target(one, test_targets, other_targets)) ||
             (defines_target(one) && known.contains("${" + one.variable + '}')) ||
             is_listed(one.command, "install install_*") || has_text(one, "PARENT_SCOPE TARGET_DIRECTORY CACHE GLOBAL");
    };
    if (tree.is_for_trying_out(path) && !known.contains(fs::path(path).stem()) &&
        llvm::none_of(statements, reaches_out))
      statements.clear();
  }
  for (auto& [path, statements] : files_) {
    const fs::path file = path;
    const auto enters_tests = [&](const Statement& one) {
      const std::string inner = (file.parent_path() / one.word(0) / file.filename()).lexically_normal();
      return is_listed(one.command, "add_subdirectory subdir") && inner != path && files_.contains(inner) &&
             tree.is_for_trying_out(inner) && files_.at(inner).empty();
    };
    std::erase_if(statements, enters_tests);
  }
}

// A name alone makes nothing a test. A program is one by its sources, and only while nothing else refers to it.
void BuildScript::drop_tests(const probe::Tree& tree) {
  std::set<std::string> tests;
  for (auto& [path, statements] : files_) {
    const bool is_meson = system_of(path) == probe::BuildSystem::Meson;
    std::erase_if(statements, [&](const Statement& one) {
      return is_listed(one.command, kTestCommands) || (is_meson && is_listed(one.command, "test benchmark"));
    });
    const auto is_test_source = [&](const Word& word) {
      const std::string source = (fs::path(path).parent_path() / word.text).lexically_normal();
      return tree.files().contains(source) && tree.is_for_trying_out(source);
    };
    for (const Statement& one : statements) {
      const bool is_program = is_listed(one.command, "add_executable executable") &&
                              llvm::any_of(one.words, is_test_source) &&
                              llvm::none_of(one.words, [](const Word& word) { return word.key == "install"; });
      if (is_program || (one.command == kRule && is_listed(one.subject, kTestGoals))) tests.insert(one.subject);
    }
  }
  std::erase_if(tests, [&](const std::string& name) {
    return name.empty() || has([&](const Statement& one) {
             const auto is_it = [&](const Word& word) {
               return word.text == name || word.text.ends_with(':' + name + '>');
             };
             return one.subject != name && one.subject != ".PHONY" && llvm::any_of(one.words, is_it);
           });
  });
  for (auto& [path, statements] : files_) {
    std::erase_if(statements, [&](const Statement& one) {
      // That command may name several targets.
      return tests.contains(one.subject) && (one.command != "set_target_properties" || one.word(0) == "PROPERTIES");
    });
    for (Statement& one : statements) {
      if (one.subject == ".PHONY")
        std::erase_if(one.words, [&](const Word& word) { return tests.contains(word.text); });
    }
  }
}

void BuildScript::drop_idle_words() {
  const bool warnings_count = has(makes_warnings_errors);
  const bool versions_count = has(binds_users_to_version);
  for (auto& [path, statements] : files_) {
    for (Statement& statement : statements) {
      if (StringRef(path).contains(".pc") && is_listed(statement.subject, "Description URL")) statement.words.clear();
      for (const auto& [i, word] : llvm::enumerate(statement.words)) {
        if (!versions_count && is_own_version(statement, i)) word.text.resize(word.text.find('.') + 1);
      }
      std::erase_if(statement.words, [&](const Word& word) {
        return (word.text == "-g" || (is_warning(word.text) && !warnings_count)) && is_private_flag(statement, word);
      });
    }
    std::erase_if(statements, is_void);
  }
}

bool BuildScript::is_private_flag(const Statement& statement, const Word& word) const {
  return is_listed(statement.command, kFlagCommands) || private_variables_.contains(statement.variable) ||
         (is_listed(statement.command, "target_compile_definitions target_compile_options") && word.key == "PRIVATE") ||
         (has_word(statement.command, "library executable") && is_listed(word.key, "c_args cpp_args copts"));
}

bool BuildScript::names(const fs::path& file) const {
  return has([&](const Statement& statement) {
    const bool takes_folders = statement.command != kRule && !has_word(statement.command, "directories subdir*");
    return llvm::any_of(statement.words, [&](const Word& word) {
      const fs::path name = fs::path(StringRef(word.text).rtrim('/').str()).filename();
      return may_name(word.text, file) || (file.extension() == ".in" && name == file.stem()) ||
             (takes_folders && llvm::is_contained(file.parent_path(), name));
    });
  });
}

std::optional<std::string> variable_for_another_machine(const probe::Tree& tree) {
  for (const Statement& statement : statements_of("CMakeLists.txt", tree.text("CMakeLists.txt"))) {
    const std::string& name = statement.variable;
    if (statement.conditions.empty() && !statement.words.empty() &&
        (name == "CMAKE_SYSTEM_NAME" ||
         (name.ends_with("_COMPILER") && probe::is_foreign_compiler(statement.word(0))) ||
         (name == "CMAKE_TOOLCHAIN_FILE" && !mentions(statement.word(0), "vcpkg"))))
      return name;
  }
  return std::nullopt;
}

}  // namespace equiv::gate
