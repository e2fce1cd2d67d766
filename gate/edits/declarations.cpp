#include "gate/edits/declarations.h"

#include <algorithm>
#include <span>
#include <vector>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

constexpr std::string_view kTags = "struct class union enum";

class Scanner {
 public:
  Declarations scan(std::string_view source) && {
    const std::vector<Token> all = tokens_of(source);
    for (std::span<const Token> rest = all; !rest.empty();) {
      const std::size_t length = rest.front().text == "#" ? directive_length(rest) : 1;
      if (length > 2 && is_listed(rest[1].text, "define undef")) add(rest[2].text, rest.first(length));
      if (rest.front().text != "#" && rest.front().kind != Token::Kind::Comment) code_.push_back(rest.front());
      rest = rest.subspan(length);
    }
    for (std::size_t at = 0; at < code_.size(); ++at) at = visit(at);
    return std::move(found_);
  }

 private:
  // A position before the first token has wrapped around, and so is past the last.
  std::string_view text(std::size_t at) const { return at < code_.size() ? code_[at].text : ""; }
  bool is_word(std::size_t at) const { return at < code_.size() && code_[at].kind == Token::Kind::Word; }

  // The first of `stops` that is outside all brackets, or the bracket that closes the one around `at`.
  std::size_t end_from(std::size_t at, std::string_view stops) const {
    for (int depth = 0; at + 1 < code_.size(); ++at) {
      if (depth == 0 && is_listed(text(at), stops)) break;
      depth += is_listed(text(at), "( [ {") ? 1 : (is_listed(text(at), ") ] }") ? -1 : 0);
      if (depth < 0) break;
    }
    return std::min(at, code_.size() - 1);
  }

  // Returns the last token that it has dealt with.
  std::size_t visit(std::size_t at) {
    if (text(at) == "{" && is_listed(text(at - 1), ") const noexcept override")) return end_from(at + 1, "");
    if (text(at) == "typedef") add_aliases(at);
    if (text(at) == "enum") add_enumerators(at);
    if (!is_word(at)) return at;
    const bool is_tag = is_listed(text(at - 1), kTags) && is_listed(text(at + 1), "{ : final");
    const bool has_type = is_word(at - 1) || text(at - 1) == "*" || is_listed(text(at - 1), "& >");
    const bool has_value = has_type && text(at - 1) != "namespace" && is_listed(text(at + 1), "= [ {");
    if (is_tag || has_value) add(text(at), is_word(at - 1) ? at - 1 : at, end_from(at, ";"));
    return at;
  }

  void add_aliases(std::size_t first) {
    const std::size_t last = end_from(first, ";");
    for (std::size_t at = first; at < last; ++at) {
      if (text(at) == "{") at = end_from(at + 1, "");
      if (is_word(at) && is_listed(text(at + 1), "; , ) [")) add(text(at), first, last);
      if (text(at) == ")") break;  // what follows are parameters
    }
  }

  // One that has no value of its own takes it from those before it.
  void add_enumerators(std::size_t first) {
    std::size_t at = first;
    while (is_word(at) || text(at) == ":") ++at;
    while (is_listed(text(at), "{ ,") && is_word(at + 1)) {
      const std::size_t name = at + 1;
      at = end_from(name, ",");
      if (text(name + 1) == "=") first = name;
      found_.emplace(text(name), Declaration{{code_[first].line, code_[at - 1].line}, words_in(tokens(name, at))});
      if (at == name) break;
    }
  }

  std::span<const Token> tokens(std::size_t first, std::size_t last) const {
    return std::span(code_).subspan(first, last - first + 1);
  }

  static std::set<std::string_view> words_in(std::span<const Token> tokens) {
    std::set<std::string_view> words;
    for (const Token& token : tokens) {
      if (token.kind == Token::Kind::Word) words.insert(token.text);
    }
    return words;
  }

  void add(std::string_view name, std::size_t first, std::size_t last) { add(name, tokens(first, last)); }
  void add(std::string_view name, std::span<const Token> tokens) {
    found_.emplace(name, Declaration{{tokens.front().line, tokens.back().line}, words_in(tokens)});
  }

  std::vector<Token> code_;  // without comments and directives
  Declarations found_;
};

}  // namespace

Declarations declarations_in(std::string_view source) { return Scanner().scan(source); }

}  // namespace equiv::gate
