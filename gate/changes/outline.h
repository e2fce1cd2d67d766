// The declarations of a file, told from its tokens alone. The compiler says nothing of a declaration that only
// uncompiled code uses.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "probe/tree/lexer.h"

namespace equiv::gate {

struct OutlinedDeclaration {
  enum class Kind { Function, Variable, Field, Other };

  Token name;
  Kind kind = Kind::Other;
  // What gives it its meaning. A class goes without its methods, and an enumerator with those before it.
  std::vector<Token> tokens;
  bool is_external = false;  // another source could use it with a declaration of its own
};

// Prototypes are left out, unless they have default arguments. The tokens must have no comments.
std::vector<OutlinedDeclaration> outline_of(std::span<const Token> tokens);

// Whether one of the tokens is in the list, which is as for is_listed().
bool has_any(std::span<const Token> tokens, std::string_view list);

}  // namespace equiv::gate
