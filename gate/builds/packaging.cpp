#include "gate/builds/packaging.h"

#include <algorithm>
#include <map>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "gate/builds/statements.h"

namespace equiv::gate {
namespace {

using probe::BuildSystem;
using Words = std::vector<std::string>;
using Span = llvm::ArrayRef<std::string>;

constexpr std::string_view kInstallKeywords =
    "ARCHIVE BUNDLE COMPONENT CONFIGURATIONS DESTINATION EXCLUDE_FROM_ALL EXPORT FILE FILE_SET FILES_MATCHING "
    "FRAMEWORK INCLUDES LIBRARY NAMESPACE OBJECTS OPTIONAL PATTERN PERMISSIONS PRIVATE_HEADER PUBLIC_HEADER REGEX "
    "RENAME RUNTIME TYPE";

// What a statement hands to users, and the words that say where and how.
struct Delivery {
  Words items;
  Words terms;
};

Words words_in(llvm::StringRef text, llvm::StringRef separators) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words, separators);
  return {words.begin(), words.end()};
}

Span after(Span words, std::string_view keyword) {
  const Span rest = words.drop_until([&](const std::string& word) { return word == keyword; });
  return rest.drop_front(rest.empty() ? 0 : 1);
}

// The items lie between the first `skipped` words and the first keyword.
Delivery parted(Span words, std::size_t skipped, llvm::function_ref<bool(const std::string&)> is_keyword) {
  skipped = std::min(skipped, words.size());
  Delivery delivery{words.drop_front(skipped).take_until(is_keyword), words.take_front(skipped)};
  llvm::append_range(delivery.terms, words.drop_front(skipped + delivery.items.size()));
  return delivery;
}

Delivery in_cmake(const Statement& statement) {
  const Span words = statement.words;
  if (is_listed(statement.command, "install export"))
    return parted(words, 2, [](const std::string& word) { return is_listed(word, kInstallKeywords); });
  if (is_listed(statement.command, "configure_package_config_file write_basic_package_version_file") ||
      (is_listed(statement.command, "add_library add_executable") && statement.word(2) == "ALIAS")) {
    Delivery delivery{.items = {""}};
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] == "VERSION") {
        ++i;
      } else {
        delivery.terms.push_back(words[i]);
      }
    }
    return delivery;
  }
  if (!statement.command.starts_with("target_")) return {};
  Delivery delivery{.terms = {statement.command, statement.word(1)}};
  bool is_for_users = false;
  for (const std::string& word : words) {
    if (is_listed(word, "PUBLIC PRIVATE INTERFACE")) {
      is_for_users = word != "PRIVATE";
    } else if (is_for_users &&
               (statement.command == "target_compile_features" || mentions(word, "INSTALL_INTERFACE"))) {
      delivery.items.push_back(word);
    }
  }
  return delivery;
}

Delivery in_make(const Statement& statement) {
  static const llvm::Regex primary("^(nobase_|dist_|nodist_)*(.+)_(HEADERS|DATA|PROGRAMS|SCRIPTS|(LT)?LIBRARIES)$");
  llvm::SmallVector<llvm::StringRef> groups;
  if (primary.match(statement.variable, &groups) && llvm::none_of(groups[2], llvm::isUpper) &&
      !has_word(groups[2], "noinst check"))
    return {statement.words, {statement.variable, "$(" + groups[2].str() + "dir)"}};
  if (statement.words.empty()) return {};
  if (statement.word(0).ends_with(':') && has_word(statement.word(0), "install")) {
    Delivery delivery{statement.words, {statement.word(0)}};
    std::erase_if(delivery.items, [](const std::string& goal) { return !has_word(goal, "install"); });
    return delivery;
  }
  if (!has_word(statement.rule, "install") || has_word(statement.word(0), "echo printf mkdir")) return {};
  // Only a single command is known to end with its destination.
  if (statement.words.size() < 3 || statement.text.find_first_of(";&|") != std::string::npos)
    return {{""}, statement.words};
  return {Span(statement.words).drop_front().drop_back(), {statement.words.front(), statement.words.back()}};
}

