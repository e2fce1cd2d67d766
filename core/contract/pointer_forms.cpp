// The forms of pointers and references to data.
#include <algorithm>

#include "core/contract/forms.h"
#include "core/contract/retyping.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

using Extent = Form::Extent;
using Kind = Shape::Kind;

bool is_container(const Type& type) {
  return type->family != Family::None && type->family != Family::Function && type->family != Family::Stream;
}

bool can_be_read(const Type& type) {
  if (type->kind == Kind::Opaque) return is_container(type);
  if (type->kind == Kind::Array) return can_be_read(type.element());
  return std::ranges::all_of(type->fields,
                             [&](const Shape::Field& field) { return can_be_read(type.part(field.shape)); });
}

}  // namespace

FormId FormBuilder::lent(const Slot& slot, Side lender, const Place& place) {
  Both<Type> element = slot.type;
  element[lender] = element[lender].element();
  return add({.kind = Form::Kind::Pointer,
              .name = slot.type.after->name,
              .size = sizes_of(slot.type),
              .element = value(element, {.what = place.what, .is_read_back = true}),
              .is_never_null = true,
              .is_by_value = for_both([&](Side side) { return side != lender; }),
              .is_spent = holds(element.after, Kind::Opaque)});
}

FormId FormBuilder::input_pointer(const Slot& slot, const Meaning& meaning, const Place& place, bool is_field) {
  const Both<Type> element = elements_of(slot.type);
  // Of two names for bytes, void says less about how many there are.
  const bool is_bytes = point_to_bytes(slot.type);
  const Kind kind = is_bytes && element.before->kind == Kind::Void ? Kind::Void : element.after->kind;
  const bool is_used = slot.is_read() || slot.either(Use::NullTested) || slot.type.after->is_reference;
  if (is_field && !slot.is_read() && !slot.type.after->is_reference && !(element.after->is_character && is_used)) {
    return place.is_writable || is_used ? output_pointer(slot.type, place, /*is_output_only=*/true)
                                        : hidden(sizes_of(slot.type));
  }
  if (!is_used && meaning.extent != Extent::Sized && !slot.type.after->is_iterator &&
      (kind == Kind::Opaque || kind == Kind::Void))
    return hidden(sizes_of(slot.type));

  Form form{.kind = Form::Kind::Pointer,
            .name = slot.type.after->name,
            .size = sizes_of(slot.type),
            .is_nullable = slot.either(Use::NullTested) && !slot.use.before.has(Use::DeclaredNonNull) &&
                           !slot.type.before->is_reference && !slot.type.after->is_reference,
            .is_never_null = slot.type.before->is_reference || slot.use.before.has(Use::DeclaredNonNull) ||
                             (slot.stated && !slot.either(Use::NullTested)),
            .is_writable = !slot.type.before->points_to_const || !slot.type.after->points_to_const};
  if (element.after->family == Family::Function) return callback_pointer(slot, place);
  if (element.after->family == Family::Stream) {
    if (element.before->name != element.after->name) refuse_change(slot.type, place.what);
    const FormId id = stream(element.after->name);
    forms_[id].is_nullable = form.is_nullable;
    return id;
  }
  require_fillable(slot, meaning, place, is_field);
  // A context, which is only passed on.
  if (kind == Kind::Void && meaning.extent != Extent::Sized && slot.either(Use::Escapes) &&
      !slot.either(Use::Indexed)) {
    form.extent = Extent::Handle;
    form.element = hidden();
    form.is_input = true;
    return add(std::move(form));
  }
  if (element.before->kind != kind && !is_bytes) refuse_change(slot.type, place.what);

  form.element =
      element.before->kind == Kind::Void
          ? forms_[bytes(0, false)].element
          : value({element.before, is_bytes ? element.before : element.after},
                  {.what = place.what, .is_writable = form.is_writable, .is_read_back = true, .depth = place.depth});
  form.count = meaning.count;
  form.extent = meaning.extent;
  form.is_extent_guessed = meaning.is_extent_guessed;
  form.is_terminated = meaning.is_terminated;
  form.is_input = kind == Kind::Pointer || slot.type.after->is_iterator;
  // Memory that an object keeps becomes part of its private state.
  const bool is_kept = slot.either(Use::Stored) ||
                       (slot.either(Use::Escapes) && subjects_.after.function.role == Function::Role::Constructor);
  form.is_spent = slot.type.before->is_rvalue || slot.type.after->is_rvalue || (is_kept && works_on_objects());
  return add(std::move(form));
}

void FormBuilder::require_fillable(const Slot& slot, const Meaning& meaning, const Place& place, bool is_field) const {
  const Type element = slot.type.after.element();
  const bool is_text = element->is_character;
  if (slot.either(Use::Freed) && element->kind != Kind::Pointer) refuse_object(place.what, "the function frees it");
  if (slot.either(Use::Rewound) && meaning.extent != Extent::Sized)
    refuse_object(place.what, "it has a header before it");
  if (slot.either(Use::Recast) && (meaning.extent != Extent::Sized || element->kind == Kind::Record))
    refuse_object(place.what, "it stands for some other type");
  if (slot.is_object || is_object(element))
    refuse_object(place.what, element->name + " is a handle or a linked structure");
  if (element->kind == Kind::Record) {
    const bool is_linked = is_field && holds(element, Kind::Pointer);
    if (is_linked || (slot.either(Use::Escapes) && holds(element, Kind::Pointer)))
      refuse_object(place.what, element->name + " is a handle or a linked structure");
  }
  if (element->kind == Kind::Opaque && !is_container(element) && !element->is_union)
    refuse_type(place.what, slot.type.after);
  if (is_field && element->kind == Kind::Pointer) refuse_object(place.what, "it leads to further pointers");
  if (is_field && meaning.extent == Extent::Guessed && !is_text && element->kind != Kind::Void)
    refuse_object(place.what, "it is a buffer of no stated size");
}

