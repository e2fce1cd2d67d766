#include "core/model/lexer.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace equiv {
namespace {

// Those of <cctype> are calls that ask the locale, which is most of the time of a scan.
bool is_digit(unsigned char c) { return c >= '0' && c <= '9'; }
bool is_letter(unsigned char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c >= 0x80;
}
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// As for Clang, a CR on its own is one too. Of CR LF, the LF counts.
bool starts_with_line_end(std::string_view text) {
  return text.front() == '\n' || (text.front() == '\r' && !text.starts_with("\r\n"));
}

std::uint32_t count_line_ends(std::string_view text) {
  std::uint32_t count = 0;
  for (; !text.empty(); text.remove_prefix(1)) count += starts_with_line_end(text) ? 1 : 0;
  return count;
}

std::size_t quoted_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n' && text[end] != '\r')
    end += text[end] != '\\' ? 1 : (text.substr(end).starts_with("\\\r\n") ? 3 : 2);
  // A quote that is never closed ends with its line.
  return end < text.size() && text[end] == text.front() ? end + 1 : end;
}

// `text` starts at the quote of R"tag( ... )tag".
std::size_t raw_length(std::string_view text) {
  const std::string closing = ')' + std::string(text.substr(1, text.find('(') - 1)) + '"';
  const std::size_t end = text.find(closing);
  return end == std::string_view::npos ? quoted_length(text) : end + closing.size();
}

std::pair<Token::Kind, std::size_t> first_token(std::string_view text) {
  using enum Token::Kind;
  if (text.starts_with("//")) return {Comment, text.find_first_of("\r\n")};
  if (text.starts_with("/*")) return {Comment, std::min(text.find("*/", 2), text.size()) + 2};
  if (text.front() == '"') return {String, quoted_length(text)};
  if (text.front() == '\'') return {Character, quoted_length(text)};
  const bool is_number = is_digit(text.front());
  const auto* const end = std::ranges::find_if_not(
      text, [&](unsigned char c) { return is_letter(c) || is_digit(c) || (is_number && (c == '.' || c == '\'')); });
  if (end == text.begin()) return {Other, 1};
  const std::string_view word(text.begin(), end);
  const bool is_raw = word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR";
  if (is_raw && end != text.end() && *end == '"') return {Other, word.size() + raw_length({end, text.end()})};
  return {is_number ? Number : Word, word.size()};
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
  tokens.reserve(source.size() / 4);
  std::uint32_t line = 1;
  if (source.starts_with("\xef\xbb\xbf")) source.remove_prefix(3);
  while (!source.empty()) {
    if (is_space(source.front())) {
      line += starts_with_line_end(source) ? 1 : 0;
      source.remove_prefix(1);
      continue;
    }
    const auto [kind, length] = first_token(source);
    const std::string_view text = source.substr(0, length);
    tokens.push_back({kind, text, line});
    if (kind != Token::Kind::Word) line += count_line_ends(text);
    source.remove_prefix(text.size());
  }
  return tokens;
}

std::size_t directive_length(std::span<const Token> tokens) {
  const auto last = std::ranges::adjacent_find(tokens, [](const Token& token, const Token& next) {
    return next.line > token.line + count_line_ends(token.text) + (token.text == "\\" ? 1 : 0);
  });
  return last == tokens.end() ? tokens.size() : last - tokens.begin() + 1;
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
