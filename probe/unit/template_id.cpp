#include "probe/unit/template_id.h"

#include <algorithm>
#include <array>
#include <map>

#include <llvm/ADT/StringExtras.h>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe {
namespace {

bool has_only(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(
      text, [&](char c) { return llvm::isAlnum(c) || c == '_' || punctuation.find(c) != std::string_view::npos; });
}

// Where the bracket at the front is closed, if it is.
std::optional<std::size_t> end_of_brackets(std::string_view text) {
  constexpr std::string_view kOpening = "<([";
  constexpr std::string_view kClosing = ">)]";
  std::string awaited;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (const std::size_t kind = kOpening.find(text[i]); kind != std::string_view::npos) awaited += kClosing[kind];
    if (kClosing.find(text[i]) == std::string_view::npos) continue;
    if (!awaited.ends_with(text[i])) break;
    awaited.pop_back();
    if (awaited.empty()) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<TemplateId> parse_template_id(std::string_view text) {
  TemplateId id{.text = std::string(text)};
  text = trimmed(text);
  if (text.starts_with("::")) text.remove_prefix(2);
  while (!text.empty()) {
    const std::size_t open = text.find('<');
    if (open == 0 || open == std::string_view::npos) return std::nullopt;
    const std::optional<std::size_t> length = end_of_brackets(text.substr(open));
    if (!length) return std::nullopt;
    id.name += trimmed(text.substr(0, open));
    id.arguments.emplace_back(trimmed(text.substr(open + 1, *length - 1)));
    text.remove_prefix(open + *length + 1);
  }
  if (id.name.empty() || !has_only(id.name, ":") || !can_be_written(id.arguments)) return std::nullopt;
  return id;
}

bool can_be_written(const TemplateArguments& arguments) {
  return std::ranges::all_of(arguments, [](const std::string& list) {
    // Clang prints these for types that have no name.
    const bool is_nameless =
        std::ranges::any_of(std::array{"(lambda", "(unnamed", "(anonymous"},
                            [&](const char* mark) { return list.find(mark) != std::string::npos; });
    return !is_nameless && has_only(list, " :,*&<>()[]+-.") && end_of_brackets('<' + list + '>') == list.size() + 1;
  });
}

bool is_plain(const TemplateArguments& arguments) {
  return std::ranges::all_of(arguments, [](const std::string& list) {
    return std::ranges::all_of(tokens_of(list), [](const Token& token) {
      return token.kind != Token::Kind::Word ||
             is_listed(token.text,
                       "bool char char8_t char16_t char32_t const double false float int long short signed "
                       "true unsigned void wchar_t");
    });
  });
}

std::vector<std::string> headers_for(const TemplateArguments& arguments) {
  static const std::map<std::string, std::string_view> kDeclared{
      {"array", "array"},
      {"cstdint", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t"},
      {"deque", "deque _Deque_iterator"},
      {"functional", "function less greater plus"},
      {"iterator", "back_insert_iterator reverse_iterator"},
      {"list", "list _List_*"},
      {"map", "map"},
      {"optional", "optional"},
      {"set", "set"},
      {"stddef.h", "size_t ptrdiff_t"},
      {"string", "string basic_string wstring u16string u32string"},
      {"string_view", "string_view basic_string_view"},
      {"utility", "pair"},
      {"vector", "vector"}};
  std::vector<std::string> headers;
  for (const std::string& list : arguments) {
    for (const Token& token : tokens_of(list)) {
      const std::string_view before = std::string_view(list).substr(0, token.text.data() - list.data());
      if (!before.ends_with("std::") && !token.text.ends_with("_t")) continue;
      for (const auto& [header, names] : kDeclared) {
        if (is_listed(token.text, names)) headers.push_back(header);
      }
    }
  }
  return headers;
}

}  // namespace equiv::probe
