#include "core/model/function.h"

namespace equiv {

PointerUse PointerUse::after_shift() const {
  PointerUse rest{.bits = bits};
  for (const Use use : {Use::NullTested, Use::Rewound, Use::Freed, Use::DeclaredNonNull}) rest.remove(use);
  return rest;
}

PointerUse PointerUse::seen_by_caller(bool is_shifted, const std::vector<Bounds>& bounds) const {
  PointerUse seen = is_shifted ? after_shift() : PointerUse{.bits = bits};
  for (const Use use : {Use::Moved, Use::SignTested, Use::PositiveTested, Use::DeclaredNonNull, Use::DeclaredRestrict})
    seen.remove(use);
  for (const auto& [position, factor] : bounded_by) {
    if (position < bounds.size()) merge_bounds(seen.bounded_by, scaled(bounds[position], factor));
  }
  return seen;
}

const Shape& Function::class_in(const ShapeTable& shapes) const {
  if (!has_receiver()) return shapes[result];
  // That of a class which did not compile is unknown.
  const Shape& receiver = shapes[parameters.front().shape];
  return receiver.is<layout::Pointer>() ? shapes[receiver.element()] : receiver;
}

void PointerUse::merge(const PointerUse& more) {
  bits |= more.bits;
  equated_with.insert(more.equated_with.begin(), more.equated_with.end());
  merge_bounds(bounded_by, more.bounded_by);
  ordered_with.insert(more.ordered_with.begin(), more.ordered_with.end());
}

}  // namespace equiv
