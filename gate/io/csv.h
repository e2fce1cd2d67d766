// CSV that is safe to open in a spreadsheet: every cell is quoted, and none can be taken for a formula.
#pragma once

#include <string>
#include <vector>

#include "core/model/text.h"

namespace equiv::gate {

inline std::string csv_row(const std::vector<std::string>& cells) {
  std::string row;
  for (const std::string& cell : cells) {
    row += row.empty() ? "\"" : ",\"";
    if (const std::string_view start = trimmed(cell).substr(0, 1); start.find_first_of("=+-@") == 0) row += '\'';
    for (const char c : printable(cell)) row.append(c == '"' ? 2 : 1, c);
    row += '"';
  }
  return row + '\n';
}

}  // namespace equiv::gate
