#include "probe/api/provisos.h"

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/api/enums.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

using Tokens = std::vector<Token>;

bool is_count(const std::string& enumerator, const Both<const Tree*>& trees, const IdentifierIndex& identifiers) {
  std::vector<std::string_view> sources;
  for (const std::string& path : identifiers.files_with(enumerator)) {
    for (const Side side : kSides) sources.emplace_back(trees[side]->text(path));
  }
  return is_used_as_count(enumerator, sources);
}

bool defines(const UnitIndexes& units, const std::string& symbol) {
  const auto is_it = [&](const Definition& definition) { return definition.function.symbol == symbol; };
  return llvm::any_of(units, [&](const auto& index) { return llvm::any_of(index->definitions, is_it); });
}

// In the library, its tests and its examples, which stand for its callers. Only files that have `text` are lexed.
bool occurs(const Tree& tree, std::string_view text, llvm::function_ref<bool(const Tokens&, std::size_t)> is_it) {
  std::vector<std::string> paths;
  for (const auto& [path, entry] : tree.snapshot().entries) {
    if (tree.is_code(path) && (tree.owner_of(path) == Owner::Library || tree.is_for_trying_out(path)))
      paths.push_back(path);
  }
  tree.snapshot().prefetch(paths);
  return llvm::any_of(paths, [&](const std::string& path) {
    if (tree.text(path).find(text) == std::string::npos) return false;
    Tokens tokens = tokens_of(tree.text(path));
    std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });
    return llvm::any_of(llvm::seq(tokens.size()), [&](std::size_t at) {
      return tokens[at].kind == Token::Kind::Word && tokens[at].text.starts_with(text) && is_it(tokens, at);
    });
  });
}

// Other than to declare or call it. A variable of that name counts too, unless it is a member or is being set.
bool is_named_as_value(const Tree& tree, llvm::StringRef function, bool needs_scope) {
  const std::string_view word = tokens_of(function).front().text;  // an operator's name has several
  return occurs(tree, word, [&](const Tokens& tokens, std::size_t at) {
    if (at == 0 || tokens[at].text != word) return false;
    const std::string_view previous = tokens[at - 1].text;
    std::string spelt;
    while (at < tokens.size() && spelt.size() < function.size()) spelt += tokens[at++].text;
    return spelt == function && (at == tokens.size() || !is_listed(tokens[at].text, "( . / - [ =")) &&
           (needs_scope ? previous == ":" : !is_listed(previous, ". > /"));
  });
}

}  // namespace

bool holds(const Proviso& proviso, const Both<const Tree*>& trees, const UnitIndexes& units,
           const IdentifierIndex& identifiers) {
  const auto for_any_word = [&](const auto& is_so) { return llvm::any_of(proviso.words, is_so); };
  switch (proviso.kind) {
    case Proviso::Kind::None: return true;
    case Proviso::Kind::IsNoCount:
      return !for_any_word([&](const std::string& word) { return is_count(word, trees, identifiers); });
    case Proviso::Kind::HasNoBody: return !for_any_word([&](const std::string& word) { return defines(units, word); });
    case Proviso::Kind::AddressIsTaken:
    case Proviso::Kind::MemberIsPointedTo:
      return for_any_word([&](const std::string& word) {
        return is_named_as_value(*trees.before, word, proviso.kind == Proviso::Kind::MemberIsPointedTo);
      });
    case Proviso::Kind::TraitIsAsked:
      return for_any_word([&](const std::string& word) {
        return occurs(*trees.before, word, [](const Tokens&, std::size_t) { return true; });
      });
  }
  return true;
}

}  // namespace equiv::probe::api
