#include "core/model/expression.h"

#include <cctype>

#include "core/model/text.h"

namespace equiv {
namespace {

// Of the name, the number or the literal that the text starts with; else 1.
std::size_t atom_length(std::string_view text) {
  const auto is_among = [&](std::size_t at, std::string_view others) {
    const auto letter = static_cast<unsigned char>(text[at]);
    return std::isalnum(letter) != 0 || letter >= 0x80 || others.find(text[at]) != std::string_view::npos;
  };
  std::size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
    return end + 1;
  }
  while (end < text.size() && is_among(0, "_$") && is_among(end, text[0] >= '0' && text[0] <= '9' ? "_.'" : "_$"))
    ++end;
  return end;
}

}  // namespace

bool uses_variable(std::string_view expression, std::string_view name) {
  return with_variables(expression, {{std::string(name), "@"}}) != expression;
}

std::string with_variables(std::string_view expression, const std::map<std::string, std::string>& texts) {
  std::string result;
  for (std::size_t at = 0; at < expression.size();) {
    const std::string_view before = trimmed(expression.substr(0, at));
    const std::string atom(expression.substr(at, atom_length(expression.substr(at))));
    const std::string_view after = trimmed(expression.substr(at += atom.size()));
    const auto found = texts.find(atom);
    if (found == texts.end() || before.ends_with('.') || before.ends_with("->") || before.ends_with("::")) {
      result += atom;
      continue;
    }
    const std::string& text = found->second;
    const bool stands_alone = (before.empty() || is_listed(before.substr(before.size() - 1), "( [ { ,")) &&
                              (after.empty() || is_listed(after.substr(0, 1), ") ] } ,"));
    result += stands_alone || (!text.empty() && atom_length(text) == text.size()) ? text : '(' + text + ')';
  }
  return result;
}

}  // namespace equiv
