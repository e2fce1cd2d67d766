#include "probe/tree/lexer.h"

#include <algorithm>
#include <string>
#include <utility>

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include "core/model/text.h"

namespace equiv {
namespace {

using Kind = Token::Kind;

const clang::LangOptions& language() {
  static const clang::LangOptions kOptions = [] {
    clang::LangOptions options;
    options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = 1;
    options.LineComment = options.RawStringLiterals = options.DollarIdents = 1;
    return options;
  }();
  return kOptions;
}

// A quote that is never closed ends with its line, and Clang gives that token no kind.
void add_parts(clang::tok::TokenKind kind, std::string_view text, const auto& add) {
  if (kind == clang::tok::raw_identifier) return add(Kind::Word, text);
  if (kind == clang::tok::numeric_constant) return add(Kind::Number, text);
  if (kind == clang::tok::comment) return add(Kind::Comment, text);
  const std::size_t open = text.find_first_of("\"'");
  if (open == std::string_view::npos) {
    for (const char& letter : text) add(Kind::Other, {&letter, 1});
    return;
  }
  if (text.substr(0, open).ends_with('R')) return add(Kind::Other, text);
  const std::size_t end = kind == clang::tok::unknown ? text.size() : text.rfind(text[open]) + 1;
  if (open > 0) add(Kind::Word, text.substr(0, open));
  add(text[open] == '"' ? Kind::String : Kind::Character, text.substr(open, end - open));
  if (end < text.size()) add(Kind::Word, text.substr(end));
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  const std::string buffer(source);  // Clang needs a terminator
  clang::Lexer lexer({}, language(), buffer.data(), buffer.data(), buffer.data() + buffer.size());
  lexer.SetCommentRetentionState(true);
  std::vector<Token> tokens;
  tokens.reserve(source.size() / 4);
  std::uint32_t line = 1;
  std::uint32_t logical_line = 0;
  const char* counted = buffer.data();
  const auto add = [&](Kind kind, std::string_view text) {
    // A CR on its own ends a line too.
    for (const char* start = buffer.data() + (text.data() - source.data()); counted < start; ++counted)
      line += *counted == '\n' || (*counted == '\r' && counted[1] != '\n') ? 1 : 0;
    tokens.push_back({kind, text, line, logical_line});
  };
  clang::Token token;
  for (std::size_t end = 0;;) {
    lexer.LexFromRawLexer(token);
    const std::size_t start = std::exchange(end, lexer.getBufferLocation() - buffer.data());
    const llvm::StringRef passed = source.substr(start, end - start);
    llvm::StringRef text = passed.take_back(token.getLength());
    if (token.needsCleaning()) text = text.ltrim("\\ \t\r\n");
    // Clang drops a comment that is never closed, and each backslash that continues a line.
    for (llvm::StringRef gap = passed.drop_back(text.size()); !gap.empty(); gap = gap.drop_front()) {
      if (gap.front() == '\\') add(Kind::Other, gap.take_front());
      if (gap.front() != '/') continue;
      add(Kind::Comment, gap);
      break;
    }
    if (token.is(clang::tok::eof)) break;
    logical_line += token.isAtStartOfLine() ? 1 : 0;
    add_parts(token.getKind(), text, add);
  }
  return tokens;
}

std::vector<Token> code_tokens_of(std::string_view source) {
  std::vector<Token> tokens = tokens_of(source);
  std::erase_if(tokens, [](const Token& token) { return token.kind == Kind::Comment; });
  return tokens;
}

bool have_same_code(std::string_view one, std::string_view another) {
  return std::ranges::equal(with_separators(code_tokens_of(one)), with_separators(code_tokens_of(another)), {},
                            &Token::text, &Token::text);
}

std::size_t directive_length(std::span<const Token> tokens) {
  const auto is_beyond = [&](const Token& token) { return token.logical_line != tokens.front().logical_line; };
  return std::ranges::find_if(tokens, is_beyond) - tokens.begin();
}

std::vector<DirectiveOrToken> pieces_of(std::span<const Token> tokens) {
  std::vector<DirectiveOrToken> pieces;
  for (; !tokens.empty(); tokens = tokens.subspan(pieces.back().tokens.size())) {
    const std::size_t length = tokens.front().text == "#" ? directive_length(tokens) : 1;
    pieces.push_back({tokens.first(length), length > 1 ? tokens[1].text : ""});
  }
  return pieces;
}

std::vector<Token> with_separators(std::span<const Token> tokens) {
  std::vector<Token> all;
  for (const auto& [piece, directive] : pieces_of(tokens)) {
    for (const Token& token : piece) {
      const bool is_apart = !all.empty() && all.back().text.end() != token.text.begin();
      const bool starts_body = directive == "define" && &token - piece.data() == 3 && token.text == "(";
      if (is_apart && (starts_body || (token.text == all.back().text && is_listed(token.text, "+ - &"))))
        all.push_back({Kind::Other, " ", token.line});
      all.push_back(token);
    }
    if (!directive.empty()) all.push_back({Kind::Other, "\n", piece.back().line});
  }
  return all;
}

}  // namespace equiv
