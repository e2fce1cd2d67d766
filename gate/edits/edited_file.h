// One file in both versions, with the lookups that find the edit behind a result.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/edits/declarations.h"
#include "gate/edits/hunks.h"

namespace equiv::gate {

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
  std::optional<Edit> run_around(std::size_t position) const;
  std::optional<Edit> edit_of(const std::vector<std::size_t>& positions) const;

  std::string path_;
  Both<std::string_view> texts_;
  std::vector<git::DiffRow> rows_;
  std::vector<std::size_t> edited_;           // positions among the rows
  Both<std::set<std::uint32_t>> code_lines_;  // those with more than comments
  Both<std::optional<Declarations>> declarations_;
};

}  // namespace equiv::gate