// One in an array or a container, of whose uses nothing is known.
FormId FormBuilder::inner_pointer(const Both<Type>& type, const Place& place) {
  const Type element = type.after.element();
  const bool is_run = element->kind == Kind::Integer || element->kind == Kind::Float || element->kind == Kind::Void;
  Slot slot{.name = place.what, .type = type};
  slot.use.before.add(element->kind == Kind::Record || is_run ? Use::Followed : Use::Escapes);
  if (element->kind == Kind::Record && holds(element, Kind::Pointer))
    refuse_object(place.what, element->name + " is a handle or a linked structure");
  const Meaning meaning{.extent = is_run && !type.after->is_reference ? Extent::Guessed : Extent::One,
                        .is_terminated = element->is_character};
  const FormId id = input_pointer(slot, meaning, place, /*is_field=*/false);
  forms_[id].is_input = true;
  return id;
}

FormId FormBuilder::output_pointer(const Both<Type>& type, const Place& place, bool is_output_only) {
  const Both<Type> element = elements_of(type);
  Form form{.kind = Form::Kind::Pointer,
            .name = type.after->name,
            .size = sizes_of(type),
            .extent = Extent::Handle,
            .is_nullable = true,
            .is_output_only = is_output_only};
  const bool is_text = element.before->is_character && element.after->is_character && !type.after->is_iterator;
  // How many numbers a pointer leads to is anyone's guess, but a record or a reference is there for certain.
  const bool is_single =
      !is_output_only &&
      (element.after->kind == Kind::Record || element.after->family != Family::None || type.after->is_reference) &&
      !is_object(element.after) && can_be_read(element.before) && can_be_read(element.after);
  if (is_text || is_single) {
    form.extent = is_single ? Extent::One : Extent::String;
    form.is_terminated = !is_single;
    form.element = value(element, {.what = place.what, .is_input = false});
  } else {
    form.element = hidden();
  }
  return add(std::move(form));
}

FormBuilder::Lengths FormBuilder::lengths_among_parameters() const {
  const Subject& subject = subjects_.after;
  Lengths lengths;
  for (std::size_t i = 0; i < std::min(subject.function.parameters.size(), subjects_.before.function.parameters.size());
       ++i) {
    const Parameter& parameter = subject.function.parameters[i];
    const Type declared = subject.type(parameter.shape);
    const bool is_output =
        declared->kind == Kind::Pointer && !declared->points_to_const && parameter.use.has(Use::Written);
    const Type number = is_output ? declared.element() : declared;
    if (is_length({.name = parameter.name, .type = {number, number}}))
      (is_output ? lengths.told : lengths.given).push_back(i + 1);
  }
  return lengths;
}

// Its count is the position of the parameter that says how long it is; or 0 for a list that ends in null.
std::optional<FormId> FormBuilder::returned_array(const Both<Type>& type) {
  const Subject& subject = subjects_.after;
  const auto allocates = [](const std::string& symbol) { return is_listed(symbol, "malloc calloc realloc _Znam"); };
  if (type.before->kind != Kind::Pointer || type.after->kind != Kind::Pointer || type.after->is_reference ||
      subject.function.kind == Function::Kind::Variable || std::ranges::none_of(subject.system_symbols, allocates))
    return std::nullopt;
  const auto [given, told] = lengths_among_parameters();
  const Both<Type> element = elements_of(type);
  const bool is_list = element.after->kind == Kind::Pointer && element.after.element()->is_character;
  const bool is_numbers = is_number(element.after);
  const std::vector<std::uint64_t>& lengths = told.empty() && !is_list && !element.after->is_character ? given : told;
  if ((!is_list && !is_numbers) || lengths.size() > 1 || (lengths.empty() && !is_list) || object_in(element.after))
    return std::nullopt;
  return add({.kind = Form::Kind::Pointer,
              .name = type.after->name,
              .size = sizes_of(type),
              .element = value(element, {.what = "its result", .is_input = false}),
              .count = lengths.empty() ? 0 : lengths.front(),
              .extent = Extent::Sized,
              .is_nullable = true,
              .is_input = true});
}

// The variable that a cursor is kept in.
FormId FormBuilder::cell(FormId inner, const Slot& slot) {
  return add({.kind = Form::Kind::Pointer,
              .name = slot.cursor_type,
              .size = sizes_of(slot.type),
              .element = inner,
              .is_writable = true,
              .is_input = true});
}

FormId FormBuilder::bytes(std::uint64_t most, bool is_writable) {
  return add({.kind = Form::Kind::Pointer,
              .name = "unsigned char *",
              .size = {sizeof(void*), sizeof(void*)},
              .element = add({.kind = Form::Kind::Integer, .name = "unsigned char", .size = {1, 1}}),
              .count = most,
              .extent = Extent::Sized,
              .is_writable = is_writable});
}

}  // namespace equiv::contract