Delivery in_meson(const Statement& statement) {
  Words words;
  for (const std::string& word : words_in(llvm::join(statement.words, " "), " ()")) {
    const auto [key, value] = llvm::StringRef(word).split(':');
    if (!key.empty()) words.emplace_back(key);
    if (key.size() < word.size() && !words.empty()) words.back() += ':';
    if (!value.empty()) words.emplace_back(value);
  }
  const auto is_keyword = [](const std::string& word) { return word.ends_with(':'); };
  if (words.size() < 2) return {};
  if (words.front().starts_with("install_") && statement.variable.empty()) return parted(words, 1, is_keyword);
  if (words.front().ends_with(".generate")) {
    Delivery delivery{.items = {""}};
    bool counts = true;
    for (const std::string& word : words) {
      if (is_keyword(word)) counts = !is_listed(word, "description: url: version:");
      if (counts) delivery.terms.push_back(word);
    }
    return delivery;
  }
  const Span flag = after(words, "install:").take_until(is_keyword);
  if (flag.empty() || flag.front() == "false") return {};
  Delivery delivery{{words[1]}, flag};
  llvm::append_range(delivery.terms, after(words, "install_dir:").take_until(is_keyword));
  return delivery;
}

// All that the files of one build system say of the package.
class Package {
 public:
  Package(const probe::Tree& tree, BuildSystem system) : system_(system) {
    for (const std::string& path : build_files_of(tree)) {
      const bool is_generated = path.ends_with(".in") && tree.has_file(fs::path(path).replace_extension(".am"));
      if (system_of(path) == system && !is_generated) files_[path] = statements_of(path, tree.text(path));
    }
    for (const auto& [path, statements] : files_) {
      for (const Statement& statement : statements) index(statement);
    }
    for (const auto& [path, statements] : files_) {
      for (const Statement& statement : statements) add(path, statement);
    }
    for (const auto& [path, statements] : files_) {
      for (const Statement& statement : statements) add_inclusion(path, statement);
      if (system == BuildSystem::Make && is_listed(path, "GNUmakefile makefile Makefile"))
        add_default_goal(path, statements);
    }
  }

  bool exists() const { return !files_.empty(); }
  const std::map<std::string, PackagingEdit>& facts() const { return facts_; }

  bool installs(const fs::path& file) const {
    const auto is_item = [&](const fs::path& name) { return names_.contains(name); };
    return is_item(file.filename()) || (file.extension() == ".in" && is_item(file.stem())) ||
           (probe::kind_of(file) == probe::FileKind::Other && llvm::any_of(file.parent_path(), is_item));
  }

 private:
  void index(const Statement& statement) {
    const std::string variable = statement.command == "foreach" ? statement.word(1)
                                 : statement.command == "file"  ? statement.word(2)
                                                                : statement.variable;
    const bool is_target =
        system_ == BuildSystem::Meson && has_word(statement.word(0), "library executable dependency");
    if (!variable.empty() && !is_target && !has_word(variable, "version soversion ver major minor patch"))
      setters_.emplace(variable, &statement);
    if (is_listed(statement.command, "set_target_properties set_property")) properties_.push_back(&statement);
    if (statement.command == "project") {
      for (const char* name : {"PROJECT_NAME", "CMAKE_PROJECT_NAME"}) setters_.emplace(name, &statement);
    }
    if (statement.command == "include" && statement.word(1) == "GNUInstallDirs")
      gnu_folders_.insert(statement.conditions + statement.word(1));
  }

  Words property_of(const std::string& target, std::string_view name) const {
    Words values;
    for (const Statement* statement : properties_) {
      if (!llvm::is_contained(statement->words, target)) continue;
      const auto is_property = [](const std::string& word) {
        return llvm::all_of(word, [](char c) { return llvm::isUpper(c) || c == '_'; });
      };
      llvm::append_range(values, words_in(llvm::join(after(statement->words, name).take_until(is_property), ";"), ";"));
    }
    return values;
  }

  void add(const std::string& path, const Statement& statement) {
    const Delivery delivery = system_ == BuildSystem::CMake   ? in_cmake(statement)
                              : system_ == BuildSystem::Meson ? in_meson(statement)
                                                              : in_make(statement);
    if (statement.command != "install" || statement.word(1) != "TARGETS") return add(path, statement, delivery);
    for (const std::string& target : delivery.items) {
      Delivery own{{target}, delivery.terms};
      llvm::append_range(own.terms, property_of(target, "EXPORT_NAME"));
      llvm::append_range(own.terms, property_of(target, "INSTALL_RPATH"));
      add(path, statement, own);
      // As install(FILES) would have it, so that a header may go from the one to the other.
      Delivery headers{property_of(target, "PUBLIC_HEADER"), {"install", "FILES"}};
      llvm::append_range(headers.terms, after(statement.words, "PUBLIC_HEADER").take_front(2));
      add(path, statement, headers);
    }
  }

