#include "core/contract/forms.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/contract/comments.h"
#include "core/contract/facts.h"
#include "core/contract/retyping.h"
#include "core/contract/verbs.h"
#include "core/model/enums.h"
#include "core/model/obstacle.h"

namespace equiv::contract {
namespace {

using Extent = Form::Extent;
using Kind = Shape::Kind;
using Role = Form::Member::Role;

constexpr std::uint64_t kLargestInput = 8 << 10;
constexpr int kDeepestInput = 8;
constexpr std::uint64_t kBitsInPartOfLength = 15;  // so that an int holds the product of two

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
    if (was != nullptr)
      pairs.push_back({now.name, {was->value, now.value}, only_counts(*was, type.before->enumerators)});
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

void allow_empty(Form& form) {
  if (form.family == Family::Callable) form.is_nullable = true;
  if (form.family != Family::Owner && form.family != Family::Sharer) return;
  form.extent = Extent::Sized;
  form.count = 1;
}

// A proof knows nothing of these inputs, so a form that allows them is not plain.
void add_ties(const Meaning& meaning, Form::Member& member, Form& form) {
  const bool is_buffer = form.kind == Form::Kind::Pointer && form.extent != Extent::Handle;
  if (is_buffer) member.dimensions = meaning.dimensions;
  member.may_overlap = is_buffer && meaning.may_overlap;
  member.may_be_negative = meaning.may_be_negative;
  form.is_input |=
      member.may_overlap || meaning.is_length_a_hint || !member.dimensions.empty() || meaning.may_be_longer;
  if (!meaning.is_part_of_length) return;
  form.is_input = form.ruling.has_range = true;
  form.ruling.most = low_mask(std::min(form.size.before * 8 - 1, kBitsInPartOfLength));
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

void refuse_change(const Both<Type>& type, const std::string& what) {
  throw Blocked(Reason::SignatureChanged,
                type.before->name == type.after->name
                    ? fmt::format("the type of {}, {}, has changed", what, type.after->name)
                    : fmt::format("{} was {} and is now {}", what, type.before->name, type.after->name));
}

void refuse_object(const std::string& what, const std::string& evidence) {
  throw Blocked(Reason::NeedsObject, fmt::format("only the library's own calls can make {}: {}", what, evidence));
}

void refuse_type(const std::string& what, const Type& type) {
  if (type->is_object) refuse_object(what, "the insides of " + type->name + " are private");
  throw Blocked(Reason::UnsupportedType, fmt::format("equiv cannot make or compare {}, of type {}", what, type->name));
}

bool holds(const Type& type, Shape::Kind kind) {
  return holds_any(*type.table, type.id, [&](const Shape& shape) { return shape.kind == kind; });
}

Both<std::vector<Type>> parts_of(const Both<Type>& type) {
  return for_both([&](Side side) {
    std::vector<Type> parts;
    for (const ShapeId part : type[side]->parts) parts.push_back(type[side].part(part));
    return parts;
  });
}

Both<std::vector<std::string>> spellings_of(const Both<std::vector<Type>>& types) {
  return for_both([&](Side side) {
    std::vector<std::string> spellings;
    for (const Type& type : types[side]) spellings.push_back(type->spelling);
    return spellings;
  });
}

FormId FormBuilder::arguments(const std::vector<Slot>& parameters) {
  Form frame = members(parameters, {}, /*are_fields=*/false);
  frame.size =
      for_both([&](Side side) { return frame_offsets(subjects_[side].function, *subjects_[side].shapes).back(); });
  return add(std::move(frame));
}

FormId FormBuilder::output(const Both<Type>& type, const std::string& what) {
  const Place place{.what = what, .is_input = false};
  if (is_retyped(type)) return retyped({.type = type}, place);
  if (type.after->is_reference && type.after.element()->family == Family::Stream) return unexamined(sizes_of(type));
  if (!object_in(type.before) || !object_in(type.after)) {
    const FormId id = value(type, place);
    if (forms_[id].extent == Extent::String && works_on_objects() && says(subjects_.after.function, Verb::Exposes))
      forms_[id].extent = Extent::Handle;
    // Text whose length is told may be a slice, and then what follows it is nobody's business.
    const std::vector<std::uint64_t> told = lengths_among_parameters().told;
    if (forms_[id].extent == Extent::String && told.size() == 1) forms_[id].count = told.front();
    return returned_array(type).value_or(id);
  }
  const bool is_given =
      type.after->kind != Kind::Pointer || (!type.after->is_reference && says(subjects_.after.function, Verb::Makes));
  return object(type, is_given ? Form::Passing::Given : Form::Passing::Lent, place);
}

std::optional<FormId> FormBuilder::pointer_free(const Both<Type>& type) {
  for (const Side side : kSides) {
    if (holds(type[side], Kind::Pointer) || holds(type[side], Kind::Opaque) || is_object(type[side]))
      return std::nullopt;
  }
  try {
    const Place place{.is_writable = true, .is_read_back = true};
    return is_retyped(type) ? retyped({.type = type}, place) : value(type, place);
  } catch (const Blocked&) {
    return std::nullopt;
  }
}

FormId FormBuilder::hidden(Both<std::uint64_t> size) { return add({.size = size}); }

FormId FormBuilder::unexamined(Both<std::uint64_t> size) { return add({.size = size, .is_input = true}); }

FormId FormBuilder::add(Form form) {
  forms_.push_back(std::move(form));
  return forms_.size() - 1;
}

FormId FormBuilder::value(const Both<Type>& type, const Place& place) {
  const auto& [before, after] = type;
  if (before->family != Family::None && after->family != Family::None) return standard(type, place);
  if (object_in(before) && object_in(after) && (!place.is_input || after->kind != Kind::Opaque))
    return object(type, Form::Passing::Lent, place);
  if (before->is_union && after->is_union && !is_object(after)) return plain_union(type, place);
  for (const Side side : kSides) {
    if (type[side]->kind == Kind::Opaque && type[side]->family == Family::None) refuse_type(place.what, type[side]);
  }
  if (before->kind != after->kind || before->unit != after->unit) refuse_change(type, place.what);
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
    case Kind::Pointer: return place.is_input ? inner_pointer(type, place) : output_pointer(type, place);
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
      if (subjects_.before.open_enums.contains(before->spelling)) form.unnamed_values = Likelihood::Likely;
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

FormId FormBuilder::record(const Both<Type>& type, const Place& place) {
  // Outputs may lead back to themselves. An input that does so has no simplest value.
  const std::pair key(type.before.operator->(), type.after.operator->());
  if (const auto known = output_records_.find(key); !place.is_input && known != output_records_.end())
    return known->second;
  const FormId id = hidden();
  if (!place.is_input) output_records_.emplace(key, id);
  if (place.is_input && place.depth >= kDeepestInput) refuse_type(place.what, type.after);
  Place inner = place;
  ++inner.depth;
  Form form = members(field_slots(type, place), inner, /*are_fields=*/true);
  form.name = type.after->name;
  form.size = sizes_of(type);
  if (place.is_input) std::ranges::move(facts_of_struct(type.before, form), std::back_inserter(form.facts));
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
                     .bit_width = now.bit_width,
                     .comments = was->comments});
  }
  return slots;
}

Form FormBuilder::members(std::vector<Slot> slots, const Place& place, bool are_fields) {
  for (Slot& slot : slots) slot.is_object = object_in(slot.type.before) && object_in(slot.type.after);
  if (!are_fields) find_cursors(slots);
  // A format or a count is paired with nothing but what follows it.
  const bool is_variadic = !are_fields && subjects_.after.function.is_variadic;
  std::vector<Meaning> meanings = place.is_input
                                      ? meanings_of({slots.begin(), slots.end() - (is_variadic ? 1 : 0)}, are_fields)
                                      : std::vector<Meaning>();
  meanings.resize(slots.size());
  const auto is_followed = [](const Slot& slot) { return slot.is_pointer() && slot.is_read(); };
  const bool has_followed_pointer = std::ranges::any_of(slots, is_followed);
  const bool has_measure = std::ranges::any_of(slots, measures_memory);
  const bool has_told_length = std::ranges::any_of(slots, [](const Slot& slot) {
    return slot.is_pointer() && is_length({.name = slot.name, .type = elements_of(slot.type)});
  });

  Form form{.kind = Form::Kind::Record};
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Slot& slot = slots[i];
    Meaning& meaning = meanings[i];
    Place inner = place;
    inner.what = are_fields ? place.what + '.' + slot.name : slot.name;
    inner.comments = slot.comments;
    // A field that measures a buffer which nothing reads is just a number.
    if (are_fields && meaning.role != Role::Free && !slots[meaning.partner].is_read()) meaning = {};
    // A cursor or a capacity beside a buffer has an invariant that equiv cannot know.
    if (are_fields && place.is_input && has_followed_pointer && meaning.role == Role::Free && measures_memory(slot)) {
      refuse_object(place.what, "its field " + slot.name + " has to agree with a buffer");
    }

    const FormId id =
        are_fields ? member(slot, meaning, inner, /*is_field=*/true) : parameter(slots, i, meaning, inner);
    // Beside a length, a char pointer need not be terminated, and what follows its data is mere capacity.
    if (slot.is_pointer() && has_measure && (!place.is_input || forms_[id].is_output_only))
      forms_[id].extent = Extent::Handle;
    if (!are_fields && has_told_length && forms_[id].kind == Form::Kind::Pointer &&
        forms_[forms_[id].element].extent == Extent::Guessed)
      forms_[forms_[id].element].is_input = false;
    Form::Member& added = form.members.emplace_back(
        Form::Member{slot.name, id, slot.bit_offset, slot.bit_width, meaning.role, meaning.partner});
    add_ties(meaning, added, forms_[id]);
    if (slot.use.before.has(Use::DeclaredRestrict)) added.aliasing = Likelihood::Impossible;
  }
  for (const Slot& slot : place.is_input ? slots : std::vector<Slot>()) {
    for (const Comment& comment : slot.comments)
      std::ranges::move(stated_of_member(comment, slots, form, contract_), std::back_inserter(form.facts));
  }
  return form;
}

