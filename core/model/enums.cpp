#include "core/model/enums.h"

#include <algorithm>

#include "core/model/text.h"

namespace equiv {

bool only_counts(const layout::Enumerator& enumerator, std::span<const layout::Enumerator> all) {
  if (all.size() < 2 || enumerator.name != all.back().name || enumerator.value != all[all.size() - 2].value + 1)
    return false;
  return has_word(enumerator.name, "count cnt num number n nr max size total last end sentinel");
}

}  // namespace equiv
