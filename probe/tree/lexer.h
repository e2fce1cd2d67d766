// Clang's raw lexer, for text that is not compiled: comments, tests, inactive branches, the names of types. It accepts
// anything, and knows no macros or keywords.
//
// Each character of an operator is a token of its own, since only a parser can tell whether >> closes two templates.
// So are the prefix and the suffix of a literal: L"a"_s is a Word, a String and a Word.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace equiv {

struct Token {
  enum class Kind { Word, Number, String, Character, Comment, Other };  // a raw string is Other

  Kind kind = Kind::Other;
  std::string_view text;  // as written, quotes included
  std::uint32_t line = 0;
  std::uint32_t logical_line = 0;  // the same for all that backslashes and comments join
};

std::vector<Token> tokens_of(std::string_view source);

// The same, without the comments.
std::vector<Token> code_tokens_of(std::string_view source);

// Whether two texts differ in no more than comments and layout.
bool have_same_code(std::string_view one, std::string_view another);

// How many of the tokens, which start with a #, belong to that directive.
std::size_t directive_length(std::span<const Token> tokens);

// A whole directive, or one token outside any.
struct DirectiveOrToken {
  std::span<const Token> tokens;
  std::string_view directive;  // such as "define"; or empty
};

std::vector<DirectiveOrToken> pieces_of(std::span<const Token> tokens);

// With a token for each gap that bears on meaning: the one in `a + ++b`, the one in `#define N (1)`, and the end of a
// directive.
std::vector<Token> with_separators(std::span<const Token> tokens);

}  // namespace equiv
