#include "probe/api/options.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

using Line = std::vector<std::string_view>;  // of tokens

void add_lines(std::string_view text, std::vector<Line>& lines) {
  std::optional<std::uint32_t> number;
  for (const Token& token : tokens_of(text)) {
    if (token.kind == Token::Kind::Comment) continue;
    if (std::exchange(number, token.logical_line) != token.logical_line) lines.emplace_back();
    lines.back().push_back(token.text);
  }
}

// To test it or to give it its default is no use.
std::size_t uses_in(const Line& line, std::string_view name) {
  if (line.front() == "#" && (line.size() < 3 || line[1] != "define" || line[2] == name)) return 0;
  return std::ranges::count(line, name);
}

// Whether a new line uses it where an old one had its default.
bool replaces_default(const Declaration& macro, const Both<std::vector<Line>>& lines) {
  const std::vector<Token> body = tokens_of(macro.meaning);
  return std::ranges::any_of(lines.after, [&](const Line& line) {
    if (uses_in(line, macro.name) == 0 || std::ranges::count(lines.before, line) > 0) return false;
    Line expanded;
    for (const std::string_view word : line) {
      if (word != macro.name) expanded.push_back(word);
      if (word == macro.name) std::ranges::transform(body, std::back_inserter(expanded), &Token::text);
    }
    return std::ranges::count(lines.before, expanded) > 0;
  });
}

}  // namespace

std::vector<Difference> compare_uses_of_options(const Reading& reading, const Both<const Tree*>& trees,
                                                const std::set<std::string>& changed) {
  Both<std::vector<Line>> lines;
  for (const std::string& path : changed) {
    for (const Side side : kSides) {
      if (reading.has_read(side, path)) add_lines(trees[side]->text(path), lines[side]);
    }
  }
  std::set<std::string_view> options;
  for (const Declaration& one : reading.apis.before) {
    if (one.kind == Kind::Option) options.insert(std::string_view(one.name).substr(2));
  }
  std::vector<Difference> differences;
  for (const Declaration& macro : reading.apis.before) {
    // One with no file is set by the flags that users get, and so is not theirs to choose.
    if (macro.kind != Kind::Macro || macro.file.empty() || !options.contains(macro.name)) continue;
    Both<std::size_t> uses{0, 0};
    for (const Side side : kSides) {
      for (const Line& line : lines[side]) uses[side] += uses_in(line, macro.name);
    }
    if (uses.after >= uses.before && !replaces_default(macro, lines)) continue;
    differences.push_back({"-D" + macro.name, "macro", macro.file, macro.line, for_both([&](Side side) {
                             return fmt::format("uses in the edited headers: {}", uses[side]);
                           }),
                           "-D" + macro.name});
  }
  return differences;
}

}  // namespace equiv::probe::api
