#include "core/contract/forms.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/contract/api_verbs.h"
#include "core/contract/comments.h"
#include "core/contract/facts.h"
#include "core/contract/retyping.h"
#include "core/model/layout.h"
#include "core/model/obstacle.h"

namespace equiv::contract {
namespace {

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

std::vector<domain::Enumerator> paired_enumerators(const layout::Enum& before, const layout::Enum& after) {
  std::vector<domain::Enumerator> pairs;
  for (const layout::Enumerator& now : after.enumerators) {
    const auto* was =
        forerunner(now, before.enumerators, after.enumerators, [&](const auto& old) { return old.value == now.value; });
    if (was != nullptr) pairs.push_back({now.name, {was->value, now.value}, only_counts(*was, before.enumerators)});
  }
  return pairs;
}

// A value is kept in the old numbering, so two enumerators that are equal in one version must be so in the other.
bool is_one_to_one(const std::vector<domain::Enumerator>& pairs) {
  return std::ranges::all_of(pairs, [&](const domain::Enumerator& a) {
    return std::ranges::all_of(pairs, [&](const domain::Enumerator& b) {
      return (a.value.before == b.value.before) == (a.value.after == b.value.after);
    });
  });
}

void allow_empty(Form& form) {
  if (form.is_closure()) form.set_nullable(true);
  if (!is_smart_pointer(form.family())) return;
  form.as<domain::Container>().extent = PointerExtent::Sized;
  form.as<domain::Container>().count = 1;
}

// A proof knows nothing of these inputs, so a form that allows them is not plain.
void add_ties(const PointerMeaning& meaning, domain::Member& member, Form& form) {
  const bool is_buffer = form.is<domain::Pointer>() && !form.points_to(PointerExtent::Handle);
  if (is_buffer) member.dimensions = meaning.dimensions;
  member.may_overlap = is_buffer && meaning.may_overlap;
  member.may_be_negative = meaning.may_be_negative;
  form.is_input |=
      member.may_overlap || meaning.is_length_a_hint || !member.dimensions.empty() || meaning.may_be_longer;
  if (!meaning.is_part_of_length) return;
  form.is_input = form.rules.has_range = true;
  form.rules.most = low_mask(std::min(form.size.before * 8 - 1, kBitsInPartOfLength));
}

// The version that takes `const T &` where the other takes a T.
std::optional<Side> side_with_reference(const ParameterOrField& slot) {
  for (const Side side : kSides) {
    const Type& type = slot.type[side];
    if (type->is_reference() && type->points_to_const() && !slot.type[other(side)]->is<layout::Pointer>()) return side;
  }
  return std::nullopt;
}

}  // namespace

void refuse_change(const Both<Type>& type, const std::string& what) {
  throw ObstacleError(Reason::SignatureChanged,
                      type.before->name == type.after->name
                          ? fmt::format("the type of {}, {}, has changed", what, type.after->name)
                          : fmt::format("{} was {} and is now {}", what, type.before->name, type.after->name));
}

void refuse_object(const std::string& what, const std::string& evidence, RemedyTarget culprit) {
  throw ObstacleError(Reason::NeedsObject, fmt::format("only the library's own calls can make {}: {}", what, evidence),
                      std::move(culprit));
}

void refuse_type(const std::string& what, const Type& type) {
  if (type->is<layout::Object>()) refuse_object(what, "the insides of " + type->name + " are private");
  throw ObstacleError(Reason::UnsupportedType,
                      fmt::format("equiv cannot make or compare {}, of type {}", what, type->name));
}

bool holds_opaque(const Type& type) {
  return holds_any(*type.table, type.id, [](const Shape& shape) { return shape.is_opaque(); });
}

Both<std::vector<Type>> parts_of(const Both<Type>& type) {
  return for_both([&](Side side) {
    std::vector<Type> parts;
    for (const ShapeId part : type[side]->parts()) parts.push_back(type[side].part(part));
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

FormId FormBuilder::arguments(const std::vector<ParameterOrField>& parameters) {
  Form frame = members(parameters, {}, /*are_fields=*/false);
  frame.size =
      for_both([&](Side side) { return frame_offsets(subjects_[side].function, *subjects_[side].shapes).back(); });
  return add(std::move(frame));
}

FormId FormBuilder::output(const Both<Type>& type, const std::string& what) {
  const Place place{.what = what, .is_input = false};
  if (is_retyped(type)) return retyped({.type = type}, place);
  if (type.after->is_reference() && type.after.element()->is<layout::Stream>()) return unexamined(sizes_of(type));
  if (!object_in(type.before) || !object_in(type.after)) {
    const FormId id = value(type, place);
    if (forms_[id].points_to(PointerExtent::String) && works_on_objects() &&
        says(subjects_.after.function, ApiVerb::Exposes))
      forms_[id].as<domain::Pointer>().extent = PointerExtent::Handle;
    // Text whose length is told may be a slice, and then what follows it is nobody's business.
    const std::vector<std::uint64_t> told = lengths_among_parameters().told;
    if (forms_[id].points_to(PointerExtent::String) && told.size() == 1)
      forms_[id].as<domain::Pointer>().count = told.front();
    return returned_array(type).value_or(id);
  }
  const bool is_given = !type.after->is<layout::Pointer>() ||
                        (!type.after->is_reference() && says(subjects_.after.function, ApiVerb::Makes));
  return object(type, is_given ? ObjectPassing::Given : ObjectPassing::Lent, place);
}

std::optional<FormId> FormBuilder::pointer_free(const Both<Type>& type) {
  for (const Side side : kSides) {
    if (!is_flat(type[side]) || is_object(type[side])) return std::nullopt;
  }
  try {
    const Place place{.is_writable = true, .is_read_back = true};
    return is_retyped(type) ? retyped({.type = type}, place) : value(type, place);
  } catch (const ObstacleError&) {
    return std::nullopt;
  }
}

FormId FormBuilder::hidden(Both<std::uint64_t> size) { return add({.size = size}); }

FormId FormBuilder::unexamined(Both<std::uint64_t> size) { return add({.size = size, .is_input = true}); }

FormId FormBuilder::add(Form form) {
  forms_.push_back(std::move(form));
  return forms_.size() - 1;
}

FormId FormBuilder::add(domain::Kind kind, const Both<Type>& type, bool is_input) {
  return add({.kind = std::move(kind), .name = type.after->name, .size = sizes_of(type), .is_input = is_input});
}

FormId FormBuilder::value(const Both<Type>& type, const Place& place) {
  const auto& [before, after] = type;
  if (before->is_standard() && after->is_standard()) return standard(type, place);
  if (object_in(before) && object_in(after) && (!place.is_input || !after->is_opaque()))
    return object(type, ObjectPassing::Lent, place);
  if (before->is<layout::Union>() && after->is<layout::Union>() && !is_object(after)) return plain_union(type, place);
  for (const Side side : kSides) {
    if (type[side]->is_opaque() && !type[side]->is_standard()) refuse_type(place.what, type[side]);
  }
  if (!before->is_same_kind(*after) || before->unit() != after->unit()) refuse_change(type, place.what);
  if (place.is_input && after->size > kLargestInput) {
    throw ObstacleError(Reason::UnsupportedType, fmt::format("{} takes {} bytes, and equiv fills at most {}",
                                                             place.what, after->size, kLargestInput));
  }
  if (after->is<layout::Void>()) return hidden();
  if (after->is<layout::Record>()) return record(type, place);
  if (after->is<layout::Pointer>()) return place.is_input ? inner_pointer(type, place) : output_pointer(type, place);
  if (const auto* array = after->get_if<layout::Array>()) {
    if (before->as<layout::Array>().count != array->count) refuse_change(type, place.what);
    return add(domain::Array{value(elements_of(type), place), array->count}, type);
  }
  if (before->size != after->size) refuse_change(type, place.what);
  if (after->is<layout::Enum>()) return add(enumeration(type, place), type);
  if (after->is<layout::Bool>()) return add(domain::Bool(), type);
  if (after->is<layout::Float>()) return add(domain::Float(), type);
  if (before->is_signed() != after->is_signed()) refuse_change(type, place.what);
  return add(domain::Integer{after->is_signed(), after->is_character()}, type);
}

domain::Enum FormBuilder::enumeration(const Both<Type>& type, const Place& place) const {
  const auto& before = type.before->as<layout::Enum>();
  const auto& after = type.after->as<layout::Enum>();
  domain::Enum paired{after.is_signed, before.is_flag_set || after.is_flag_set, paired_enumerators(before, after)};
  if (subjects_.before.open_enums.contains(type.before->spelling)) paired.unnamed_values = Likelihood::Likely;
  if (paired.enumerators.empty() || !is_one_to_one(paired.enumerators)) refuse_change(type, place.what);
  return paired;
}

FormId FormBuilder::retyped(const ParameterOrField& slot, const Place& place) {
  const Both<Type>& type = slot.type;
  const Language language = subjects_.after.units.front()->language;
  if (slot.bit_width != 0 || !(place.is_input ? can_convert(type, language) : can_compare(type, language)))
    refuse_change(type, place.what);
  // What was cut short on its way in would differ afterwards, even if the function never touched it.
  if (place.is_read_back && !is_lossless(slot)) refuse_change(type, place.what);
  const auto types = for_both([&](Side side) { return value({type[side], type[side]}, place); });
  return add(domain::Retyped{types, place.is_input && is_restricted(slot)}, type);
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

std::vector<ParameterOrField> FormBuilder::field_slots(const Both<Type>& type, const Place& place) const {
  if (type.before->fields().size() != type.after->fields().size()) refuse_change(type, place.what);
  std::vector<ParameterOrField> slots;
  for (const layout::Field& now : type.after->fields()) {
    const auto* was = forerunner(now, type.before->fields(), type.after->fields(),
                                 [&](const auto& old) { return old.bit_offset == now.bit_offset; });
    if (was == nullptr || was->bit_width != now.bit_width) refuse_change(type, place.what);
    const Both<const layout::Field*> field{was, &now};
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

Form FormBuilder::members(std::vector<ParameterOrField> slots, const Place& place, bool are_fields) {
  for (ParameterOrField& slot : slots) slot.is_object = object_in(slot.type.before) && object_in(slot.type.after);
  if (!are_fields) find_cursors(slots);
  // A format or a count is paired with nothing but what follows it.
  const bool is_variadic = !are_fields && subjects_.after.function.is_variadic;
  std::vector<PointerMeaning> meanings =
      place.is_input ? meanings_of({slots.begin(), slots.end() - (is_variadic ? 1 : 0)}, are_fields)
                     : std::vector<PointerMeaning>();
  meanings.resize(slots.size());
  const auto is_followed = [](const ParameterOrField& slot) { return slot.is_pointer() && slot.is_read(); };
  const bool has_followed_pointer = std::ranges::any_of(slots, is_followed);
  const bool has_measure = std::ranges::any_of(slots, measures_memory);
  const bool has_told_length = std::ranges::any_of(slots, [](const ParameterOrField& slot) {
    return slot.is_pointer() && is_length({.name = slot.name, .type = elements_of(slot.type)});
  });

  Form form{.kind = domain::Record()};
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const ParameterOrField& slot = slots[i];
    PointerMeaning& meaning = meanings[i];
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
    if (slot.is_pointer() && has_measure && forms_[id].is<domain::Pointer>() &&
        (!place.is_input || forms_[id].is_unfilled()))
      forms_[id].as<domain::Pointer>().extent = PointerExtent::Handle;
    if (!are_fields && has_told_length && forms_[id].is<domain::Pointer>() &&
        forms_[forms_[id].element()].points_to(PointerExtent::Guessed))
      forms_[forms_[id].element()].is_input = false;
    domain::Member& added = form.as<domain::Record>().members.emplace_back(
        domain::Member{slot.name, id, slot.bit_offset, slot.bit_width, meaning.role, meaning.partner});
    add_ties(meaning, added, forms_[id]);
    if (slot.use.before.has(Use::DeclaredRestrict)) added.aliasing = Likelihood::Impossible;
  }
  for (const ParameterOrField& slot : place.is_input ? slots : std::vector<ParameterOrField>()) {
    for (const Comment& comment : slot.comments)
      std::ranges::move(stated_of_member(comment, slots, form, contract_), std::back_inserter(form.facts));
  }
  return form;
}

FormId FormBuilder::member(const ParameterOrField& slot, const PointerMeaning& meaning, const Place& place,
                           bool is_field) {
  if (is_retyped(slot.type)) {
    // Fields pair by name, and one that has kept neither its name nor its type is another field.
    if (is_field && slot.name != slot.old_name) refuse_change(slot.type, place.what);
    return retyped(slot, place);
  }
  if (const auto lender = side_with_reference(slot); lender && !is_field) return lent(slot, *lender, place);
  if (!slot.type.before->is_same_kind(*slot.type.after)) refuse_change(slot.type, place.what);
  if (meaning.role == Role::End)
    return add(domain::Pointer{.element = hidden(), .extent = PointerExtent::Handle}, slot.type);
  if (!slot.is_pointer()) return value(slot.type, place);
  return place.is_input ? input_pointer(slot, meaning, place, is_field) : output_pointer(slot.type, place);
}

FormId FormBuilder::parameter(const std::vector<ParameterOrField>& slots, std::size_t position,
                              const PointerMeaning& meaning, const Place& place) {
  if (subjects_.after.function.is_variadic && position + 1 == slots.size()) return variadic(slots[position]);
  const ParameterOrField& slot = slots[position];
  if (const auto id = object_parameter(slots, position)) return *id;
  try {
    const FormId id = member(slot, meaning, place, /*is_field=*/false);
    if (slot.either(Use::NullTested))
      allow_empty(
          forms_[forms_[id].is<domain::Pointer>() && slot.type.after->is_reference() ? forms_[id].element() : id]);
    return slot.is_cursor ? cell(id, slot) : id;
  } catch (ObstacleError& blocked) {
    blocked.blame({RemedyTarget::Kind::Parameters, {slot.name}});
    const Both<Type> targets = slot.is_pointer() ? elements_of(slot.type) : slot.type;
    // It may be a class with private state in the other version.
    const Type target = targets.after->is<layout::Record>() ? targets.after : targets.before;
    if (!target->is<layout::Record>() || target->home().empty() ||
        blocked.obstacle().reason == Reason::SignatureChanged)
      throw;
    throw NeedsOpaqueStruct(blocked, target->name);
  }
}

}  // namespace equiv::contract
