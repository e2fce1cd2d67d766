#include "gate/builds/script_edits.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include "core/model/text.h"
#include "gate/builds/placement.h"

namespace equiv::gate {
namespace {

using llvm::StringRef;
using probe::FileKind;
using Word = Statement::Word;

// "N=6" for -DN=6; empty for a word that defines no macro.
std::string definition_in(const Statement& statement, StringRef word) {
  return word.consume_front("-D") || statement.command.ends_with("compile_definitions") ? word.str() : "";
}

bool says_the_same(const Statement& a, Statement b) {
  b.line = a.line;
  return a == b;
}

// Whether some of the code is compiled or not by anything but the macro.
bool has_other_branches(std::string_view code, const std::string& macro) {
  static const llvm::Regex branch("^[ \t]*#[ \t]*(el)?if");
  return llvm::any_of(split(code, '\n'), [&](StringRef line) {
    return branch.match(line) && (!mentions(line, macro) || line.find_first_of("&|\\") != StringRef::npos);
  });
}

}  // namespace

ScriptEdits::ScriptEdits(const Both<const probe::Tree*>& trees, const Both<const BuildScript*>& scripts,
                         const std::deque<Builds>& builds)
    : trees_(trees), scripts_(scripts) {
  for (const Builds& one : builds) {
    for (const Side side : kSides)
      llvm::append_range(compilations_[side], llvm::make_pointer_range(one.build(side).compilations));
  }
  for (const std::string& path : probe::changed_paths(trees)) {
    if (!probe::is_code(path)) continue;
    edits_code_ = true;
    for (const Side side : kSides) {
      if (!trees[other(side)]->has_file(path)) own_files_[side].push_back(path);
    }
  }
}

std::optional<Statement> ScriptEdits::first_in(const std::string& path, bool was_read) const {
  const auto rest = for_both([&](Side side) {
    const BuildScript& script = *scripts_[side];
    std::vector<Statement> statements;
    if (script.files().contains(path)) statements = script.files().at(path);
    for (Statement& statement : statements) {
      std::erase_if(statement.words, [&](const Word& word) {
        return follows_a_file(statement, word.text, side) || (was_read && script.is_private_flag(statement, word) &&
                                                              is_judged(definition_in(statement, word.text), side));
      });
    }
    std::erase_if(statements, is_void);
    return statements;
  });
  const auto [was, is] = std::ranges::mismatch(rest.before, rest.after, says_the_same);
  if (is == rest.after.end()) return was == rest.before.end() ? std::nullopt : std::optional(*was);
  const bool is_deletion = was != rest.before.end() && rest.after.size() < rest.before.size();
  return is_deletion ? *was : *is;
}

bool ScriptEdits::is_compiled(const std::string& source, Side side) const {
  return llvm::any_of(compilations_[side], [&](const probe::Compilation* one) { return one->source == source; });
}

bool ScriptEdits::follows_a_file(const Statement& statement, const std::string& word, Side side) const {
  const auto is_it = [&](const std::string& file) { return spells(word, file); };
  const auto file = llvm::find_if(own_files_[side], is_it);
  if (file == own_files_[side].end() || llvm::any_of(trees_[other(side)]->files(), is_it)) return false;
  // A variable before the name can lead elsewhere in another configuration, unless the list used it already.
  const std::string start = word.substr(0, word.find_last_of(")}") + 1);
  const auto has_the_start = [&](const Statement& old) {
    return old.subject == statement.subject && old.variable == statement.variable &&
           llvm::any_of(old.words, [&](const Word& one) { return one.text.starts_with(start); });
  };
  if (side == Side::New && !start.empty() && !scripts_.before->has(has_the_start)) return false;
  if (probe::kind_of(*file) == FileKind::Source) return is_compiled(*file, side);
  // Any other list may be installed, where a header can be missed or can overwrite another.
  const auto is_namesake = [&](const fs::path& old) { return old.filename() == fs::path(*file).filename(); };
  return statement.command == kRule || defines_target(statement) ||
         (side == Side::New && llvm::none_of(trees_.before->files(), is_namesake));
}

// Verdicts cover the configurations that were read. So no other may set a macro, or have code that reads this one.
bool ScriptEdits::is_judged(const std::string& definition, Side side) const {
  const std::string macro = StringRef(definition).split('=').first.str();
  const auto shows_it = [&](const probe::Compilation* one) {
    return llvm::is_contained(one->flags, "-D" + definition);
  };
  if (edits_code_ || macro.empty() || is_listed(macro, "_* NDEBUG") || llvm::none_of(compilations_[side], shows_it))
    return false;

  std::set<std::vector<std::string>> places;
  std::set<std::string> values;
  std::size_t count = 0;
  for (const Side one : kSides) {
    for (const auto& [path, statements] : scripts_[one]->files()) {
      for (const Statement& statement : statements) {
        for (const Word& word : statement.words) {
          const std::string defined = definition_in(statement, word.text);
          const bool varies = !statement.conditions.empty() || !word.guard.empty() || StringRef(defined).contains('$');
          if (!defined.empty() && varies) return false;
          if (StringRef(defined).split('=').first != macro && word.text != "-U" + macro) continue;
          places.insert({path, statement.command, statement.subject, statement.variable, word.key});
          values.insert(word.text);
          ++count;
        }
      }
    }
  }
  const probe::Tree& tree = *trees_[side];
  const auto reads_it_unseen = [&](const std::string& path) {
    return probe::is_code(path) && !tree.is_for_trying_out(path) && mentions(tree.text(path), macro) &&
           (!is_compiled(path, side) || has_other_branches(tree.text(path), macro));
  };
  return places.size() == 1 && values.size() == count && llvm::none_of(tree.files(), reads_it_unseen);
}

std::optional<std::string> ScriptEdits::file_left_behind() const {
  const auto is_gone = [&](const Word& word) {
    const auto is_it = [&](const std::string& file) { return spells(word.text, file); };
    return llvm::any_of(own_files_.before, is_it) && llvm::none_of(trees_.after->files(), is_it);
  };
  for (const auto& [path, statements] : scripts_.after->files()) {
    if (llvm::any_of(statements, [&](const Statement& one) { return llvm::any_of(one.words, is_gone); })) return path;
  }
  return std::nullopt;
}

}  // namespace equiv::gate
