#include "gate/builds/script.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "probe/build/compiler_call.h"
#include "probe/build/names.h"

namespace equiv::gate {
namespace {

using llvm::StringRef;

// What has no effect on users.
constexpr std::string_view kIdleCommands =
    "add_feature_info add_test benchmark catch_discover_tests cc_test doxygen_add_docs enable_testing feature_summary "
    "gtest_* licenses mark_as_advanced set_tests_properties source_group summary test warning";
constexpr std::string_view kIdleModules = "CTest Check* CMakeDependentOption FeatureSummary GoogleTest";
constexpr std::string_view kIdleGoals =
    "check clean* coverage cppcheck dist distcheck distclean format help lint maintainer-clean mostlyclean realclean "
    "tags tidy uninstall* valgrind .PHONY "
    "Description Name URL Version";  // pkg-config's
constexpr std::string_view kIdleVariables =
    "CLEANFILES CMAKE_COLOR_* CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_MESSAGE CMAKE_VERBOSE_MAKEFILE "
    "DISTCLEANFILES "
    "EXTRA_DIST TESTS check_*";
constexpr std::string_view kIdleFlags =
    "-W* -w -pedantic* /W* /wd* /we* -g -g1 -g2 -g3 -ggdb* -pipe -fdiagnostics-* -fgcse* -fno-gcse* -fstack-protector* "
    "-ftree-* -funroll-* warning_level=* werror=*";
constexpr std::string_view kDescriptions =
    "DESCRIPTION HOMEPAGE_URL FOLDER COMMENT description license url meson_version";
constexpr std::string_view kVersions = "VERSION SOVERSION version soversion";

// What the builds that are read show in full.
constexpr std::string_view kCompilingCommands =
    "add_compile_definitions add_compile_options add_definitions add_project_arguments include_directories "
    "target_compile_definitions target_compile_options target_include_directories";
constexpr std::string_view kCompilingVariables =
    "AM_CFLAGS AM_CPPFLAGS AM_CXXFLAGS CFLAGS CPPFLAGS CXXFLAGS CMAKE_C_FLAGS CMAKE_CXX_FLAGS CMAKE_C_STANDARD "
    "CMAKE_CXX_STANDARD";
constexpr std::string_view kFixedVariables =
    "CMAKE_BINARY_DIR CMAKE_CURRENT_* CMAKE_SOURCE_DIR PROJECT_* include_directories";

std::vector<std::string> names_in(StringRef text) {
  const auto is_part = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::vector<std::string> names;
  while (!(text = text.drop_until(is_part)).empty()) {
    names.emplace_back(text.take_while(is_part));
    text = text.drop_while(is_part);
  }
  return names;
}

bool is_keyword(StringRef word) {
  static const llvm::Regex keyword("^(C|[A-Z][A-Z0-9_]{2,})$");
  return keyword.match(word);
}

bool runs_more(const Statement& recipe) {
  return llvm::any_of(recipe.words,
                      [](const auto& word) { return word.text.find_first_of(";&|>") != std::string::npos; });
}

bool is_number(StringRef word) {
  static const llvm::Regex number("^[\"v]?[0-9][-.[:alnum:]]*\"?$");
  return number.match(word);
}

// Its words matter only through its variable.
bool only_assigns(const Statement& statement) {
  return !statement.variable.empty() &&
         (statement.command.ends_with('=') || is_listed(statement.command, "set option check_*"));
}

bool is_implicit(const std::string& variable) {
  return is_listed(variable, kCompilingVariables) ||
         is_listed(variable, "AR BUILD_SHARED_LIBS CC CMAKE_* CXX LDFLAGS LDLIBS SUBDIRS");
}

bool is_for_tests(const std::string& condition) {
  return probe::sounds_auxiliary(condition) && !has_word(condition, "not no or else ifndef ifneq disable skip") &&
         !StringRef(condition).starts_with("if test ");
}

// Whether the word is one of those that an installing statement lists, rather than one that says where or how.
bool is_item(const Statement& statement, std::size_t index) {
  const llvm::ArrayRef<Statement::Word> words = statement.words;
  if (statement.command == kRecipe) return index > 0 && index + 1 < words.size() && !words[index].text.starts_with('-');
  if (statement.command != "install") return words[index].key.empty();
  return index > 0 && llvm::none_of(words.slice(1, index), [](const auto& word) { return is_keyword(word.text); });
}

Effect effect_of(const Statement& statement, const Statement::Word& word) {
  const std::string& command = statement.command;
  if (command == kRule) return Effect::Listed;
  if (command == kRecipe)
    return has_word(statement.word(0), "cc cxx gcc clang compile link") ? Effect::Compiled : Effect::Unknown;
  if (is_listed(command, kCompilingCommands) || (command == "target_link_libraries" && word.key == "PRIVATE"))
    return Effect::Compiled;
  if (!defines_target(statement) && command != "target_sources") return Effect::Unknown;
  const auto is_unknown = [](const Statement::Word& one) {
    return is_keyword(one.text) && !is_listed(one.text, "STATIC SHARED OBJECT");
  };
  if (llvm::any_of(statement.words, is_unknown) || is_listed(word.key, "hdrs PUBLIC INTERFACE")) return Effect::Listed;
  return word.key.empty() || is_listed(word.key, "PRIVATE sources srcs c_args cpp_args") ? Effect::Compiled
                                                                                         : Effect::Unknown;
}

}  // namespace

bool defines_target(const Statement& statement) {
  return !statement.subject.empty() && !statement.command.starts_with("target_") &&
         has_word(statement.command, "library libraries executable");
}

bool installs(const Statement& statement) {
  if (statement.command != kRecipe)
    return is_listed(statement.command, "install install_*") && !is_listed(statement.word(0), "CODE SCRIPT");
  return has_word(statement.subject, "install") && has_word(statement.word(0), "cp install ln mkdir") &&
         statement.words.size() > 2 && !runs_more(statement);
}

bool includes(const Statement& statement) {
  return is_listed(statement.command, "add_subdirectory include subdir") ||
         (statement.command == kLine && is_listed(statement.word(0), "include -include"));
}

Script::Script(const probe::Tree& tree, const std::set<std::string>& others, const std::vector<probe::Target>& targets)
    : tree_(tree), targets_(targets) {
  for (const char* name : {"CMakeLists.txt", "meson.build", "GNUmakefile", "makefile", "Makefile", "Makefile.am"}) {
    if (const auto top = probe::find_build_file(tree.snapshot(), name, {})) read(*top, true);
  }
  for (const std::string& path : build_files_of(tree)) {
    const bool is_generated = path.ends_with(".json") || tree.has_file(path + ".ac") ||
                              (path.ends_with(".in") && tree.has_file(fs::path(path).replace_extension(".am")));
    if (probe::kind_of(path) == probe::FileKind::Build && !is_generated) read(path, false);
  }
  for (const std::string& path : others) read(path, false);
  for (const auto& [path, statements] : files_) {
    for (const Statement& statement : statements) {
      if (!statement.variable.empty()) setters_.emplace(statement.variable, &statement);
      if (!statement.conditions.empty() || !always_read_.contains(path)) conditional_.insert(&statement);
      subjects_.insert(statement.subject);
    }
  }
  for (const auto& [path, statements] : files_) {
    clauses_.try_emplace(path);
    for (const Statement& statement : statements) add_clauses(path, statement);
  }
  follow_variables();
}

void Script::read(const std::string& path, bool is_always_read) {
  const auto [file, is_new] = files_.try_emplace(path);
  if (is_new) file->second = statements_of(path, tree_.text(path));
  if (!(is_always_read && always_read_.insert(path).second) && !is_new) return;
  for (const Statement& statement : file->second) {
    if (!includes(statement) || is_idle(statement)) continue;
    const std::string word = statement.word(statement.command == kLine ? 1 : 0);
    const fs::path named =
        fs::path(path).parent_path() / (word.starts_with('$') ? StringRef(word).split('/').second.str() : word);
    const fs::path next =
        (is_listed(statement.command, "subdir add_subdirectory") ? named / fs::path(path).filename() : named)
            .lexically_normal();
    if (tree_.files().contains(next) && !tree_.is_for_trying_out(next))
      read(next, is_always_read && statement.conditions.empty());
  }
}

void Script::add_clauses(const std::string& path, const Statement& statement) {
  if (is_idle(statement)) return;
  const bool is_conditional = conditional_.contains(&statement);
  const bool has_items = installs(statement);
  std::string context = llvm::join(statement.conditions, "\n") + '\n' + statement.command + ' ' + statement.subject;
  for (std::size_t i = 0; has_items && i < statement.words.size(); ++i) {
    if (!is_item(statement, i)) context += ' ' + statement.words[i].key + statement.word(i);
  }
  std::vector<Clause>& clauses = clauses_[path];
  // One that only adds its words to something does nothing without them.
  const bool only_adds = has_items || is_listed(statement.command, kCompilingCommands) || statement.command == kLine ||
                         is_listed(statement.command, "+= override+= add_link_options set_target_properties target_*");
  if (!only_adds) clauses.push_back({&statement, context, "", Effect::Unknown, is_conditional});
  for (std::size_t i = 0; i < statement.words.size(); ++i) {
    const Statement::Word& word = statement.words[i];
    if (is_idle(statement, i) || (has_items && !is_item(statement, i))) continue;
    Clause clause{&statement, context + ' ' + word.key + word.guard, word.text,
                  has_items ? Effect::Listed : effect_of(statement, word), is_conditional || !word.guard.empty()};
    if (clause.is_conditional && clause.effect == Effect::Compiled) clause.effect = Effect::Listed;
    clauses.push_back(std::move(clause));
  }
}

// Effects only grow, so this ends.
void Script::follow_variables() {
  std::map<std::string, Effect> uses;
  for (const auto& [path, statements] : files_) {
    for (const Statement& statement : statements) {
      std::string text = llvm::join(statement.conditions, " ");
      for (const Statement::Word& word : statement.words) text += ' ' + word.text;
      for (std::string& name : names_in(text)) {
        if (name != statement.variable && statement.command != "message") uses.emplace(std::move(name), Effect::None);
      }
    }
  }
  for (const std::string& path : tree_.files()) {
    if (!path.ends_with(".in") || tree_.is_for_trying_out(path) || probe::sounds_auxiliary(path) || system_of(path))
      continue;
    for (const std::string& name : names_in(tree_.text(path))) uses[name] = Effect::Unknown;
  }
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    const auto use = [&](const std::string& text, Effect effect) {
      for (const std::string& name : names_in(text)) {
        if (!setters_.contains(name) || uses[name] >= effect) continue;
        uses[name] = effect;
        has_grown = true;
      }
    };
    for (auto& [path, clauses] : clauses_) {
      for (Clause& clause : clauses) {
        if (only_assigns(*clause.statement)) {
          clause.effect = effect_of_variable(clause.statement->variable, uses);
          if (clause.is_conditional && clause.effect == Effect::Compiled) clause.effect = Effect::Listed;
        }
        if (clause.effect == Effect::None) continue;
        use(clause.word, clause.effect);
        use(clause.context, Effect::Unknown);
      }
    }
  }
  for (auto& [path, clauses] : clauses_)
    std::erase_if(clauses, [](const Clause& clause) { return clause.effect == Effect::None; });
}

