#include "core/model/lexer.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

namespace equiv {
namespace {

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

std::pair<Token::Kind, std::size_t> first_token(std::string_view text) {
  using enum Token::Kind;
  if (text.starts_with("//")) return {Comment, text.find('\n')};
  if (text.starts_with("/*")) return {Comment, std::min(text.find("*/", 2), text.size()) + 2};
  if (text.front() == '"') return {String, quoted_length(text)};
  if (text.front() == '\'') return {Character, quoted_length(text)};
  const bool is_number = std::isdigit(static_cast<unsigned char>(text.front())) != 0;
  const auto* const end = std::ranges::find_if_not(text, [&](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || (is_number && (c == '.' || c == '\''));
  });
  if (end == text.begin()) return {Other, 1};
  return {is_number ? Number : Word, end - text.begin()};
}

// Takes what follows a backslash off the front of `text`.
char take_escape(std::string_view& text) {
  const bool is_hex = text.front() == 'x';
  const std::string_view digits = is_hex ? text.substr(1, 2) : text.substr(0, 3);
  unsigned code = 0;
  if (const auto parsed = std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 8);
      parsed.ec == std::errc()) {
    text.remove_prefix(parsed.ptr - text.data());
    return static_cast<char>(code);
  }
  const char letter = text.front();
  text.remove_prefix(1);
  const std::size_t known = std::string_view("abfnrtv").find(letter);
  return known == std::string_view::npos ? letter : "\a\b\f\n\r\t\v"[known];
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  std::uint32_t line = 1;
  while (!source.empty()) {
    const auto [kind, length] = first_token(source);
    const std::string_view text = source.substr(0, length);
    if (std::isspace(static_cast<unsigned char>(text.front())) == 0) tokens.push_back({kind, text, line});
    line += std::ranges::count(text, '\n');
    source.remove_prefix(text.size());
  }
  return tokens;
}

std::string literal_value(std::string_view token) {
  std::string_view rest = token.substr(1, std::max<std::size_t>(token.size(), 2) - 2);
  std::string bytes;
  while (!rest.empty()) {
    const char c = rest.front();
    rest.remove_prefix(1);
    bytes += c == '\\' && !rest.empty() ? take_escape(rest) : c;
  }
  return bytes;
}

}  // namespace equiv
