// The lines that differ between two texts. It is a patience diff: the rarest lines that both texts share are matched
// first, and then the gaps between them, so that a file which was rewritten whole takes no quadratic time.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gate/reports/edit.h"

namespace equiv::gate::reports {

struct DiffRow {
  char sign = ' ';           // a space, - or +
  Both<std::uint32_t> line;  // in a version that lacks it, the line that follows
  std::string_view text;

  bool is_edited() const { return sign != ' '; }
  Side side() const { return sign == '-' ? Side::Old : Side::New; }
};

// Every line of both texts, in order. The texts must outlive the rows.
std::vector<DiffRow> diff_lines(const Both<std::string_view>& texts);

// The rows at these ascending positions, with three lines around each.
std::vector<Hunk> hunks_around(const std::vector<DiffRow>& rows, const std::vector<std::size_t>& positions);

}  // namespace equiv::gate::reports