FormId FormBuilder::member(const Slot& slot, const Meaning& meaning, const Place& place, bool is_field) {
  if (is_retyped(slot.type)) {
    // Fields pair by name, and one that has kept neither its name nor its type is another field.
    if (is_field && slot.name != slot.old_name) refuse_change(slot.type, place.what);
    return retyped(slot, place);
  }
  if (const auto lender = side_with_reference(slot); lender && !is_field) return lent(slot, *lender, place);
  if (slot.type.before->kind != slot.type.after->kind) refuse_change(slot.type, place.what);
  if (meaning.role == Role::End)
    return add({.kind = Form::Kind::Pointer,
                .name = slot.type.after->name,
                .size = sizes_of(slot.type),
                .element = hidden(),
                .extent = Extent::Handle});
  if (!slot.is_pointer()) return value(slot.type, place);
  return place.is_input ? input_pointer(slot, meaning, place, is_field) : output_pointer(slot.type, place);
}

FormId FormBuilder::parameter(const std::vector<Slot>& slots, std::size_t position, const Meaning& meaning,
                              const Place& place) {
  if (subjects_.after.function.is_variadic && position + 1 == slots.size()) return variadic(slots[position]);
  if (const auto id = object_parameter(slots, position)) return *id;
  const Slot& slot = slots[position];
  try {
    const FormId id = member(slot, meaning, place, /*is_field=*/false);
    if (slot.either(Use::NullTested))
      allow_empty(
          forms_[forms_[id].kind == Form::Kind::Pointer && slot.type.after->is_reference ? forms_[id].element : id]);
    return slot.is_cursor ? cell(id, slot) : id;
  } catch (const Blocked& blocked) {
    const Both<Type> targets = slot.is_pointer() ? elements_of(slot.type) : slot.type;
    // It may be a class with private state in the other version.
    const Type target = targets.after->kind == Kind::Record ? targets.after : targets.before;
    if (target->kind != Kind::Record || target->home.empty() || blocked.obstacle().reason == Reason::SignatureChanged)
      throw;
    throw WantsPromotion(blocked.obstacle(), target->name);
  }
}

}  // namespace equiv::contract