  // The words, the conditions of their statement, and all that sets the variables of either.
  std::string terms_of(const Statement& statement, const Words& words) const {
    std::string terms = statement.conditions + llvm::join(words, " ");
    std::set<const Statement*> seen;
    std::vector<const Statement*> setters;
    add_setters(statement.conditions, llvm::join(words, " "), seen, setters);
    if (statement.command == "install") add_setters(settings_read_by(statement), "", seen, setters);
    for (const Statement* setter : setters) terms += '\n' + setter->conditions + llvm::join(values_of(*setter), " ");
    if (statement.command == "install" && (terms.find("{CMAKE_INSTALL_") != std::string::npos ||
                                           (statement.word(1) == "TARGETS" && !mentions(terms, "DESTINATION"))))
      terms += llvm::join(gnu_folders_, "");
    return terms;
  }

  // The variables that CMake reads though the statement does not name them.
  std::string settings_read_by(const Statement& install) const {
    std::string names;
    for (const std::string& name : llvm::make_first_range(setters_)) {
      if (is_listed(name, "CMAKE_INSTALL_* CMAKE_SKIP_INSTALL_* CMAKE_SKIP_RPATH") &&
          !has_word(name, "message docdir mandir infodir") &&
          (install.word(1) == "TARGETS" || !has_word(name, "rpath")))
        names += name + ' ';
    }
    return names;
  }

  // A statement does nothing unless the build reads its file. CMake installs nothing from an excluded folder.
  void add_inclusion(const std::string& path, const Statement& statement) {
    if (!is_listed(statement.command, "add_subdirectory include subdir") ||
        llvm::is_contained(statement.words, "EXCLUDE_FROM_ALL"))
      return;
    const fs::path name = llvm::StringRef(statement.word(1)).rtrim('/').str();
    const bool is_computed = name.filename().native().find('$') != std::string::npos;
    const std::string key = statement.command == "include" ? name.stem() : name.filename();
    for (const fs::path& file : delivering_) {
      const bool is_named =
          statement.command == "include" ? file.stem() == key : llvm::is_contained(file.parent_path(), fs::path(key));
      if (is_named || (is_computed && statement.command != "include" && file.has_parent_path()))
        facts_.emplace(terms_of(statement, {statement.command, key}) + '\n' + file.string(),
                       PackagingEdit{path, statement.line});
    }
  }

  // Where a plain `make` builds nothing, equiv reads another goal, so the targets of the two builds would be equal.
  void add_default_goal(const std::string& path, const std::vector<Statement>& statements) {
    const auto goal_of = [](const Statement& statement) {
      static const llvm::Regex rule("^([^.%:=[:space:]][^%:=[:space:]]*)[^:=]*:([^=]|$)");
      llvm::SmallVector<llvm::StringRef> groups;
      return statement.rule.empty() && statement.variable.empty() && rule.match(statement.text, &groups)
                 ? groups[1].str()
                 : "";
    };
    std::string goal;
    for (const Statement& statement : statements) {
      if (statement.text.starts_with(".DEFAULT_GOAL"))
        goal = trimmed(llvm::StringRef(statement.text).split('=').second);
      if (goal.empty()) goal = goal_of(statement);
    }
    for (const Statement& statement : statements) {
      const bool has_prerequisites = goal_of(statement) == goal && !statement.text.ends_with(':');
      const bool runs_a_tool = mentions(statement.rule, goal) && has_word(statement.text, "make cc cxx gcc clang");
      if (!goal.empty() && (has_prerequisites || runs_a_tool))
        facts_.emplace("default goal", PackagingEdit{path, statement.line});
    }
  }

  void add(const std::string& path, const Statement& statement, const Delivery& delivery) {
    if (delivery.items.empty()) return;
    delivering_.insert(path);
    const std::string terms = terms_of(statement, delivery.terms);
    for (const std::string& item : delivery.items) {
      add_item({path, statement.line}, terms, item);
      std::set<const Statement*> seen;
      std::vector<const Statement*> setters;
      add_setters("", item, seen, setters);
      for (const Statement* setter : setters) {
        for (const std::string& value : values_of(*setter))
          add_item({path, statement.line}, terms + '\n' + setter->conditions + item, value);
      }
    }
  }

