// The forms of unions. Nothing tells which member is in use, so only those are made of which every member can be
// read, whichever was set.
#include <algorithm>

#include "core/contract/forms.h"

namespace equiv::contract {
namespace {

// Whether any bits are a value of it, and each of its bits counts. An array of char would have to hold a terminator.
bool is_solid(const Type& type) {
  if (type->is<layout::Array>()) return !type.element()->is_character() && is_solid(type.element());
  if (!type->is<layout::Record>()) return type->is<layout::Integer, layout::Float>();
  std::uint64_t bits = 0;
  for (const layout::Field& field : type->fields()) {
    if (!is_solid(type.part(field.shape))) return false;
    bits += field.bit_width != 0 ? field.bit_width : type.part(field.shape)->size * 8;
  }
  return bits == type->size * 8;
}

// Members of different sizes go with a tag, which only a struct around them can hold.
bool is_plain_union(const Type& type, bool is_in_struct) {
  return type->fields().size() > 1 && std::ranges::all_of(type->fields(), [&](const layout::Field& field) {
           const Type member = type.part(field.shape);
           return field.bit_width == 0 && is_solid(member) && (is_in_struct || member->size == type->size);
         });
}

}  // namespace

FormId FormBuilder::plain_union(const Both<Type>& type, const Place& place) {
  for (const Side side : kSides) {
    if (!is_plain_union(type[side], place.depth > 0)) refuse_type(place.what, type[side]);
  }
  if (type.before->size != type.after->size) refuse_change(type, place.what);
  domain::Union kind;
  for (const ParameterOrField& slot : field_slots(type, place))
    kind.members.push_back({.name = slot.name, .form = value(slot.type, place)});
  return add(std::move(kind), type);
}

}  // namespace equiv::contract
