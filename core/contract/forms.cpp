#include "core/contract/forms.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/contract/retyping.h"
#include "core/model/obstacle.h"

namespace equiv::contract {
namespace {

using Extent = Form::Extent;
using Kind = Shape::Kind;
using Role = Form::Member::Role;

constexpr std::uint64_t kLargestInput = 8 << 10;

Both<Type> elements_of(const Both<Type>& type) { return {type.before.element(), type.after.element()}; }
Both<std::uint64_t> sizes_of(const Both<Type>& type) { return {type.before->size, type.after->size}; }

[[noreturn]] void refuse_change(const Both<Type>& type, const std::string& what) {
  throw Blocked(Reason::SignatureChanged,
                type.before->name == type.after->name
                    ? fmt::format("the type of {}, {}, has changed", what, type.after->name)
                    : fmt::format("{} was {} and is now {}", what, type.before->name, type.after->name));
}

[[noreturn]] void refuse_object(const std::string& what, const std::string& evidence) {
  throw Blocked(Reason::NeedsObject, fmt::format("only the library's own calls can make {}: {}", what, evidence));
}

[[noreturn]] void refuse_type(const std::string& what, const Type& type) {
  if (type->is_object) refuse_object(what, "the insides of " + type->name + " are private");
  throw Blocked(Reason::UnsupportedType, fmt::format("equiv cannot make or compare {}, of type {}", what, type->name));
}

bool holds(const Type& type, Kind kind) {
  if (type->kind == kind) return true;
  if (type->kind == Kind::Array) return holds(type.element(), kind);
  return std::ranges::any_of(type->fields,
                             [&](const Shape::Field& field) { return holds(type.part(field.shape), kind); });
}

// The old item of the same name, or else one that `is_same_place` and whose own name has gone: it was renamed.
template <class Item, class SamePlace>
const Item* forerunner(const Item& item, const std::vector<Item>& before, const std::vector<Item>& after,
                       SamePlace is_same_place) {
  auto found = std::ranges::find(before, item.name, &Item::name);
  if (found == before.end()) {
    found = std::ranges::find_if(before, [&](const Item& old) {
      return is_same_place(old) && std::ranges::count(after, old.name, &Item::name) == 0;
    });
  }
  return found != before.end() ? &*found : nullptr;
}

std::vector<Form::Enumerator> paired_enumerators(const Both<Type>& type) {
  std::vector<Form::Enumerator> pairs;
  for (const Shape::Enumerator& now : type.after->enumerators) {
    const auto* was = forerunner(now, type.before->enumerators, type.after->enumerators,
                                 [&](const auto& old) { return old.value == now.value; });
    if (was != nullptr) pairs.push_back({now.name, {was->value, now.value}});
  }
  return pairs;
}

// A value is kept in the old numbering, so two enumerators that are equal in one version must be so in the other.
bool is_one_to_one(const std::vector<Form::Enumerator>& pairs) {
  return std::ranges::all_of(pairs, [&](const Form::Enumerator& a) {
    return std::ranges::all_of(pairs, [&](const Form::Enumerator& b) {
      return (a.value.before == b.value.before) == (a.value.after == b.value.after);
    });
  });
}

// The version that takes `const T &` where the other takes a T.
std::optional<Side> side_with_reference(const Slot& slot) {
  for (const Side side : kSides) {
    const Type& type = slot.type[side];
    if (type->is_reference && type->points_to_const && slot.type[other(side)]->kind != Kind::Pointer) return side;
  }
  return std::nullopt;
}

}  // namespace

FormId FormBuilder::arguments(const std::vector<Slot>& parameters) {
  Form frame = members(parameters, {}, /*are_fields=*/false);
  frame.size =
      for_both([&](Side side) { return frame_offsets(subjects_[side].function, *subjects_[side].shapes).back(); });
  return add(std::move(frame));
}

FormId FormBuilder::output(const Both<Type>& type, const std::string& what) {
  const Place place{.what = what, .is_input = false};
  return is_retyped(type) ? retyped({.type = type}, place) : value(type, place);
}

std::optional<FormId> FormBuilder::pointer_free(const Both<Type>& type) {
  if (holds(type.before, Kind::Pointer) || holds(type.after, Kind::Pointer)) return std::nullopt;
  try {
    const Place place{.is_writable = true, .is_read_back = true};
    return is_retyped(type) ? retyped({.type = type}, place) : value(type, place);
  } catch (const Blocked&) {
    return std::nullopt;
  }
}

FormId FormBuilder::hidden(Both<std::uint64_t> size) { return add({.size = size}); }

FormId FormBuilder::add(Form form) {
  forms_.push_back(std::move(form));
  return forms_.size() - 1;
}

FormId FormBuilder::value(const Both<Type>& type, const Place& place) {
  const auto& [before, after] = type;
  for (const Side side : kSides) {
    if (type[side]->kind == Kind::Opaque) refuse_type(place.what, type[side]);
  }
  if (before->kind != after->kind) refuse_change(type, place.what);
  if (place.is_input && after->size > kLargestInput) {
    throw Blocked(Reason::UnsupportedType,
                  fmt::format("{} takes {} bytes, and equiv fills at most {}", place.what, after->size, kLargestInput));
  }
  Form form{
      .name = after->name, .size = sizes_of(type), .is_signed = after->is_signed, .is_character = after->is_character};
  switch (after->kind) {
    case Kind::Opaque:
    case Kind::Void: return hidden();
    case Kind::Record: return record(type, place);
    case Kind::Pointer:
      if (place.is_input) refuse_type(place.what, after);
      return output_pointer(type, place);
    case Kind::Array:
      if (before->count != after->count) refuse_change(type, place.what);
      form.kind = Form::Kind::Array;
      form.count = after->count;
      form.element = value(elements_of(type), place);
      return add(std::move(form));
    case Kind::Enum:
      form.kind = Form::Kind::Enum;
      form.is_flag_set = before->is_flag_set || after->is_flag_set;
      form.enumerators = paired_enumerators(type);
      if (form.enumerators.empty() || !is_one_to_one(form.enumerators)) refuse_change(type, place.what);
      break;
    case Kind::Bool: form.kind = Form::Kind::Bool; break;
    case Kind::Float: form.kind = Form::Kind::Float; break;
    case Kind::Integer:
      form.kind = Form::Kind::Integer;
      if (before->is_signed != after->is_signed) refuse_change(type, place.what);
      break;
  }
  if (!form.size.same()) refuse_change(type, place.what);
  return add(std::move(form));
}

FormId FormBuilder::retyped(const Slot& slot, const Place& place) {
  const Both<Type>& type = slot.type;
  const Language language = subjects_.after.units.front()->language;
  if (slot.bit_width != 0 || !(place.is_input ? can_convert(type, language) : can_compare(type, language)))
    refuse_change(type, place.what);
  // What was cut short on its way in would differ afterwards, even if the function never touched it.
  if (place.is_read_back && !is_lossless(slot)) refuse_change(type, place.what);
  return add({.kind = Form::Kind::Retyped,
              .name = type.after->name,
              .size = sizes_of(type),
              .types = for_both([&](Side side) { return value({type[side], type[side]}, place); }),
              .is_restricted = place.is_input && is_restricted(slot)});
}

FormId FormBuilder::lent(const Slot& slot, Side lender, const Place& place) {
  Both<Type> element = slot.type;
  element[lender] = element[lender].element();
  return add({.kind = Form::Kind::Pointer,
              .name = slot.type.after->name,
              .size = sizes_of(slot.type),
              .element = value(element, {.what = place.what, .is_read_back = true}),
              .is_by_value = for_both([&](Side side) { return side != lender; })});
}

FormId FormBuilder::record(const Both<Type>& type, const Place& place) {
  // Outputs may lead back to themselves. Inputs cannot, since no pointer from a field to a record is followed.
  const std::pair key(type.before.operator->(), type.after.operator->());
  if (const auto known = output_records_.find(key); !place.is_input && known != output_records_.end())
    return known->second;
  const FormId id = hidden();
  if (!place.is_input) output_records_.emplace(key, id);
  Form form = members(field_slots(type, place), place, /*are_fields=*/true);
  form.name = type.after->name;
  form.size = sizes_of(type);
  forms_[id] = std::move(form);
  return id;
}

std::vector<Slot> FormBuilder::field_slots(const Both<Type>& type, const Place& place) const {
  if (type.before->fields.size() != type.after->fields.size()) refuse_change(type, place.what);
  std::vector<Slot> slots;
  for (const Shape::Field& now : type.after->fields) {
    const auto* was = forerunner(now, type.before->fields, type.after->fields,
                                 [&](const auto& old) { return old.bit_offset == now.bit_offset; });
    if (was == nullptr || was->bit_width != now.bit_width) refuse_change(type, place.what);
    const Both<const Shape::Field*> field{was, &now};
    slots.push_back({.name = now.name,
                     .old_name = was->name,
                     .type = for_both([&](Side side) { return type[side].part(field[side]->shape); }),
                     .use = for_both([&](Side side) {
                       const auto use = subjects_[side].field_uses.find(type[side]->name + '.' + field[side]->name);
                       return use != subjects_[side].field_uses.end() ? use->second : PointerUse();
                     }),
                     .bit_offset = {was->bit_offset, now.bit_offset},
                     .bit_width = now.bit_width});
  }
  return slots;
}

Form FormBuilder::members(const std::vector<Slot>& slots, const Place& place, bool are_fields) {
  std::vector<Meaning> meanings = place.is_input ? meanings_of(slots, are_fields) : std::vector<Meaning>(slots.size());
  const auto is_followed = [](const Slot& slot) { return slot.is_pointer() && slot.is_read(); };
  const bool has_followed_pointer = std::ranges::any_of(slots, is_followed);
  const bool has_measure = std::ranges::any_of(slots, measures_memory);

  Form form{.kind = Form::Kind::Record};
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    Meaning& meaning = meanings[i];
    Place inner = place;
    inner.what = are_fields ? place.what + '.' + slot.name : slot.name;
    // A field that measures a buffer which nothing reads is just a number.
    if (are_fields && meaning.role != Role::Free && !slots[meaning.partner].is_read()) meaning = {};
    // A cursor or a capacity beside a buffer has an invariant that equiv cannot know.
    if (are_fields && place.is_input && has_followed_pointer && meaning.role == Role::Free && measures_memory(slot)) {
      refuse_object(place.what, "its field " + slot.name + " has to agree with a buffer");
    }

    FormId member = 0;
    if (is_retyped(slot.type)) {
      // Fields pair by name, and one that has kept neither its name nor its type is another field.
      if (are_fields && slot.name != slot.old_name) refuse_change(slot.type, inner.what);
      member = retyped(slot, inner);
    } else if (const auto lender = side_with_reference(slot); lender && !are_fields) {
      member = lent(slot, *lender, inner);
    } else if (slot.type.before->kind != slot.type.after->kind) {
      refuse_change(slot.type, inner.what);
    } else if (meaning.role == Role::End) {
      member = add({.kind = Form::Kind::Pointer, .size = sizes_of(slot.type), .extent = Extent::Handle});
    } else if (slot.is_pointer() && place.is_input) {
      member = input_pointer(slot, meaning, inner, are_fields);
    } else {
      member = value(slot.type, inner);
    }
    // Beside a length, a char pointer need not be terminated, and what follows its data is mere capacity.
    if (slot.is_pointer() && has_measure && (!place.is_input || forms_[member].is_output_only))
      forms_[member].extent = Extent::Handle;
    form.members.push_back({slot.name, member, slot.bit_offset, slot.bit_width, meaning.role, meaning.partner});
  }
  return form;
}

