#include "probe/tree/spelling.h"

#include <utility>

#include "core/model/text.h"
#include "probe/tree/lexer.h"

namespace equiv::probe {

SymbolSpelling spelling_of(const std::string& symbol) {
  // A label that the source gives a function is marked so.
  if (!symbol.starts_with("_Z")) return {.word = symbol.substr(symbol.starts_with('\1') ? 1 : 0)};
  // As in "int net::Url<char>::parse[abi:cxx11]<int>(int)", or "vtable for net::Url".
  std::string name = readable_name(symbol);
  constexpr std::string_view kUnnamed = "(anonymous namespace)::";
  for (std::size_t at = name.find(kUnnamed); at != std::string::npos; at = name.find(kUnnamed))
    name.erase(at, kUnnamed.size());
  SymbolSpelling spelling{.is_cxx = true};
  int depth = 0;
  bool is_qualified = false;
  for (const Token& token : tokens_of(name)) {
    // The name of a function that returns a pointer to a function stands inside its result's type.
    if (token.text == "(" && name[token.text.data() - name.data() + 1] == '*') continue;
    if (token.text == "<" || token.text == "[") ++depth;
    if (token.text == ">" || token.text == "]") --depth;
    if (depth > 0) continue;
    if (token.text == "(" || spelling.word == "operator") break;
    is_qualified |= token.text == ":";
    if (token.kind != Token::Kind::Word) continue;
    spelling.scope = std::exchange(is_qualified, false) ? spelling.word : "";
    spelling.word = token.text;
  }
  return spelling;
}

}  // namespace equiv::probe
