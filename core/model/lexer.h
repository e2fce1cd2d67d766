// Just enough of a C lexer for text that is never compiled: comments, tests, inactive branches. It accepts anything.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace equiv {

struct Token {
  enum class Kind { Word, Number, String, Character, Comment, Other };

  Kind kind = Kind::Other;
  std::string_view text;  // as written, quotes included
  std::uint32_t line = 0;
};

std::vector<Token> tokens_of(std::string_view source);

// How many of the tokens, which start with a #, belong to that directive.
std::size_t directive_length(std::span<const Token> tokens);

// The bytes that a String or Character token stands for.
std::string literal_value(std::string_view token);

}  // namespace equiv
