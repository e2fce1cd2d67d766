#include "probe/api/listing_conditions.h"

#include <llvm/ADT/STLExtras.h>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

using Tokens = std::vector<Token>;

enum class Role { Unknown, Bound, Member };

Role role_of(std::span<const Token> tokens, std::size_t at) {
  const std::string_view next = at + 1 < tokens.size() ? tokens[at + 1].text : "";
  const auto after = tokens.subspan(std::min(at + (next == "," ? 2 : 1), tokens.size()));
  if (!after.empty() && after[0].kind == Token::Kind::Comment && after[0].line == tokens[at].line &&
      (has_word(after[0].text, "last sentinel") || after[0].text.find("not a") != std::string_view::npos))
    return Role::Bound;
  std::string symbols;
  const auto is_symbol = [&] { return at > 0 && tokens[at - 1].kind == Token::Kind::Other; };
  const auto word = [&](std::size_t back) {
    return at >= back && tokens[at - back].kind == Token::Kind::Word ? tokens[at - back].text : "";
  };
  while (is_symbol()) {
    symbols.insert(0, tokens[--at].text);
    if (symbols == "::" && !word(1).empty()) std::tie(symbols, at) = std::pair("", at - 1);
  }
  if (symbols.empty()) return word(1) == "case" || (word(1) == "return" && next == ";") ? Role::Member : Role::Unknown;
  if (symbols.ends_with("<=") || symbols == ">") return Role::Member;
  const bool sizes_array = symbols == "[" && next == "]" && at >= 2 && word(2) != "return" &&
                           (!word(2).empty() || tokens[at - 2].text == "*");
  return sizes_array || is_listed(symbols, "< )< ]< >= )>= ]>= % )%") ? Role::Bound : Role::Unknown;
}

// For one that `may_be_count`. STAT_COUNT may as well be a statistic, so the sources that name it decide.
bool is_count(const std::string& enumerator, const Both<const Tree*>& trees, const IdentifierIndex& identifiers) {
  std::set<Role> roles;
  for (const std::string& path : identifiers.files_with(enumerator)) {
    for (const Side side : kSides) {
      const Tokens tokens = tokens_of(trees[side]->text(path));
      for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].text == enumerator) roles.insert(role_of(tokens, at));
      }
    }
  }
  return !roles.contains(Role::Member) && roles.contains(Role::Bound);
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
    const Tokens tokens = code_tokens_of(tree.text(path));
    return llvm::any_of(llvm::seq(tokens.size()), [&](std::size_t at) {
      return tokens[at].kind == Token::Kind::Word && tokens[at].text.starts_with(text) && is_it(tokens, at);
    });
  });
}

bool starts_a_name(const Tree& tree, const std::string& text) {
  return occurs(tree, text, [](const Tokens&, std::size_t) { return true; });
}

// Other than to declare or call it. A variable of that name counts too, unless it is a member or is being set.
template <bool kNeedsScope>
bool is_named_as_value(const Tree& tree, llvm::StringRef function) {
  const std::string_view word = tokens_of(function).front().text;  // an operator's name has several
  return occurs(tree, word, [&](const Tokens& tokens, std::size_t at) {
    if (at == 0 || tokens[at].text != word) return false;
    const std::string_view previous = tokens[at - 1].text;
    std::string spelt;
    while (at < tokens.size() && spelt.size() < function.size()) spelt += tokens[at++].text;
    return spelt == function && (at == tokens.size() || !is_listed(tokens[at].text, "( . / - [ =")) &&
           (kNeedsScope ? previous == ":" : !is_listed(previous, ". > /"));
  });
}

// As in `decltype(t.size())`, `requires { t.size(); }`, `void_t<typename T::tag>` or `decltype(hash_value(t))`.
bool is_detected(const Tree& tree, const std::string& member) {
  constexpr std::size_t kMostTokensBack = 40;
  return occurs(tree, member, [&](const Tokens& tokens, std::size_t at) {
    if (at == 0 || at + 1 == tokens.size() || tokens[at].text != member) return false;
    const bool is_called = is_listed(tokens[at - 1].text, "( { ; ,") && tokens[at + 1].text == "(";
    if (!is_called && !is_listed(tokens[at - 1].text, ". > :")) return false;
    const auto before = std::span(tokens).first(at).last(std::min(at, kMostTokensBack));
    return llvm::any_of(before, [](const Token& token) {
      return is_listed(token.text, "requires decltype declval void_t enable_if* is_detected*");
    });
  });
}

// Whether the statement that goes on from there has a list in braces, with a later item that has no designator.
bool has_positional_list(std::span<const Token> tokens) {
  int braces = 0;
  for (std::size_t at = 0; at + 1 < tokens.size() && tokens[at].text != ";"; ++at) {
    braces += static_cast<int>(tokens[at].text == "{") - static_cast<int>(tokens[at].text == "}");
    if (braces > 0 && tokens[at].text == "," && !is_listed(tokens[at + 1].text, ". [ }")) return true;
  }
  return false;
}

// The definition of a type or a function has braces too, but they follow its name or its parameters.
bool is_list_initialised(const Tree& tree, const std::string& type) {
  return occurs(tree, type, [&](const Tokens& tokens, std::size_t at) {
    if (tokens[at].text != type) return false;
    const auto opening = std::find_if(tokens.begin() + static_cast<std::ptrdiff_t>(at), tokens.end(),
                                      [](const Token& token) { return is_listed(token.text, "{ ;"); });
    const bool is_definition = opening == tokens.begin() + static_cast<std::ptrdiff_t>(at) + 1 && at > 0 &&
                               is_listed(tokens[at - 1].text, "struct class }");
    const bool is_body = std::prev(opening)->text == ")" && std::prev(opening, 2)->text != type;
    return !is_definition && !is_body && has_positional_list({opening, tokens.end()});
  });
}

}  // namespace

bool is_positional_list(const Declaration& macro) { return has_positional_list(tokens_of(macro.meaning)); }

bool holds(const ListingCondition& proviso, const Both<const Tree*>& trees, const UnitIndexes& units,
           const IdentifierIndex& identifiers) {
  const Tree& tree = *trees.before;
  const auto for_any_word = [&](auto is_so) {
    return llvm::any_of(proviso.words, std::bind_front(is_so, std::cref(tree)));
  };
  using enum ListingCondition::Kind;
  switch (proviso.kind) {
    case None: break;
    case IsNoCount: return llvm::none_of(proviso.words, [&](auto& word) { return is_count(word, trees, identifiers); });
    case HasNoBody: return llvm::none_of(proviso.words, [&](auto& symbol) { return defines(units, symbol); });
    case AddressIsTaken: return for_any_word(is_named_as_value</*kNeedsScope=*/false>);
    case MemberIsPointedTo: return for_any_word(is_named_as_value</*kNeedsScope=*/true>);
    case IsDetected: return for_any_word(is_detected);
    case IsListInitialised: return for_any_word(is_list_initialised);
    case TraitIsAsked: return for_any_word(starts_a_name);
  }
  return true;
}

}  // namespace equiv::probe::api
