#include "gate/edits/edited_file.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "core/model/text.h"
#include "gate/changes/outline.h"
#include "probe/tree/file_kinds.h"
#include "probe/tree/lexer.h"

namespace equiv::gate {
namespace {

Declaration declaration_of(std::span<const Token> tokens) {
  // An enumerator comes with all before it, and takes its value from the last that has one.
  const bool is_enumerator = has_any(tokens, "enum") && !has_any(tokens, "}");
  const auto value = std::ranges::find(tokens.rbegin(), tokens.rend(), "=", &Token::text);
  if (is_enumerator && value != tokens.rend()) tokens = tokens.last(value - tokens.rbegin() + 1);
  Declaration declaration{{tokens.front().line, tokens.back().line}};
  for (const Token& token : tokens) {
    if (token.kind == Token::Kind::Word) declaration.words.insert(token.text);
  }
  return declaration;
}

}  // namespace

std::vector<Hunk> hunks_around(const std::vector<git::DiffRow>& rows, const std::vector<std::size_t>& positions) {
  constexpr std::size_t kContext = 3;
  constexpr std::size_t kLongestRow = 4000;
  std::vector<Hunk> hunks;
  std::size_t next = 0;
  for (const std::size_t position : positions) {
    const std::size_t first = position - std::min(position, kContext);
    if (hunks.empty() || first > next) hunks.push_back({rows[next = first].line});
    for (; next < std::min(rows.size(), position + kContext + 1); ++next) {
      const std::string_view text = rows[next].text.substr(0, kLongestRow);
      hunks.back().lines.push_back(rows[next].sign + std::string(text.substr(0, text.size() - text.ends_with('\r'))));
    }
  }
  return hunks;
}

EditedFile::EditedFile(std::string path, const Both<std::string_view>& texts) : path_(std::move(path)), texts_(texts) {
  if (texts.same()) return;
  rows_ = git::diff_lines(texts);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (rows_[i].is_edited()) edited_.push_back(i);
  }
  for (const Side side : kSides) {
    for (const Token& token : tokens_of(texts[side])) {
      if (token.kind != Token::Kind::Comment) code_lines_[side].insert(token.line);
    }
  }
}

const Declarations& EditedFile::declarations(Side side) {
  if (declarations_[side]) return *declarations_[side];
  std::vector<Token> tokens = tokens_of(probe::is_code(path_) ? texts_[side] : "");
  std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });
  declarations_[side].emplace();
  for (const OutlinedDeclaration& one : outline_of(tokens)) {
    if (one.kind != OutlinedDeclaration::Kind::Function && one.kind != OutlinedDeclaration::Kind::Field)
      declarations_[side]->emplace(one.name.text, declaration_of(one.tokens));
  }
  return *declarations_[side];
}

bool EditedFile::is_code(const git::DiffRow& row) const {
  if (probe::is_code(path_)) return code_lines_[row.side()].contains(row.line[row.side()]);
  return !trimmed(row.text).empty() && !trimmed(row.text).starts_with("# ");
}

std::optional<Edit> EditedFile::within(const Both<LineRange>& lines) const {
  std::vector<std::size_t> positions;
  std::ranges::copy_if(edited_, std::back_inserter(positions), [&](std::size_t at) {
    const Side side = rows_[at].side();
    return lines[side].contains(rows_[at].line[side]);
  });
  if (std::ranges::none_of(positions, [&](std::size_t at) { return is_code(rows_[at]); })) return std::nullopt;
  return edit_of(positions);
}

std::optional<Edit> EditedFile::mentioning(std::string_view word) const {
  std::vector<std::size_t> positions;
  std::ranges::copy_if(edited_, std::back_inserter(positions), [&](std::size_t at) {
    const std::string_view text = rows_[at].text;
    return is_code(rows_[at]) && (mentions(text, word) || mentions(text, "D" + std::string(word)));
  });
  return edit_of(positions);
}

std::optional<Edit> EditedFile::nearest(std::uint32_t line) const {
  const auto closest = std::ranges::min_element(edited_, {}, [&](std::size_t at) {
    const std::uint32_t own = rows_[at].line.after;
    return std::pair(!is_code(rows_[at]), std::max(own, line) - std::min(own, line));
  });
  if (closest == edited_.end()) return std::nullopt;
  std::size_t first = *closest;
  std::size_t end = *closest;
  while (first > 0 && rows_[first - 1].is_edited()) --first;
  while (end < rows_.size() && rows_[end].is_edited()) ++end;
  std::vector<std::size_t> positions(end - first);
  std::iota(positions.begin(), positions.end(), first);
  return edit_of(positions);
}

// It points at the first new line that is code, and that was not just moved or indented. A lone brace comes
// last, since another diff may take it for an old one.
std::optional<Edit> EditedFile::edit_of(const std::vector<std::size_t>& positions) const {
  if (positions.empty()) return std::nullopt;
  Both<std::set<std::string_view>> texts;
  Both<std::set<std::uint32_t>> lines;
  for (const std::size_t at : positions) {
    const git::DiffRow& row = rows_[at];
    texts[row.side()].insert(trimmed(row.text));
    if (is_code(row)) lines[row.side()].insert(row.line[row.side()]);
  }
  const git::DiffRow& telling = rows_[std::ranges::min(positions, {}, [&](std::size_t at) {
    const git::DiffRow& row = rows_[at];
    const bool is_punctuation = row.text.find_first_not_of(" \t\r{}();") == std::string_view::npos;
    return std::tuple(!is_code(row), row.side() == Side::Old, is_punctuation,
                      texts[other(row.side())].contains(trimmed(row.text)));
  })];
  const std::uint32_t last_line = rows_.back().line.after - (rows_.back().side() == Side::Old ? 1 : 0);
  return Edit{.file = path_,
              .line = std::max(1U, std::min(telling.line.after, last_line)),
              .hunks = hunks_around(rows_, positions),
              .lines = std::move(lines)};
}

}  // namespace equiv::gate