Effect Script::effect_of_variable(const std::string& name, const std::map<std::string, Effect>& uses) const {
  if (is_listed(name, kCompilingVariables)) return Effect::Compiled;
  if (is_implicit(name)) return Effect::Unknown;
  if (const auto use = uses.find(name); use != uses.end()) return use->second;
  // One that nothing here reads is read by the tool, by a module or by a dependency.
  if (is_auxiliary(name)) return Effect::None;
  return has_word(name, "headers data sources") ? Effect::Listed : Effect::Unknown;
}

const probe::Target* Script::target_named(const std::string& name) const {
  const auto target = llvm::find_if(targets_, [&](const probe::Target& one) {
    return !name.empty() && (one.name == name || probe::library_name(one.name) == name);
  });
  return target != targets_.end() ? &*target : nullptr;
}

bool Script::is_auxiliary(const std::string& name) const {
  const probe::Target* target = target_named(name);
  return target == nullptr
             ? probe::sounds_auxiliary(name)
             : !target->is_installed && (target->role == probe::Role::Auxiliary || target->is_run_as_test);
}

bool Script::is_idle(const Statement& statement) const {
  const std::string& command = statement.command;
  const std::string first = statement.word(0);
  const auto is_idle_goal = [&](std::string_view goal) {
    const std::string name(goal);
    return is_auxiliary(name) || (is_listed(name, kIdleGoals) && target_named(name) == nullptr);
  };
  if (is_listed(command, kIdleCommands) || is_listed(statement.variable, kIdleVariables) ||
      (!statement.subject.empty() && llvm::all_of(split(statement.subject, ' '), is_idle_goal)))
    return true;
  if (llvm::any_of(statement.conditions, is_for_tests)) {
    const probe::Target* target = target_named(statement.subject);
    return target == nullptr || target->role != probe::Role::Library;
  }
  if (command == "message") return !is_listed(first, "FATAL_ERROR SEND_ERROR");
  if (command == kLine && !includes(statement)) return is_listed(first, "dnl $(info $(warning");
  if (command == kRecipe) return is_listed(first, "echo printf") && !runs_more(statement);
  if (command == "fetchcontent_makeavailable")
    return llvm::all_of(statement.words, [&](const auto& word) { return is_auxiliary(word.text); });
  if (includes(statement) || is_listed(command, "find_package find_program fetchcontent_* dependency"))
    return (command == "include" && is_listed(first, kIdleModules)) || is_auxiliary(first);
  if (only_assigns(statement)) return is_idle_variable(statement.variable, 0);
  return probe::sounds_auxiliary(command) && command != "test_big_endian";
}

