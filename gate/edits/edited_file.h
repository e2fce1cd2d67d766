// One file in both versions, with the lookups that find the edit behind a result.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/git/diff.h"
#include "gate/results/edit.h"

namespace equiv::gate {

struct LineRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  bool contains(std::uint32_t line) const { return first <= line && line <= last; }
};

// Of a macro, a type, a constant or a variable. It only gives lines to point at, and no verdict rests on it.
struct Declaration {
  LineRange lines;
  std::set<std::string_view> words;  // through which it may depend on others
};

using Declarations = std::multimap<std::string_view, Declaration>;  // by unqualified name

// The rows at these ascending positions, with three lines around each.
std::vector<Hunk> hunks_around(const std::vector<git::DiffRow>& rows, const std::vector<std::size_t>& positions);

// Each answer is an edit without a kind or a name, or nothing if there is no such edit.
class EditedFile {
 public:
  // The texts must outlive it.
  EditedFile(std::string path, const Both<std::string_view>& texts);

  std::optional<Edit> within(const Both<LineRange>& lines) const;
  std::optional<Edit> mentioning(std::string_view word) const;
  std::optional<Edit> nearest(std::uint32_t line) const;

  const Declarations& declarations(Side side);

 private:
  bool is_code(const git::DiffRow& row) const;
  std::optional<Edit> edit_of(const std::vector<std::size_t>& positions) const;

  std::string path_;
  Both<std::string_view> texts_;
  std::vector<git::DiffRow> rows_;
  std::vector<std::size_t> edited_;           // positions among the rows
  Both<std::set<std::uint32_t>> code_lines_;  // those with more than comments
  Both<std::optional<Declarations>> declarations_;
};

}  // namespace equiv::gate