FormId FormBuilder::input_pointer(const Slot& slot, const Meaning& meaning, const Place& place, bool is_field) {
  const Both<Type> element = elements_of(slot.type);
  // Of two names for bytes, void says less about how many there are.
  const bool is_bytes = point_to_bytes(slot.type);
  const Kind kind = is_bytes && element.before->kind == Kind::Void ? Kind::Void : element.after->kind;
  const bool is_used = slot.is_read() || slot.either(Use::NullTested) || slot.type.after->is_reference;
  if (is_field && !slot.is_read() && !(element.after->is_character && is_used)) {
    return place.is_writable || is_used ? output_pointer(slot.type, place, /*is_output_only=*/true)
                                        : hidden(sizes_of(slot.type));
  }
  if (!is_used && meaning.extent != Extent::Sized && (kind == Kind::Opaque || kind == Kind::Void))
    return hidden(sizes_of(slot.type));

  if (slot.either(Use::Freed)) refuse_object(place.what, "the function frees it");
  if (slot.either(Use::Rewound)) refuse_object(place.what, "it has a header before it");
  if (slot.either(Use::Recast) && (meaning.extent != Extent::Sized || kind == Kind::Record))
    refuse_object(place.what, "it stands for some other type");
  if (kind == Kind::Record) {
    const bool is_out_of_sight = slot.either(Use::Escapes) && holds(element.after, Kind::Pointer);
    if (is_field || is_out_of_sight || is_library_built(element.after))
      refuse_object(place.what, element.after->name + " is a handle or a linked structure");
  }
  if (kind == Kind::Pointer || kind == Kind::Opaque ||
      (kind == Kind::Void && meaning.extent != Extent::Sized && slot.either(Use::Escapes))) {
    refuse_type(place.what, element.after->is_object ? element.after : slot.type.after);
  }
  if (is_field && meaning.extent == Extent::Guessed && !element.after->is_character)
    refuse_object(place.what, "it is a buffer of no stated size");
  if (element.before->kind != kind && !is_bytes) refuse_change(slot.type, place.what);

  const bool is_writable = !slot.type.before->points_to_const || !slot.type.after->points_to_const;
  const FormId element_form = element.before->kind == Kind::Void
                                  ? add({.kind = Form::Kind::Integer, .name = "unsigned char", .size = {1, 1}})
                                  : value({element.before, is_bytes ? element.before : element.after},
                                          {.what = place.what, .is_writable = is_writable, .is_read_back = true});
  return add({.kind = Form::Kind::Pointer,
              .name = slot.type.after->name,
              .size = sizes_of(slot.type),
              .element = element_form,
              .count = meaning.count,
              .extent = meaning.extent,
              .is_nullable = slot.either(Use::NullTested) && !slot.use.before.has(Use::DeclaredNonNull),
              .is_writable = is_writable,
              .is_terminated = meaning.is_terminated});
}

FormId FormBuilder::output_pointer(const Both<Type>& type, const Place& place, bool is_output_only) {
  const Both<Type> element = elements_of(type);
  Form form{.kind = Form::Kind::Pointer,
            .name = type.after->name,
            .size = sizes_of(type),
            .extent = Extent::Handle,
            .is_nullable = true,
            .is_output_only = is_output_only};
  const bool is_text = element.before->is_character && element.after->is_character;
  // How many numbers a pointer leads to is anyone's guess, but a record or a reference is there for certain.
  const bool is_single = !is_output_only && (element.after->kind == Kind::Record || type.after->is_reference) &&
                         !is_library_built(element.after) && !holds(element.before, Kind::Opaque) &&
                         !holds(element.after, Kind::Opaque);
  if (is_text || is_single) {
    form.extent = is_single ? Extent::One : Extent::String;
    form.is_terminated = !is_single;
    form.element = value(element, {.what = place.what, .is_input = false});
  } else {
    form.element = hidden();
  }
  return add(std::move(form));
}

bool FormBuilder::is_library_built(const Type& type) const {
  return subjects_.before.library_built.contains(type->name) || subjects_.after.library_built.contains(type->name);
}

}  // namespace equiv::contract