bool Script::is_idle(const Statement& statement, std::size_t index, int depth) const {
  const Statement::Word& word = statement.words[index];
  const StringRef text = word.text;
  if (is_listed(text, kIdleFlags)) return !is_listed(text, "-Wl,* -Wp,* -Wa,*");
  if (is_listed(word.key, kDescriptions) || is_listed(text, "PROPERTIES LANGUAGES") || word.key == "language")
    return true;
  if ((statement.command == kRule || is_listed(statement.variable, "SUBDIRS")) && is_auxiliary(word.text)) return true;
  if (statement.word(0) == "AC_INIT" || is_own_version(statement.variable)) return is_number(text);
  if (installs(statement)) return probe::is_documentation(word.text) && !mentions(text, "so");
  if (is_listed(statement.command, "project set_target_properties write_basic_package_version_file") ||
      statement.command.ends_with(".generate") || defines_target(statement)) {
    const auto is_idle_key = [](std::string_view key) {
      return is_listed(key, kVersions) || is_listed(key, kDescriptions);
    };
    std::size_t keyword = index;
    while (keyword > 0 && !is_keyword(statement.word(keyword))) --keyword;
    if (is_idle_key(word.key) || is_idle_key(statement.word(keyword))) return true;
  }
  const std::vector<std::string> names = names_in(text);
  return text.starts_with("$") && names.size() == 1 && text.size() == names[0].size() + 3 &&
         is_idle_variable(names[0], depth + 1);
}