  void add_item(const PackagingEdit& place, const std::string& terms, const std::string& item) {
    const fs::path file = llvm::StringRef(item).rtrim('/').str();
    if (probe::is_documentation(file) && !mentions(item, "so")) return;
    names_.insert(file.filename());
    facts_.emplace(fs::path(place.file).parent_path().string() + '\n' + terms + '\n' + item, place);
  }

  // Without CMake's help texts.
  static Words values_of(const Statement& setter) {
    if (setter.command == "option") return {setter.words.back()};
    if (setter.command == "project") return {setter.word(1)};
    const Span words = Span(setter.words).take_until([](const std::string& word) { return word == "CACHE"; });
    return words.drop_front(std::min<std::size_t>(words.size(), setter.command.empty() ? 0 : 2));
  }

  // Of the variables that the conditions and the text read, however indirectly.
  void add_setters(const std::string& conditions, const std::string& text, std::set<const Statement*>& seen,
                   std::vector<const Statement*>& setters) const {
    constexpr llvm::StringLiteral kPunctuation = " $(){}<>:;,/+=";
    Words names = words_in(system_ == BuildSystem::Meson ? conditions + ' ' + text : conditions, kPunctuation);
    for (llvm::StringRef rest = text; !(rest = rest.split('$').second).empty();)
      names.emplace_back(llvm::getToken(rest, kPunctuation).first);
    for (const std::string& name : names) {
      for (auto [entry, end] = setters_.equal_range(name); entry != end; ++entry) {
        if (!seen.insert(entry->second).second) continue;
        setters.push_back(entry->second);
        add_setters(entry->second->conditions, llvm::join(values_of(*entry->second), " "), seen, setters);
      }
    }
  }

  BuildSystem system_;
  std::map<std::string, std::vector<Statement>> files_;
  std::multimap<std::string, const Statement*> setters_;  // by variable
  std::vector<const Statement*> properties_;
  std::set<std::string> gnu_folders_;           // each include(GNUInstallDirs), with its conditions
  std::set<fs::path> delivering_;               // the build files that hand something to users
  std::map<std::string, PackagingEdit> facts_;  // by an item with its terms
  std::set<fs::path> names_;                    // of the items
};

// For pkg-config or CMake's find_package.
bool describes_package(const fs::path& file) {
  static const llvm::Regex name("\\.pc(\\.in|\\.cmake|\\.cmakein|\\.cmake\\.in)?$|[Cc]onfig\\.cmake\\.in$");
  return name.match(file.filename().native());
}

Words words_for_tools(const std::string& path, std::string_view text) {
  Words words;
  for (const BuildLine& line : meaningful_lines(path, text)) {
    if (!is_listed(line.text, "Name:* Description:* URL:* Version:*"))
      llvm::append_range(words, words_in(line.text, " \t()"));
  }
  return words;
}

}  // namespace

std::vector<PackagingEdit> packaging_edits(const Both<const probe::Tree*>& trees,
                                           const std::set<std::string>& changed) {
  Words files;
  llvm::copy_if(changed, std::back_inserter(files), [&](const std::string& path) {
    return !probe::is_code(path) && !probe::is_documentation(path) && !is_template(path);
  });
  if (files.empty()) return {};
  std::erase_if(files, [&](const std::string& path) {
    if (!trees.before->has_file(path) || trees.before->owner_of(path) != probe::Owner::Library) return true;
    return (describes_package(path) || mentions(path, "cmake")) &&
           for_both([&](Side side) { return words_for_tools(path, trees[side]->text(path)); }).same();
  });

  std::vector<PackagingEdit> edits;
  for (const std::string& path : files) {
    if (describes_package(path)) edits.push_back({path});
  }
  for (const auto system : {BuildSystem::CMake, BuildSystem::Meson, BuildSystem::Make, BuildSystem::Autotools}) {
    const Package was(*trees.before, system);
    if (was.facts().empty()) continue;
    const Package is(*trees.after, system);
    // A build that the change takes away has nothing to differ from.
    if (!is.exists()) continue;
    for (const auto& [fact, place] : was.facts()) {
      if (!is.facts().contains(fact)) edits.push_back(place);
    }
    for (const std::string& path : files) {
      if (was.installs(path)) edits.push_back({path});
    }
  }
  return edits;
}

}  // namespace equiv::gate
