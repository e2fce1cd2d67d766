#include "core/model/aliases.h"

#include <algorithm>

#include <fmt/format.h>

namespace equiv {
namespace {

using Extent = Form::Extent;
using Kind = Form::Kind;
using Role = Form::Member::Role;

// The items of a guest's value.
enum Item { kHost, kElement, kOffset, kItems };

bool can_alias(const Form::Member& member, const Form& form) {
  return (member.role == Role::Free || member.role == Role::MayAlias) && member.aliasing != Likelihood::Impossible &&
         form.kind == Kind::Pointer && form.extent != Extent::Handle;
}

bool is_number(const Form& form) {
  return form.kind == Kind::Integer || form.kind == Kind::Float || form.kind == Kind::Bool;
}

// C lets a signed number be read as an unsigned one, and one byte is as good as another.
bool are_one_type(const Form& a, const Form& b) {
  return a.kind == b.kind && a.size == b.size && (is_number(a) || a.name == b.name);
}

class Finder {
 public:
  Finder(const Contract& contract, const Form& guest, std::vector<Alias>& found)
      : contract_(contract), is_run_(guest.extent != Extent::One), wanted_(contract[guest.element]), found_(found) {}

  void search(const Form& form, const Alias& place) {
    if (are_one_type(form, wanted_)) return found_.push_back(place);
    for (std::size_t i = 0; form.kind == Kind::Record && i < form.members.size(); ++i) {
      const Form::Member& member = form.members[i];
      const auto offset = for_both([&](Side side) { return member.bit_offset[side] / 8; });
      if (member.bit_width == 0) search(contract_[member.form], within(place, offset, '.' + member.name));
    }
    // A buffer that starts in the middle of an array is an overlap of another kind.
    for (std::uint64_t i = 0; form.kind == Kind::Array && i < (is_run_ ? 1 : form.count); ++i) {
      const Form& element = contract_[form.element];
      search(element, within(place, {i * element.size.before, i * element.size.after}, fmt::format("[{}]", i)));
    }
  }

 private:
  static Alias within(Alias place, const Both<std::uint64_t>& offset, const std::string& step) {
    for (const Side side : kSides) place.offset[side] += offset[side];
    place.field += step;
    return place;
  }

  const Contract& contract_;
  bool is_run_;
  const Form& wanted_;
  std::vector<Alias>& found_;
};

}  // namespace

std::vector<Alias> aliases_among(const Form& arguments, const Contract& contract) {
  std::vector<Alias> found;
  const std::vector<Form::Member>& members = arguments.members;
  for (std::uint32_t guest = 0; guest < members.size(); ++guest) {
    for (std::uint32_t host = 0; host < members.size(); ++host) {
      const Form& inner = contract[members[guest].form];
      const Form& outer = contract[members[host].form];
      if (guest == host || !can_alias(members[guest], inner) || !can_alias(members[host], outer)) continue;
      // One object is found in a buffer, and not a buffer in one object.
      const bool is_same_type = are_one_type(contract[inner.element], contract[outer.element]);
      const bool comes_first = std::pair(!inner.is_by_value.same(), guest) < std::pair(!outer.is_by_value.same(), host);
      if (is_same_type && outer.extent == Extent::One && (inner.extent != Extent::One || comes_first)) continue;
      Finder(contract, inner, found).search(contract[outer.element], {.guest = guest, .host = host});
    }
  }
  return found;
}

bool has_any_element(const Alias& alias, const Form& arguments, const Contract& contract) {
  return contract[arguments.members[alias.guest].form].extent == Extent::One &&
         contract[arguments.members[alias.host].form].extent != Extent::One;
}

bool holds_at(const Form& host, std::uint64_t offset, const Form& guest, const Contract& contract, Side side) {
  if (offset >= host.size[side]) return false;
  if (are_one_type(host, guest)) return offset == 0;
  if (host.kind == Kind::Array) {
    const Form& element = contract[host.element];
    return holds_at(element, offset % element.size[side], guest, contract, side);
  }
  return host.kind == Kind::Record && std::ranges::any_of(host.members, [&](const Form::Member& member) {
           const std::uint64_t start = member.bit_offset[side] / 8;
           return member.bit_width == 0 && start <= offset &&
                  holds_at(contract[member.form], offset - start, guest, contract, side);
         });
}

bool may_be_bytes_of(const Form& pointer, const Form& element, const Contract& contract) {
  const Form& unit = contract[pointer.element];
  return pointer.extent != Extent::One && unit.kind == Kind::Integer && unit.size.before == 1 && is_number(element);
}

std::uint64_t distance_of(const Alias& alias, const Form& arguments, const Contract& contract, Side side) {
  return alias.element * contract[contract[arguments.members[alias.host].form].element].size[side] + alias.offset[side];
}

Value value_of(const Alias& alias) {
  return {.state = Value::State::Alias,
          .items = {{.bits = alias.host}, {.bits = alias.element}, {.bits = alias.offset.before}}};
}

std::optional<Alias> alias_in(const Value& item, std::uint32_t guest, const std::vector<Alias>& known) {
  if (!is_guest(item) || item.items.size() != kItems) return std::nullopt;
  const auto found = std::ranges::find_if(known, [&](const Alias& alias) {
    return alias.guest == guest && alias.host == item.items[kHost].bits &&
           alias.offset.before == item.items[kOffset].bits;
  });
  if (found == known.end()) return std::nullopt;
  Alias alias = *found;
  alias.element = item.items[kElement].bits;
  return alias;
}

}  // namespace equiv
