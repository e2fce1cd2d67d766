#include "gate/builds/script_edits.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "core/model/lexer.h"
#include "core/model/text.h"
#include "gate/builds/build_files.h"
#include "probe/build/names.h"

namespace equiv::gate {
namespace {

using llvm::StringRef;
using probe::FileKind;

std::string file_in(StringRef word) { return word.substr(word.find_last_of("/)}") + 1).str(); }

void add_names(const fs::path& file, std::set<std::string>& names) {
  names.insert(file.filename());
  if (probe::kind_of(file) != FileKind::Source) return;
  for (const char* extension : {".o", ".lo", ".obj"}) names.insert(file.filename().replace_extension(extension));
}

std::string text_of(const probe::Build& build) {
  std::set<std::string> words = build.unjudged;
  for (const probe::Compilation& compilation : build.compilations) {
    words.insert(compilation.source);
    for (const StringRef flag : compilation.flags)
      words.insert(flag.starts_with("-std=") ? (flag + " " + flag.take_back(2)).str() : flag.str());
  }
  for (const probe::Target& target : build.targets) {
    words.insert({target.name, probe::library_name(target.name)});
    words.insert(target.libraries.begin(), target.libraries.end());
  }
  return llvm::join(words, " ") + ' ';
}

// The N of -DN=6, and the -std of -std=c11.
std::string setting_in(StringRef word) {
  if (!word.consume_front("-D")) word.consume_front("-U");
  return word.split('=').first.str();
}

const std::vector<Clause>& clauses_in(const Script& script, const std::string& path) {
  static const std::vector<Clause> none;
  const auto found = script.clauses().find(path);
  return found != script.clauses().end() ? found->second : none;
}

template <class Predicate>
bool has_clause(const Script& script, Predicate fits) {
  return llvm::any_of(script.clauses(), [&](const auto& file) { return llvm::any_of(file.second, fits); });
}

// Whether another configuration gives the macro or the flag another value, or the library other requirements.
bool varies(const Script& script, const std::string& word) {
  return probe::kind_of(word) != FileKind::Source && has_clause(script, [&](const Clause& rival) {
           return rival.statement->subject == word
                      ? rival.is_conditional || !script.is_fixed(rival.word)
                      : rival.is_conditional && !rival.word.empty() && setting_in(rival.word) == setting_in(word);
         });
}

// Equal clauses are told apart by their number.
std::vector<std::string> keys_of(const std::vector<Clause>& clauses) {
  std::map<std::string, int> counts;
  std::vector<std::string> keys;
  for (const Clause& clause : clauses) {
    const std::string key = clause.statement->variable + '\n' + clause.context + '\n' + clause.word + '\n';
    keys.push_back(key + std::to_string(counts[key]++));
  }
  return keys;
}

}  // namespace

ScriptEdits::ScriptEdits(const Both<const probe::Tree*>& trees, const Both<const Script*>& scripts,
                         const std::deque<Builds>& builds)
    : trees_(trees), scripts_(scripts) {
  for (const Builds& one : builds) {
    shown_.before += text_of(one.setups().front().build);
    shown_.after += text_of(one.setups().back().build);
  }
  for (const std::string& path : probe::changed_paths(trees)) {
    if (!probe::is_code(path)) continue;
    const bool is_source = probe::kind_of(path) == FileKind::Source;
    const bool is_old = trees.before->has_file(path);
    if (is_source && is_old) add_names(path, edited_sources_);
    if (is_old && !trees.after->has_file(path)) add_names(path, own_files_.before);
    if (!is_old) add_names(path, own_files_.after);
    if (!is_old && is_source && trees.after->owner_of(path) == probe::Owner::Library && mentions(shown_.after, path))
      add_names(path, new_sources_);
    const std::vector<Token> tokens = tokens_of(trees.before->text(path));
    for (std::size_t i = 1; i < tokens.size(); ++i) {
      const std::string flag = "-D" + std::string(tokens[i].text);
      if (tokens[i - 1].text == "define" && mentions(shown_.after, flag) && !mentions(shown_.before, flag))
        moved_macros_.emplace(tokens[i].text);
    }
  }
  has_unseen_target_ = has_clause(*scripts.after, [&](const Clause& clause) {
    const Statement& statement = *clause.statement;
    return defines_target(statement) && !statement.conditions.empty() && !is_shown(statement.subject, Side::New) &&
           scripts.before->defines(statement.subject) && !is_listed(statement.word(0), "ALIAS") &&
           !llvm::is_contained(llvm::map_range(statement.words, [](const auto& word) { return word.text; }),
                               "IMPORTED");
  });
}

const Clause* ScriptEdits::first_in(const std::string& path, bool was_read) const {
  const auto clauses = for_both([&](Side side) { return &clauses_in(*scripts_[side], path); });
  const auto keys = for_both([&](Side side) { return keys_of(*clauses[side]); });
  const auto sets = for_both([&](Side side) { return std::set(keys[side].begin(), keys[side].end()); });
  // A clause that both versions have must keep its place among those that no build shows.
  std::map<std::string, std::string> predecessors;
  std::set<std::string> unseen;
  for (const Side side : {Side::New, Side::Old}) {
    for (const auto& [clause, key] : llvm::zip(*clauses[side], keys[side])) {
      if (sets[other(side)].contains(key)) {
        const bool is_source = probe::kind_of(clause.word) == FileKind::Source && clause.effect == Effect::Compiled;
        if (!was_read || !(is_source || is_seen(clause, side))) unseen.insert(key);
      } else if (!(was_read && is_seen(clause, side)) && !follows_a_file(clause, side) &&
                 !(side == Side::New && is_new(clause))) {
        return &clause;
      }
    }
  }
  for (const Side side : kSides) {
    std::string last;
    for (const auto& [clause, key] : llvm::zip(*clauses[side], keys[side])) {
      if (!sets[other(side)].contains(key)) continue;
      if (predecessors.try_emplace(key, last).first->second != last) return &clause;
      if (unseen.contains(key)) last = key;
    }
  }
  return nullptr;
}

bool ScriptEdits::is_shown(std::string_view word, Side side) const {
  StringRef text = word;
  if (text.consume_front("$<BUILD_INTERFACE:")) text.consume_back(">");
  text.consume_front("-I");
  const std::string name = text.contains('=') ? setting_in(text) : file_in(text.rtrim('/'));
  return name.empty() || mentions(shown_[side], name) || mentions(shown_[side], "-D" + name);
}

bool ScriptEdits::is_seen(const Clause& clause, Side side) const {
  const Script& script = *scripts_[side];
  const Statement& statement = *clause.statement;
  // A new value in a branch that a build took, which has stayed where it was.
  const auto has_it = [&](Side one) {
    return mentions(shown_[one], clause.word) || mentions(shown_[one], "-D" + clause.word);
  };
  const auto is_counterpart = [&](const Clause& one) {
    return one.context == clause.context && one.word != clause.word && setting_in(one.word) == setting_in(clause.word);
  };
  if (clause.effect == Effect::Listed && has_it(side) && !has_it(other(side)) &&
      has_clause(*scripts_[other(side)], is_counterpart))
    return true;
  if (clause.effect != Effect::Compiled || has_unseen_target_) return false;
  if (clause.word.empty()) return script.is_fixed("${" + statement.variable + '}');
  if (probe::kind_of(clause.word) == FileKind::Header && !statement.subject.empty()) return true;
  // A recipe may be that of a goal which was not made.
  if (!script.is_fixed(clause.word) || !is_shown(clause.word, side) ||
      (statement.command == kRecipe && is_shown(clause.word, other(side))))
    return false;
  return !varies(script, clause.word);
}

// A list follows a file that the change deletes, or one that it adds, whose code is judged.
bool ScriptEdits::follows_a_file(const Clause& clause, Side side) const {
  const Statement& statement = *clause.statement;
  const std::string name = file_in(clause.word);
  const bool is_its_rule = own_files_[side].contains(file_in(statement.subject));
  if (!is_its_rule && (!own_files_[side].contains(name) || own_files_[other(side)].contains(name))) {
    return clause.effect != Effect::Unknown && !installs(statement) && own_files_[side].contains(name);
  }
  if (side == Side::Old) return probe::kind_of(name) != FileKind::Header || !installs(statement);
  if (statement.conditions.empty() && clause.context.find("$<") == std::string::npos) return true;
  // In a branch, it must stand where the source stood from which its code may have come.
  return has_clause(*scripts_.before, [&](const Clause& old) {
    return old.context == clause.context && edited_sources_.contains(file_in(old.word));
  });
}

bool ScriptEdits::is_new(const Clause& clause) const {
  const Statement& statement = *clause.statement;
  const auto is_new_name = [&](const std::string& name) {
    return scripts_.after->defines(name) && !scripts_.before->defines(name);
  };
  const auto is_new_option = [&](const std::string& name) {
    return is_new_name(name) && scripts_.after->is_off(name) && !is_listed(name, "BUILD_SHARED_LIBS CMAKE_*") &&
           !has_clause(*scripts_.before,
                       [&](const Clause& old) { return mentions(old.context + ' ' + old.word, name); });
  };
  const auto is_off = [&](StringRef condition) {
    if (condition.consume_front("if get_option ( '"))
      return condition.consume_back(" )") && is_new_option(condition.str());
    return condition.consume_front("if ") && is_new_option(condition.str());
  };
  const auto is_new_target = [&](const std::string& name) {
    // A rule for a file or a pattern may replace one of Make's own.
    return is_new_name(name) && name.find_first_of(".%$") == std::string::npos &&
           has_clause(*scripts_.after, [&](const Clause& one) {
             const Statement& maker = *one.statement;
             return maker.subject == name && (defines_target(maker) || maker.command == kRule);
           });
  };
  if (installs(statement) || is_new_option(statement.variable) || llvm::any_of(statement.conditions, is_off) ||
      is_new_target(statement.subject))
    return true;
  if (statement.command == "target_link_libraries")
    return !clause.is_conditional && is_new_target(clause.word) && !varies(*scripts_.after, clause.word);
  // The file that it brings in is compared for itself.
  if (includes(statement)) {
    const std::string name = file_in(statement.word(statement.command == kLine ? 1 : 0));
    const auto is_it = [&](const auto& file) { return llvm::is_contained(fs::path(file.first), fs::path(name)); };
    return statement.conditions.empty() && llvm::any_of(scripts_.after->clauses(), is_it) &&
           llvm::none_of(scripts_.before->clauses(), is_it);
  }
  const auto is_listed_file = [&](const std::string& path) {
    return fs::path(path).filename() == file_in(clause.word) && probe::kind_of(path) != FileKind::Source;
  };
  return clause.effect == Effect::Listed && llvm::any_of(trees_.after->files(), is_listed_file);
}

std::optional<std::string> ScriptEdits::file_left_behind() const {
  struct System {
    std::string file;  // that lists a source
    bool lists_an_edited_source = false;
    bool lists_a_new_source = false;
    std::set<std::string> settings;
  };
  std::map<std::optional<probe::BuildSystem>, System> systems;
  for (const auto& [path, clauses] : scripts_.after->clauses()) {
    System& system = systems[system_of(path)];
    for (const Clause& clause : clauses) {
      const fs::path name = file_in(clause.word);
      const std::string listed = (fs::path(path).parent_path() / clause.word).lexically_normal();
      const auto is_its_source = [&](const fs::path& file) { return file.stem() == name.stem(); };
      if (own_files_.before.contains(name) &&
          (trees_.before->files().contains(listed) ? !trees_.after->files().contains(listed)
                                                   : llvm::none_of(trees_.after->files(), is_its_source)))
        return path;
      if (system.file.empty() && (probe::kind_of(name) == FileKind::Source || name.extension() == ".o"))
        system.file = path;
      system.lists_an_edited_source |= edited_sources_.contains(name);
      system.lists_a_new_source |= new_sources_.contains(name) || StringRef(clause.word).contains("*.c");
      system.settings.insert(setting_in(clause.word));
    }
  }
  for (const System& system : llvm::make_second_range(systems)) {
    if ((system.lists_an_edited_source && !new_sources_.empty() && !system.lists_a_new_source) ||
        (!system.file.empty() && !std::ranges::includes(system.settings, moved_macros_)))
      return system.file;
  }
  return std::nullopt;
}

}  // namespace equiv::gate
