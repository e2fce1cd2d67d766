#include "core/model/text.h"

#include <cxxabi.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <memory>

#include <fmt/format.h>

namespace equiv {
namespace {

bool is_identifier_char(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

// The length of the printable character that starts `text`, or 0 if there is none.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const std::size_t length = std::countl_one(lead);
  if (lead < 0xc2 || length > 4 || length > text.size()) return 0;
  if (!std::ranges::all_of(text.substr(1, length - 1), [](unsigned char c) { return c >> 6 == 2; })) return 0;
  const bool is_control = lead == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0;
  return is_control ? 0 : length;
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

std::string c_literal(std::string_view bytes) {
  std::string out = "\"";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto c = static_cast<unsigned char>(bytes[i]);
    // A hex escape would swallow a hex digit that follows it; an octal one stops after three digits.
    const bool digit_follows = i + 1 < bytes.size() && std::isxdigit(static_cast<unsigned char>(bytes[i + 1])) != 0;
    if (const std::size_t at = std::string_view("\"\\\n\t\r").find(bytes[i]); at != std::string_view::npos) {
      out += {'\\', "\"\\ntr"[at]};
    } else if (c >= 0x20 && c < 0x7f) {
      out += bytes[i];
    } else {
      out += digit_follows ? fmt::format("\\{:03o}", c) : fmt::format("\\x{:02x}", c);
    }
  }
  return out + '"';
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

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    out += length > 0 ? std::string(text.substr(0, length))
                      : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

bool is_listed(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find(' '));
    if (entry.ends_with('*') ? word.starts_with(entry.substr(0, entry.size() - 1)) : word == entry) return true;
    list.remove_prefix(std::min(list.size(), entry.size() + 1));
  }
  return false;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string> words_of(std::string_view identifier) {
  std::vector<std::string> words;
  unsigned char previous = '_';
  for (const unsigned char c : identifier) {
    if (std::isalpha(c) != 0) {
      if (std::isalpha(previous) == 0 || (std::isupper(c) != 0 && std::islower(previous) != 0)) words.emplace_back();
      words.back() += static_cast<char>(std::tolower(c));
    }
    previous = c;
  }
  return words;
}

bool has_word(std::string_view identifier, std::string_view list) {
  return std::ranges::any_of(words_of(identifier), [&](const std::string& word) { return is_listed(word, list); });
}

bool mentions(std::string_view text, std::string_view identifier) {
  if (identifier.empty()) return false;
  for (auto at = text.find(identifier); at != std::string_view::npos; at = text.find(identifier, at + 1)) {
    const std::size_t end = at + identifier.size();
    if ((at == 0 || !is_identifier_char(text[at - 1])) && (end == text.size() || !is_identifier_char(text[end]))) {
      return true;
    }
  }
  return false;
}

std::string readable_name(const std::string& symbol) {
  // A C name such as "f" would be taken for the code of a type.
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  return name ? name.get() : symbol;
}

std::string identifier_of(const std::string& symbol) {
  const std::string name = readable_name(symbol);
  const std::string qualified = name.substr(0, name.find_first_of("(<["));
  return qualified.substr(qualified.find_last_of(":~ ") + 1);
}

}  // namespace equiv
