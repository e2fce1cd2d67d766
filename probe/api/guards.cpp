#include "probe/api/guards.h"

#include <vector>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {

IncludeGuardCheck::IncludeGuardCheck(std::string_view header) {
  using Words = std::vector<std::string_view>;
  std::string_view first_tested;
  std::string_view last_enclosed;  // the name that the last outermost #if tests, unless a body follows its #endif
  std::set<Words> directives;
  const std::vector<Token> tokens = tokens_of(header);
  int depth = 0;
  Token::Kind previous = Token::Kind::Other;
  for (const DirectiveOrToken& piece : pieces_of(tokens)) {
    const Token& first = piece.tokens.front();
    Words words;
    for (const Token& token : piece.tokens) {
      if (first.text == "#" && token.kind == Token::Kind::Word) words.push_back(token.text);
    }
    const std::string_view name = words.empty() ? "" : words[0];
    if (name.starts_with("if") && depth++ == 0) last_enclosed = words.back();
    if (name == "endif") --depth;
    if (depth == 0 && first.text == "{") last_enclosed = {};
    if (words.size() == 2 && name == "undef") undefined.emplace(words[1]);
    if (words.size() > 1 && is_listed(name, "if ifdef ifndef elif elifdef elifndef")) {
      if (!std::exchange(has_conditions, true)) first_tested = words.back();
      for (const std::string_view word : words) tested.emplace(word);
    }
    directives.insert(std::move(words));
    // The brace after a string is that of extern "C".
    has_definitions |= first.text == "=" || (first.text == "{" && previous != Token::Kind::String);
    previous = first.kind;
  }
  if (directives.contains(Words{"pragma", "once"})) guard = "#pragma once";
  if (first_tested == last_enclosed && directives.contains(Words{"define", first_tested})) guard = first_tested;
}

std::optional<Difference> compare_guards(const std::string& path, const Both<const Tree*>& trees,
                                         const IdentifierIndex& identifiers) {
  const IncludeGuardCheck was(trees.before->text(path));
  const IncludeGuardCheck is(trees.after->text(path));
  const auto now = [&](const std::string& state) {
    return std::optional(
        edit_to_header(path, {was.guard.empty() ? "has no include guard" : "is guarded by " + was.guard, state}));
  };
  if (was.guard == is.guard) return std::nullopt;
  if (is.guard.empty()) return is.has_definitions ? now("has no include guard") : std::nullopt;
  // A list for an X macro, or a header with its implementation inside, is meant to be included again.
  if (was.guard.empty() && (!was.has_definitions || was.has_conditions)) return now("is read only once");
  for (const std::string& other : identifiers.files_with(is.guard)) {
    if (other != path && IncludeGuardCheck(trees.after->text(other)).guard == is.guard)
      return now("shares the guard " + is.guard + " with " + other);
  }
  return std::nullopt;
}

}  // namespace equiv::probe::api
