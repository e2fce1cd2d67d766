#include "core/model/literal.h"

#include <algorithm>
#include <charconv>

namespace equiv {
namespace {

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
