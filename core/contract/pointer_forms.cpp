// The forms of pointers and references to data.
#include <algorithm>

#include "core/contract/forms.h"
#include "core/contract/retyping.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

bool is_container(const Type& type) { return type->is_standard() && !type->is<layout::Function, layout::Stream>(); }

bool can_be_read(const Type& type) {
  if (type->is_opaque()) return is_container(type);
  if (type->is<layout::Array>()) return can_be_read(type.element());
  return std::ranges::all_of(type->fields(),
                             [&](const layout::Field& field) { return can_be_read(type.part(field.shape)); });
}

}  // namespace

bool allocates(const Subject& subject) {
  return std::ranges::any_of(subject.system_symbols, [](const std::string& symbol) {
    return is_listed(symbol, "malloc calloc realloc _Znam");
  });
}

FormId FormBuilder::lent(const ParameterOrField& slot, Side lender, const Place& place) {
  Both<Type> element = slot.type;
  element[lender] = element[lender].element();
  return add(domain::Pointer{.element = value(element, {.what = place.what, .is_read_back = true}),
                             .is_never_null = true,
                             .is_spent = holds_opaque(element.after),
                             .is_by_value = for_both([&](Side side) { return side != lender; })},
             slot.type);
}

FormId FormBuilder::input_pointer(const ParameterOrField& slot, const PointerMeaning& meaning, const Place& place,
                                  bool is_field) {
  const Both<Type> element = elements_of(slot.type);
  // Of two names for bytes, void says less about how many there are.
  const bool is_bytes = point_to_bytes(slot.type);
  const Type& target = is_bytes && element.before->is<layout::Void>() ? element.before : element.after;
  const bool is_used = slot.is_read() || slot.either(Use::NullTested) || slot.type.after->is_reference();
  if (is_field && !slot.is_read() && !slot.type.after->is_reference() && !(element.after->is_character() && is_used)) {
    return place.is_writable || is_used ? output_pointer(slot.type, place, /*is_output_only=*/true)
                                        : hidden(sizes_of(slot.type));
  }
  if (!is_used && meaning.extent != PointerExtent::Sized && !slot.type.after->is_iterator() &&
      (target->is_opaque() || target->is<layout::Void>()))
    return hidden(sizes_of(slot.type));

  domain::Pointer pointer{.is_nullable = slot.either(Use::NullTested) && !slot.use.before.has(Use::DeclaredNonNull) &&
                                         !slot.type.before->is_reference() && !slot.type.after->is_reference(),
                          .is_never_null = slot.type.before->is_reference() ||
                                           slot.use.before.has(Use::DeclaredNonNull) ||
                                           (slot.stated && !slot.either(Use::NullTested)),
                          .is_writable = !slot.type.before->points_to_const() || !slot.type.after->points_to_const()};
  if (element.after->is<layout::Function>()) return callback_pointer(slot, place);
  if (element.after->is<layout::Stream>()) {
    if (element.before->name != element.after->name) refuse_change(slot.type, place.what);
    const FormId id = stream(element.after->name);
    forms_[id].set_nullable(pointer.is_nullable);
    return id;
  }
  require_fillable(slot, meaning, place, is_field);
  // A context, which is only passed on.
  if (target->is<layout::Void>() && meaning.extent != PointerExtent::Sized && slot.either(Use::Escapes) &&
      !slot.either(Use::Indexed)) {
    pointer.extent = PointerExtent::Handle;
    pointer.element = hidden();
    return add(pointer, slot.type, /*is_input=*/true);
  }
  if (!element.before->is_same_kind(*target) && !is_bytes) refuse_change(slot.type, place.what);
  pointer.element =
      element.before->is<layout::Void>()
          ? byte()
          : value({element.before, is_bytes ? element.before : element.after},
                  {.what = place.what, .is_writable = pointer.is_writable, .is_read_back = true, .depth = place.depth});
  pointer.count = meaning.count;
  pointer.extent = meaning.extent;
  pointer.is_extent_guessed = meaning.is_extent_guessed;
  pointer.is_terminated = meaning.is_terminated;
  // Memory that an object keeps becomes part of its private state.
  const bool is_kept = slot.either(Use::Stored) ||
                       (slot.either(Use::Escapes) && subjects_.after.function.role == Function::Role::Constructor);
  pointer.is_spent = slot.type.before->is_rvalue() || slot.type.after->is_rvalue() || (is_kept && works_on_objects());
  return add(pointer, slot.type, /*is_input=*/target->is<layout::Pointer>() || slot.type.after->is_iterator());
}

void FormBuilder::require_fillable(const ParameterOrField& slot, const PointerMeaning& meaning, const Place& place,
                                   bool is_field) const {
  const Type element = slot.type.after.element();
  const bool is_text = element->is_character();
  if (slot.either(Use::Freed) && !element->is<layout::Pointer>()) refuse_object(place.what, "the function frees it");
  if (slot.either(Use::Rewound) && meaning.extent != PointerExtent::Sized)
    refuse_object(place.what, "it has a header before it");
  if (slot.either(Use::Recast) && (meaning.extent != PointerExtent::Sized || element->is<layout::Record>()))
    refuse_object(place.what, "it stands for some other type");
  const bool is_linked = element->is<layout::Record>() && holds<layout::Pointer>(element);
  if (slot.is_object || is_object(element) || (is_linked && (is_field || slot.either(Use::Escapes))))
    refuse_object(place.what, element->name + " is a handle or a linked structure");
  if (element->is_opaque() && !is_container(element) && !element->is<layout::Union>())
    refuse_type(place.what, slot.type.after);
  if (is_field && element->is<layout::Pointer>()) refuse_object(place.what, "it leads to further pointers");
  if (is_field && meaning.extent == PointerExtent::Guessed && !is_text && !element->is<layout::Void>())
    refuse_object(place.what, "it is a buffer of no stated size");
}

