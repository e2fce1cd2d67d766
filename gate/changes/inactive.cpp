#include "gate/changes/inactive.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "gate/changes/gaps.h"

namespace equiv::gate {
namespace {

// What an attribute that only informs the compiler is written with.
constexpr std::string_view kWordsOfHints =
    "__attribute__ __declspec gnu clang ( ) [ ] : :: , always_inline cold deprecated fallthrough hot likely "
    "maybe_unused nodiscard noinline uninitialized unlikely unused warn_unused_result";

// The lines that define a macro which is such a hint for some compilers, and nothing for the rest.
std::set<std::uint32_t> lines_of_hints(std::span<const Token> tokens) {
  std::map<std::string_view, std::set<std::uint32_t>> lines;
  std::set<std::string_view> hints;
  std::set<std::string_view> others;
  for (const auto& [piece, directive] : pieces_of(tokens)) {
    if (directive != "define" || piece.size() < 3) continue;
    const std::string_view name = piece[2].text;
    for (const Token& token : piece) lines[name].insert(token.line);
    for (const Token& token : piece.subspan(3)) {
      if (is_listed(token.text, "__attribute__ [")) hints.insert(name);
      if (!is_listed(token.text, kWordsOfHints)) others.insert(name);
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
  for (const auto& [piece, name] : pieces_of(tokens)) {
    if (name == "endif" && !empty_so_far.empty()) {
      kept.resize(empty_so_far.back());
      empty_so_far.pop_back();
    } else if (!is_listed(name, "error warning")) {
      if (name.starts_with("if")) empty_so_far.push_back(kept.size());
      if (!is_listed(name, "if* el*")) empty_so_far.clear();
      kept.insert(kept.end(), piece.begin(), piece.end());
    }
  }
  return kept;
}

// The tokens from its first to its last, inactive ones included.
std::span<const Token> extent_of(const OutlinedDeclaration& function, std::span<const Token> tokens) {
  const auto place_of = [&](const Token& token) {
    return std::ranges::lower_bound(tokens, token.text.data(), {}, [](const Token& one) { return one.text.data(); });
  };
  return {place_of(function.tokens.front()), std::next(place_of(function.tokens.back()))};
}

}  // namespace

std::vector<Token> InactiveCode::tokens_in(Side side, const std::string& path) const {
  const std::set<std::uint32_t> skipped = inactive_lines_of(analyses_, side, path);
  if (skipped.empty()) return {};
  std::vector<Token> tokens = code_tokens_of(trees_[side]->text(path));
  const std::set<std::uint32_t> hints = lines_of_hints(tokens);
  std::erase_if(tokens, [&](const Token& token) { return hints.contains(token.line); });
  if (!hints.empty()) tokens = without_empty_branches(tokens);
  std::erase_if(tokens, [&](const Token& token) { return !skipped.contains(token.line); });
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
  const auto code = for_both([&](Side side) { return with_separators(tokens_in(side, file[side])); });
  const auto mean_the_same = [&](std::string_view old_word, std::string_view new_word) {
    return old_word == new_word || is_renamed_helper(file, {old_word, new_word});
  };
  const auto [was, is] = std::ranges::mismatch(code.before, code.after, mean_the_same, &Token::text, &Token::text);
  if (was == code.before.end() && is == code.after.end()) return;
  report.unchecked.push_back({file.after, (is != code.after.end() ? is : was)->line, "inactive-branch"});
}

std::multimap<std::string_view, Both<BodyStatements>> InactiveCode::functions_in(const Both<std::string>& file,
                                                                                 const EditedNames& names) const {
  Both<std::map<std::string_view, std::vector<BodyStatements>>> functions;
  for (const Side side : kSides) {
    const std::set<std::uint32_t> inactive = inactive_lines_of(analyses_, side, file[side]);
    const std::vector<Token> tokens = code_tokens_of(trees_[side]->text(file[side]));
    for (const OutlinedDeclaration& one : names.outline(side, file[side])) {
      if (one.kind == OutlinedDeclaration::Kind::Function)
        functions[side][one.name.text].push_back(body_statements_of(extent_of(one, tokens), inactive));
    }
  }
  std::map<std::string_view, std::string_view> new_names;
  for (const std::string_view was : llvm::make_first_range(functions.before)) {
    if (functions.after.contains(was)) continue;
    for (const std::string_view is : llvm::make_first_range(functions.after)) {
      if (!functions.before.contains(is) && is_renamed_helper(file, {was, is})) new_names[was] = is;
    }
  }
  const auto renamed = [&](std::string_view word) { return new_names.contains(word) ? new_names.at(word) : word; };
  std::multimap<std::string_view, Both<BodyStatements>> pairs;
  for (auto& [name, overloads] : functions.before) {
    for (const auto& [was, is] : llvm::zip(overloads, functions.after[renamed(name)])) {
      for (BodyStatement& statement : was) {
        for (Token& token : statement.tokens) token.text = renamed(token.text);
      }
      pairs.emplace(renamed(name), Both<BodyStatements>{was, is});
    }
  }
  return pairs;
}

void InactiveCode::report_disturbed_branches(const Both<std::string>& file, EditedNames& names, Report& report) const {
  const auto functions = functions_in(file, names);
  std::set<std::string_view> edited;
  for (const auto& [name, function] : functions) {
    std::set<std::string_view> words = edited_words(function);
    words.erase(name);
    edited.merge(words);
  }
  for (const auto& [name, function] : functions) {
    const auto branch = std::ranges::find_if(function.after, &BodyStatement::is_inactive);
    if (branch == function.after.end()) continue;
    if (const auto line = edited.contains(name) ? branch->tokens.front().line : disturbed_branch(function))
      add_unchecked({file.after, *line, "inactive-branch"}, report);
  }
  for (const OutlinedDeclaration& one : names.outline(Side::New, file.after)) {
    if (one.kind == OutlinedDeclaration::Kind::Variable && edited.contains(one.name.text) &&
        (!has_any(one.tokens, "const constexpr") || std::ranges::count(one.tokens, "*", &Token::text) > 0))
      names.add(one, file.after);
  }
}

void InactiveCode::report_uses(const EditedNames& names, Report& report) const {
  if (names.is_empty()) return;
  for (const std::string& path : trees_.after->files()) {
    if (const auto line = names.first_use(path, tokens_in(Side::New, path)))
      add_unchecked({path, *line, "inactive-branch"}, report);
  }
}

}  // namespace equiv::gate
