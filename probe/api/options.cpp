#include "probe/api/options.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "probe/tree/lexer.h"

namespace equiv::probe::api {
namespace {

std::size_t uses_in(std::span<const std::string_view> line, std::string_view option) {
  if (line.front() == "#" && (line.size() < 3 || line[1] != "define" || line[2] == option)) return 0;
  return std::ranges::count(line, option);
}

}  // namespace

OptionUses::OptionUses(const Both<const Tree*>& trees, const Both<Paths>& files) {
  for (const Side side : kSides) {
    for (const std::string& path : files[side]) {
      std::optional<std::uint32_t> number;
      for (const Token& token : code_tokens_of(trees[side]->text(path))) {
        if (std::exchange(number, token.logical_line) != token.logical_line) lines_[side].emplace_back();
        lines_[side].back().push_back(token.text);
      }
    }
  }
}

Both<std::size_t> OptionUses::count(std::string_view option) const {
  Both<std::size_t> uses{0, 0};
  for (const Side side : kSides) {
    for (const Line& line : lines_[side]) uses[side] += uses_in(line, option);
  }
  return uses;
}

bool OptionUses::are_edited(std::string_view option, std::string_view default_value) const {
  if (const Both<std::size_t> uses = count(option); uses.after < uses.before) return true;
  const std::vector<Token> body = tokens_of(default_value);
  return std::ranges::any_of(lines_.after, [&](const Line& line) {
    if (uses_in(line, option) == 0 || std::ranges::count(lines_.before, line) > 0) return false;
    Line expanded;
    for (const std::string_view word : line) {
      if (word != option) expanded.push_back(word);
      if (word == option) std::ranges::transform(body, std::back_inserter(expanded), &Token::text);
    }
    return std::ranges::count(lines_.before, expanded) > 0;
  });
}

std::vector<Difference> compare_uses_of_options(const ParsedHeader& reading, const Both<const Tree*>& trees,
                                                const Paths& changed) {
  std::set<std::string_view> options;
  for (const Declaration& one : reading.apis.before) {
    if (one.kind == Kind::Option) options.insert(std::string_view(one.name).substr(2));
  }
  if (options.empty()) return {};
  const OptionUses uses(trees, for_both([&](Side side) {
                          Paths read = changed;
                          std::erase_if(read, [&](const std::string& path) { return !reading.has_read(side, path); });
                          return read;
                        }));
  std::vector<Difference> differences;
  for (const Declaration& macro : reading.apis.before) {
    // One with no file is set by the flags that users get, and so is not theirs to choose.
    if (macro.kind != Kind::Macro || macro.file.empty() || !options.contains(macro.name) ||
        !uses.are_edited(macro.name, macro.meaning))
      continue;
    const auto meanings = for_both(
        [&](Side side) { return fmt::format("uses in the edited headers: {}", uses.count(macro.name)[side]); });
    differences.push_back({"-D" + macro.name, "macro", macro.file, macro.line, meanings, "-D" + macro.name});
  }
  return differences;
}

}  // namespace equiv::probe::api