// One in an array or a container, of whose uses nothing is known.
FormId FormBuilder::inner_pointer(const Both<Type>& type, const Place& place) {
  const Type element = type.after.element();
  const bool is_run = element->is<layout::Integer, layout::Float, layout::Void>();
  ParameterOrField slot{.name = place.what, .type = type};
  slot.use.before.add(element->is<layout::Record>() || is_run ? Use::Followed : Use::Escapes);
  if (element->is<layout::Record>() && holds<layout::Pointer>(element))
    refuse_object(place.what, element->name + " is a handle or a linked structure");
  const PointerMeaning meaning{
      .extent = is_run && !type.after->is_reference() ? PointerExtent::Guessed : PointerExtent::One,
      .is_terminated = element->is_character()};
  const FormId id = input_pointer(slot, meaning, place, /*is_field=*/false);
  forms_[id].is_input = true;
  return id;
}

FormId FormBuilder::output_pointer(const Both<Type>& type, const Place& place, bool is_output_only) {
  const Both<Type> element = elements_of(type);
  domain::Pointer pointer{.extent = PointerExtent::Handle, .is_nullable = true, .is_output_only = is_output_only};
  const bool is_text = element.before->is_character() && element.after->is_character() && !type.after->is_iterator();
  // How many numbers a pointer leads to is anyone's guess, but a record or a reference is there for certain.
  const bool is_single =
      !is_output_only &&
      (element.after->is<layout::Record>() || element.after->is_standard() || type.after->is_reference()) &&
      !is_object(element.after) && can_be_read(element.before) && can_be_read(element.after);
  if (is_text || is_single) {
    pointer.extent = is_single ? PointerExtent::One : PointerExtent::String;
    pointer.is_terminated = !is_single;
    pointer.element = value(element, {.what = place.what, .is_input = false});
  } else {
    pointer.element = hidden();
  }
  return add(pointer, type);
}

FormBuilder::Lengths FormBuilder::lengths_among_parameters() const {
  const Subject& subject = subjects_.after;
  Lengths lengths;
  for (std::size_t i = 0; i < std::min(subject.function.parameters.size(), subjects_.before.function.parameters.size());
       ++i) {
    const Parameter& parameter = subject.function.parameters[i];
    const Type declared = subject.type(parameter.shape);
    const bool is_output =
        declared->is<layout::Pointer>() && !declared->points_to_const() && parameter.use.has(Use::Written);
    const Type number = is_output ? declared.element() : declared;
    if (is_length({.name = parameter.name, .type = {number, number}}))
      (is_output ? lengths.told : lengths.given).push_back(i + 1);
  }
  return lengths;
}

// Its count is the position of the parameter that says how long it is; or 0 for a list that ends in null.
std::optional<FormId> FormBuilder::returned_array(const Both<Type>& type) {
  const Subject& subject = subjects_.after;
  if (!are_both<layout::Pointer>(type) || type.after->is_reference() ||
      subject.function.kind == Function::Kind::Variable || !allocates(subject))
    return std::nullopt;
  const auto [given, told] = lengths_among_parameters();
  const Both<Type> element = elements_of(type);
  const bool is_list = element.after->is<layout::Pointer>() && element.after.element()->is_character();
  const bool is_numbers = element.after->is_number();
  const std::vector<std::uint64_t>& lengths = told.empty() && !is_list && !element.after->is_character() ? given : told;
  if ((!is_list && !is_numbers) || lengths.size() > 1 || (lengths.empty() && !is_list) || object_in(element.after))
    return std::nullopt;
  return add(domain::Pointer{.element = value(element, {.what = "its result", .is_input = false}),
                             .extent = PointerExtent::Sized,
                             .count = lengths.empty() ? 0 : lengths.front(),
                             .is_nullable = true},
             type, /*is_input=*/true);
}

// The variable that a cursor is kept in.
FormId FormBuilder::cell(FormId inner, const ParameterOrField& slot) {
  return add({.kind = domain::Pointer{.element = inner, .is_writable = true},
              .name = slot.cursor_type,
              .size = sizes_of(slot.type),
              .is_input = true});
}

FormId FormBuilder::byte(bool is_character) {
  return add({.kind = domain::Integer{.is_character = is_character}, .name = "unsigned char", .size = {1, 1}});
}

FormId FormBuilder::bytes(std::uint64_t most, bool is_writable, bool is_text) {
  return add(
      {.kind =
           domain::Pointer{
               .element = byte(is_text), .extent = PointerExtent::Sized, .count = most, .is_writable = is_writable},
       .name = "unsigned char *",
       .size = kPointerSize});
}

}  // namespace equiv::contract
