#include "core/model/function.h"

namespace equiv {

PointerUse PointerUse::after_shift() const {
  PointerUse rest{.bits = bits};
  for (const Use use : {Use::NullTested, Use::Rewound, Use::Freed, Use::DeclaredNonNull})
    rest.bits &= ~static_cast<std::uint32_t>(use);
  return rest;
}

PointerUse PointerUse::seen_by_caller(bool is_shifted, const std::vector<std::set<std::uint32_t>>& bounds) const {
  PointerUse seen =
      is_shifted ? after_shift() : PointerUse{.bits = bits & ~static_cast<std::uint32_t>(Use::DeclaredNonNull)};
  seen.bits &= ~(static_cast<std::uint32_t>(Use::Moved) | static_cast<std::uint32_t>(Use::SignTested));
  for (const std::uint32_t position : bounded_by) {
    if (position < bounds.size()) seen.bounded_by.insert(bounds[position].begin(), bounds[position].end());
  }
  return seen;
}

void PointerUse::merge(const PointerUse& more) {
  bits |= more.bits;
  equated_with.insert(more.equated_with.begin(), more.equated_with.end());
  bounded_by.insert(more.bounded_by.begin(), more.bounded_by.end());
  ordered_with.insert(more.ordered_with.begin(), more.ordered_with.end());
}

}  // namespace equiv
