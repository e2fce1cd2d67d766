#include "core/model/aliases.h"

#include <algorithm>

#include <fmt/format.h>

namespace equiv {
namespace {

using PointerExtent = domain::PointerExtent;

// The items of an inner pointer's value.
enum Item { kOuter, kElement, kOffset, kItems };

bool can_alias(const domain::Member& member, const Form& form) {
  return member.has_own_value() && member.aliasing != Likelihood::Impossible && form.is<domain::Pointer>() &&
         !form.points_to(PointerExtent::Handle);
}

bool is_number(const Form& form) { return form.is<domain::Integer, domain::Float, domain::Bool>(); }

// C lets a signed number be read as an unsigned one, and one byte is as good as another.
bool are_one_type(const Form& a, const Form& b) {
  return a.is_same_kind(b) && a.size == b.size && (is_number(a) || a.name == b.name);
}

Alias within(Alias place, const Both<std::uint64_t>& offset, const std::string& step) {
  for (const Side side : kSides) place.offset[side] += offset[side];
  place.field += step;
  return place;
}

// Adds each place in a value of `form`, which is itself at `place`, to which the inner pointer can lead.
void find_places(const Form& inner, const Form& form, const Alias& place, const Contract& contract,
                 std::vector<Alias>& found) {
  if (are_one_type(form, contract[inner.element()])) return found.push_back(place);
  for (const domain::Member& member : or_default(form.get_if<domain::Record>()).members) {
    const auto offset = for_both([&](Side side) { return member.bit_offset[side] / 8; });
    if (member.bit_width == 0)
      find_places(inner, contract[member.form], within(place, offset, '.' + member.name), contract, found);
  }
  if (!form.is<domain::Array>()) return;
  // A buffer that starts in the middle of an array is an overlap of another kind.
  for (std::uint64_t i = 0; i < (inner.points_to(PointerExtent::One) ? form.as<domain::Array>().count : 1); ++i) {
    const Form& element = contract[form.element()];
    const Both<std::uint64_t> offset{i * element.size.before, i * element.size.after};
    find_places(inner, element, within(place, offset, fmt::format("[{}]", i)), contract, found);
  }
}

}  // namespace

std::vector<Alias> aliases_among(const Form& arguments, const Contract& contract) {
  std::vector<Alias> found;
  const std::vector<domain::Member>& members = arguments.members();
  for (std::uint32_t inner = 0; inner < members.size(); ++inner) {
    for (std::uint32_t outer = 0; outer < members.size(); ++outer) {
      const Form& inner_form = contract[members[inner].form];
      const Form& outer_form = contract[members[outer].form];
      if (inner == outer || !can_alias(members[inner], inner_form) || !can_alias(members[outer], outer_form)) continue;
      // One object is found in a buffer, and not a buffer in one object.
      const bool is_same_type = are_one_type(contract[inner_form.element()], contract[outer_form.element()]);
      const bool comes_first =
          std::pair(!inner_form.is_by_value().same(), inner) < std::pair(!outer_form.is_by_value().same(), outer);
      if (is_same_type && outer_form.points_to(PointerExtent::One) &&
          (!inner_form.points_to(PointerExtent::One) || comes_first))
        continue;
      find_places(inner_form, contract[outer_form.element()], {.inner = inner, .outer = outer}, contract, found);
    }
  }
  return found;
}

bool has_any_element(const Alias& alias, const Form& arguments, const Contract& contract) {
  return contract[arguments.members()[alias.inner].form].points_to(PointerExtent::One) &&
         !contract[arguments.members()[alias.outer].form].points_to(PointerExtent::One);
}

bool holds_at(const Form& outer, std::uint64_t offset, const Form& inner, const Contract& contract, Side side) {
  if (offset >= outer.size[side]) return false;
  if (are_one_type(outer, inner)) return offset == 0;
  if (outer.is<domain::Array>()) {
    const Form& element = contract[outer.element()];
    return holds_at(element, offset % element.size[side], inner, contract, side);
  }
  return outer.is<domain::Record>() && std::ranges::any_of(outer.members(), [&](const domain::Member& member) {
           const std::uint64_t start = member.bit_offset[side] / 8;
           return member.bit_width == 0 && start <= offset &&
                  holds_at(contract[member.form], offset - start, inner, contract, side);
         });
}

bool may_be_bytes_of(const domain::Pointer& pointer, const Form& element, const Contract& contract) {
  const Form& unit = contract[pointer.element];
  return pointer.extent != PointerExtent::One && unit.is<domain::Integer>() && unit.size.before == 1 &&
         is_number(element);
}

std::uint64_t distance_of(const Alias& alias, const Form& arguments, const Contract& contract, Side side) {
  return alias.element * contract[contract[arguments.members()[alias.outer].form].element()].size[side] +
         alias.offset[side];
}

Value value_of(const Alias& alias) {
  return {.state = Value::State::Alias,
          .items = {{.bits = alias.outer}, {.bits = alias.element}, {.bits = alias.offset.before}}};
}

std::optional<Alias> alias_in(const Value& item, std::uint32_t inner, const std::vector<Alias>& known) {
  if (!is_inner_pointer(item) || item.items.size() != kItems) return std::nullopt;
  const auto found = std::ranges::find_if(known, [&](const Alias& alias) {
    return alias.inner == inner && alias.outer == item.items[kOuter].bits &&
           alias.offset.before == item.items[kOffset].bits;
  });
  if (found == known.end()) return std::nullopt;
  Alias alias = *found;
  alias.element = item.items[kElement].bits;
  return alias;
}

}  // namespace equiv
