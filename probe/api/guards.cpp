#include "probe/api/guards.h"

#include <algorithm>
#include <vector>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

using Words = std::vector<std::string_view>;

struct Parts {
  std::vector<Words> directives;   // the words of each, of which there are at least two
  std::string_view last_enclosed;  // the name that the last outermost #if tests, unless a body follows its #endif
  bool has_definitions = false;
};

Parts parts_of(std::string_view header) {
  Parts parts;
  const std::vector<Token> tokens = tokens_of(header);
  int depth = 0;
  Token::Kind previous = Token::Kind::Other;
  for (std::span<const Token> rest = tokens; !rest.empty();) {
    const Token& first = rest.front();
    const std::size_t length = first.text == "#" ? directive_length(rest) : 1;
    Words words;
    for (const Token& token : rest.first(length)) {
      if (token.kind == Token::Kind::Word) words.push_back(token.text);
    }
    if (first.text == "#" && !words.empty()) {
      if (words[0].starts_with("if") && depth++ == 0) parts.last_enclosed = words.back();
      if (words[0] == "endif") --depth;
    } else if (depth == 0 && first.text == "{") {
      parts.last_enclosed = {};
    }
    if (words.size() > 1) parts.directives.push_back(std::move(words));
    // The brace after a string is that of extern "C".
    parts.has_definitions |= first.text == "=" || (first.text == "{" && previous != Token::Kind::String);
    previous = first.kind;
    rest = rest.subspan(length);
  }
  return parts;
}

bool is_condition(const Words& directive) { return is_listed(directive[0], "if ifdef ifndef elif elifdef elifndef"); }

}  // namespace

std::string guard_of(std::string_view header) {
  const Parts parts = parts_of(header);
  const std::vector<Words>& directives = parts.directives;
  const auto has = [&](const Words& directive) { return std::ranges::count(directives, directive) > 0; };
  const auto test = std::ranges::find_if(directives, is_condition);
  if (test != directives.end() && test->back() == parts.last_enclosed && has({"define", test->back()}))
    return std::string(test->back());
  return has({"pragma", "once"}) ? "#pragma once" : "";
}

bool has_definitions(std::string_view header) { return parts_of(header).has_definitions; }

bool has_conditions(std::string_view header) { return std::ranges::any_of(parts_of(header).directives, is_condition); }

bool undefines(std::string_view header, std::string_view macro) {
  return std::ranges::count(parts_of(header).directives, Words{"undef", macro}) > 0;
}

bool tests_macro(std::string_view header, std::string_view macro) {
  return std::ranges::any_of(parts_of(header).directives, [&](const Words& directive) {
    return is_condition(directive) && std::ranges::count(directive, macro) > 0;
  });
}

}  // namespace equiv::probe::api
