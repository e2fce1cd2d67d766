#include "gate/changes/inactive.h"

#include <algorithm>

#include "core/model/text.h"

namespace equiv::gate {
namespace {

// Each #define, whole, by the macro's name.
std::multimap<std::string_view, std::span<const Token>> definitions_in(std::span<const Token> tokens) {
  std::multimap<std::string_view, std::span<const Token>> definitions;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].text == "#" && tokens[i + 1].text == "define")
      definitions.emplace(tokens[i + 2].text, tokens.subspan(i, directive_length(tokens.subspan(i))));
  }
  return definitions;
}

// Each macro's definitions, as text without spaces or comments.
std::map<std::string, std::string> macros_in(const std::string& text) {
  std::map<std::string, std::string> macros;
  const std::vector<Token> tokens = tokens_of(text);
  for (const auto& [name, directive] : definitions_in(tokens)) {
    std::string& body = macros[std::string(name)];
    for (const Token& token : directive) {
      if (token.kind != Token::Kind::Comment && token.text != "\\") body += token.text;
    }
  }
  return macros;
}

// What an attribute that only informs the compiler is written with.
constexpr std::string_view kWordsOfHints =
    "__attribute__ __declspec gnu clang ( ) [ ] : :: , always_inline cold deprecated fallthrough hot likely "
    "maybe_unused nodiscard noinline uninitialized unlikely unused warn_unused_result";

// The lines that define a macro which is such a hint for some compilers, and nothing for the rest.
std::set<std::uint32_t> lines_of_hints(std::span<const Token> tokens) {
  std::map<std::string_view, std::set<std::uint32_t>> lines;
  std::set<std::string_view> hints;
  std::set<std::string_view> others;
  for (const auto& [name, directive] : definitions_in(tokens)) {
    for (const Token& token : directive) lines[name].insert(token.line);
    for (const Token& token : directive.subspan(3)) {
      if (is_listed(token.text, "__attribute__ [")) hints.insert(name);
      if (token.kind != Token::Kind::Comment && !is_listed(token.text, kWordsOfHints)) others.insert(name);
    }
  }
  std::set<std::uint32_t> all;
  for (const std::string_view name : hints) {
    if (!others.contains(name)) all.merge(lines[name]);
  }
  return all;
}

// A branch that holds only an #error, as a check of versions does, has no code that could behave.
std::vector<Token> without_empty_branches(std::span<const Token> tokens) {
  std::vector<Token> kept;
  std::vector<std::size_t> empty_so_far;  // where each #if starts that is still open and has no code yet
  while (!tokens.empty()) {
    const bool is_directive = tokens.size() > 1 && tokens.front().text == "#";
    const std::span part = tokens.first(is_directive ? directive_length(tokens) : 1);
    const std::string_view name = is_directive ? tokens[1].text : "";
    tokens = tokens.subspan(part.size());
    if (name == "endif" && !empty_so_far.empty()) {
      kept.resize(empty_so_far.back());
      empty_so_far.pop_back();
    } else if (!is_listed(name, "error warning")) {
      if (name.starts_with("if")) empty_so_far.push_back(kept.size());
      if (!is_listed(name, "if* el*")) empty_so_far.clear();
      kept.insert(kept.end(), part.begin(), part.end());
    }
  }
  return kept;
}

}  // namespace

void InactiveCode::note_change(const Both<std::string>& file) {
  const auto macros = for_both([&](Side side) { return macros_in(trees_[side]->text(file[side])); });
  for (const auto& [name, body] : macros.after) {
    if (macros.before.contains(name) && macros.before.at(name) != body) redefined_.insert(name);
  }
}

std::vector<Token> InactiveCode::tokens_in(Side side, const std::string& path) const {
  std::vector<const std::set<std::uint32_t>*> skipped;
  for (const Analysis& analysis : analyses_) {
    const probe::Program& program = *analysis.programs()[side];
    if (program.compiles(path)) skipped.push_back(&program.inactive_lines(path));
  }
  if (skipped.empty() || skipped.front()->empty()) return {};
  std::vector<Token> tokens = tokens_of(trees_[side]->text(path));
  const std::set<std::uint32_t> hints = lines_of_hints(tokens);
  std::erase_if(tokens, [&](const Token& token) { return hints.contains(token.line); });
  if (!hints.empty()) tokens = without_empty_branches(tokens);
  std::erase_if(tokens, [&](const Token& token) {
    return token.kind == Token::Kind::Comment ||
           std::ranges::any_of(skipped, [&](const auto* lines) { return !lines->contains(token.line); });
  });
  return without_empty_branches(tokens);
}

// Whether the words name one unchanged static function, and neither means anything in the other version.
bool InactiveCode::is_renamed_helper(const Both<std::string>& file, const Both<std::string_view>& words) const {
  const Both<std::string> fingerprints = for_both([&](Side side) -> std::string {
    const probe::Program& program = *analyses_.front().programs()[side];
    for (const probe::Node* node : program.entries()) {
      const Function& function = node->definition->function;
      if (function.name != words[side] || function.file != file[side] ||
          node->symbol->linkage != probe::Symbol::Linkage::Private)
        continue;
      const auto has_the_word = [&](const auto& source) {
        const probe::Tree& tree = *trees_[other(side)];
        const std::string& path = source.first == file[side] ? file[other(side)] : source.first;
        return !tree.has_file(path) || mentions(tree.text(path), words[side]);
      };
      return std::ranges::any_of(node->index->unit.sources, has_the_word) ? "" : node->fingerprint;
    }
    return "";
  });
  return fingerprints.same() && !fingerprints.before.empty();
}

void InactiveCode::report_edits(const Both<std::string>& file, Report& report) const {
  const auto code = for_both([&](Side side) { return tokens_in(side, file[side]); });
  const auto mean_the_same = [&](std::string_view old_word, std::string_view new_word) {
    return old_word == new_word || is_renamed_helper(file, {old_word, new_word});
  };
  const auto [was, is] = std::ranges::mismatch(code.before, code.after, mean_the_same, &Token::text, &Token::text);
  if (was == code.before.end() && is == code.after.end()) return;
  report.unchecked.push_back({file.after, (is != code.after.end() ? is : was)->line, "inactive-branch"});
}

std::set<std::string> InactiveCode::changed_macros() const {
  std::set<std::string> macros = redefined_;
  for (std::vector pending(macros.begin(), macros.end()); !pending.empty();) {
    const std::string macro = std::move(pending.back());
    pending.pop_back();
    for (const std::string& header :
         analyses_.front().codebase().identifiers().files_with(macro, 0, probe::FileScan::kUsed)) {
      const std::vector<Token> tokens = tokens_of(trees_.after->text(header));
      for (const auto& [name, directive] : definitions_in(tokens)) {
        if (std::ranges::count(directive, macro, &Token::text) > 0 && macros.emplace(name).second)
          pending.emplace_back(name);
      }
    }
  }
  return macros;
}

void InactiveCode::report_changed_macros(Report& report) const {
  if (redefined_.empty()) return;
  for (const std::string& path : trees_.after->files()) {
    if (std::ranges::count(report.unchecked, path, &Unchecked::file) > 0) continue;
    const std::vector<Token> code = tokens_in(Side::New, path);
    const auto use = std::ranges::adjacent_find(code, [&](const Token& before, const Token& token) {
      const bool only_names_it = before.text == "define" || before.text == "ifdef" || before.text == "ifndef";
      return !only_names_it && redefined_.contains(std::string(token.text));
    });
    if (use != code.end()) report.unchecked.push_back({path, std::next(use)->line, "inactive-branch"});
  }
}

}  // namespace equiv::gate
