#include "probe/tree/snippets.h"

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv {
namespace {

constexpr std::string_view kOpeners = "([{";
constexpr std::string_view kClosers = ")]}";

bool is_one_of(const Token& token, std::string_view characters) {
  return token.text.size() == 1 && characters.find(token.text.front()) != std::string_view::npos;
}

std::size_t offset_of(const Token& token, std::string_view source) { return token.text.data() - source.data(); }

}  // namespace

std::string flaw_in_expression(std::string_view expression) {
  if (trimmed(expression).empty()) return "it is empty";
  std::string awaited;
  for (const Token& token : tokens_of(expression)) {
    const bool is_quoted = token.kind == Token::Kind::String || token.kind == Token::Kind::Character;
    if (is_quoted && (token.text.size() < 2 || token.text.back() != token.text.front())) return "a quote is not closed";
    if (token.kind == Token::Kind::Comment || is_one_of(token, "#\\")) return "it has a comment or a directive";
    if (is_one_of(token, ";") && awaited.empty()) return "it has a semicolon";
    if (is_one_of(token, kOpeners)) awaited += kClosers[kOpeners.find(token.text)];
    if (!is_one_of(token, kClosers)) continue;
    if (!awaited.ends_with(token.text)) return "its brackets do not match";
    awaited.pop_back();
  }
  return awaited.empty() ? "" : "its brackets do not match";
}

std::set<std::string> names_called_by(std::string_view expression) {
  const std::vector<Token> tokens = tokens_of(expression);
  std::set<std::string> names;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string_view before = trimmed(expression.substr(0, offset_of(tokens[i], expression)));
    const bool is_member = before.ends_with('.') || before.ends_with("->");
    if (tokens[i].kind == Token::Kind::Word && !is_member && is_one_of(tokens[i + 1], "({"))
      names.emplace(tokens[i].text);
  }
  return names;
}

std::vector<std::string> declarations_in(std::string_view parameters) {
  std::vector<std::string> declarations;
  std::size_t start = 0;
  int depth = 0;
  for (const Token& token : tokens_of(parameters)) {
    if (is_one_of(token, "([{<")) ++depth;
    if (is_one_of(token, ")]}>")) --depth;
    if (depth != 0 || token.text != ",") continue;
    declarations.emplace_back(trimmed(parameters.substr(start, offset_of(token, parameters) - start)));
    start = offset_of(token, parameters) + 1;
  }
  declarations.emplace_back(trimmed(parameters.substr(start)));
  return declarations;
}

// It is the last word before any suffix: `int v[N]`, `int (*order)(int a)`.
std::string declared_name(std::string_view declaration) {
  std::string name;
  int words = 0;
  int depth = 0;  // among template arguments
  for (const Token& token : tokens_of(declaration)) {
    if (token.text == "<") ++depth;
    if (token.text == ">") --depth;
    if (depth > 0) continue;
    if (is_one_of(token, "[)")) break;
    if (token.kind != Token::Kind::Word) continue;
    name = token.text;
    ++words;
  }
  return words > 1 ? name : "";
}

}  // namespace equiv
