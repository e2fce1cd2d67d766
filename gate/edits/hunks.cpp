#include "gate/edits/hunks.h"

#include <algorithm>

namespace equiv::gate {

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

}  // namespace equiv::gate