// One that holds warnings and nothing else.
bool Script::is_idle_variable(const std::string& name, int depth) const {
  if (is_implicit(name) || is_own_version(name) || depth > 4) return false;
  bool has_words = false;
  for (const auto& [variable, setter] : llvm::make_range(setters_.equal_range(name))) {
    for (std::size_t i = 0; i < setter->words.size(); ++i) {
      if (!setter->command.ends_with('=') || !is_idle(*setter, i, depth)) return false;
      has_words = true;
    }
  }
  return has_words;
}

// Not that of a dependency, whose name no file of the library has.
bool Script::is_own_version(const std::string& variable) const {
  constexpr std::string_view kParts = "version libversion soversion ver major minor patch micro revision";
  return has_word(variable, kParts) && llvm::all_of(words_of(variable), [&](const std::string& word) {
           return is_listed(word, kParts) || is_listed(word, "abi api lib package project so string") ||
                  llvm::any_of(tree_.files(), [&](const std::string& path) {
                    return probe::is_code(path) &&
                           StringRef(fs::path(path).stem().native()).contains_insensitive(word) &&
                           tree_.owner_of(path) == probe::Owner::Library;
                  });
         });
}

bool Script::is_off(const std::string& variable) const {
  if (setters_.count(variable) != 1) return false;
  const Statement& setter = *setters_.find(variable)->second;
  const auto is_false = [](const Statement::Word& word) { return is_listed(word.text, "OFF FALSE ${false}"); };
  return setter.command == "option" && (setter.words.empty() || llvm::any_of(setter.words, is_false));
}

bool Script::is_fixed(std::string_view text, int depth) const {
  for (StringRef rest = text; rest.contains('$');) {
    rest = rest.split('$').second;
    if (rest.starts_with("<BUILD_INTERFACE:")) continue;
    // Make's users can override any variable.
    const std::string name = rest.substr(1).split('}').first.str();
    if (!rest.starts_with("{") || depth > 4) return false;
    if (is_listed(name, kFixedVariables)) continue;
    if (is_implicit(name) || !setters_.contains(name)) return false;
    for (const auto& [variable, setter] : llvm::make_range(setters_.equal_range(name))) {
      const auto is_fixed_word = [&](const auto& word) { return word.guard.empty() && is_fixed(word.text, depth + 1); };
      if (!is_listed(setter->command, "= +=") || conditional_.contains(setter) ||
          !llvm::all_of(setter->words, is_fixed_word))
        return false;
    }
  }
  return true;
}

bool Script::names(const fs::path& file) const {
  const auto names_it = [&](const Clause& clause) {
    const fs::path folder = StringRef(clause.word).rtrim('/').str();
    return may_name(clause.word, file) || (file.extension() == ".in" && folder.filename() == file.stem()) ||
           (clause.effect != Effect::Compiled && !includes(*clause.statement) && clause.statement->command != kRule &&
            llvm::is_contained(file.parent_path(), folder.filename()));
  };
  return llvm::any_of(clauses_, [&](const auto& entry) { return llvm::any_of(entry.second, names_it); });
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
