// The forms of containers and their kin, of streams, and of callbacks.
#include <algorithm>

#include <fmt/format.h>

#include "core/contract/forms.h"
#include "core/model/layout.h"

namespace equiv::contract {
namespace {

using Extent = Form::Extent;
using Kind = Shape::Kind;
using Role = Form::Member::Role;

constexpr std::uint64_t kMostAnswers = 16;

bool is_contiguous(Family family) {
  return family == Family::Text || family == Family::Vector || family == Family::View;
}

// A string that has become a view still takes the same values.
std::optional<Family> common_family(const Both<Type>& type) {
  const auto [before, after] = std::pair(type.before->family, type.after->family);
  if (before == after) return after;
  if (is_contiguous(before) && is_contiguous(after) && (before == Family::View || after == Family::View))
    return Family::View;
  return std::nullopt;
}

std::vector<Type> parts_of(const Type& type) {
  std::vector<Type> parts;
  for (const ShapeId part : type->parts) parts.push_back(type.part(part));
  return parts;
}

Both<Type> part_at(const Both<std::vector<Type>>& parts, std::size_t position) {
  return {parts.before[position], parts.after[position]};
}

Both<std::vector<std::string>> spellings_of(const Both<std::vector<Type>>& types) {
  return for_both([&](Side side) {
    std::vector<std::string> spellings;
    for (const Type& type : types[side]) spellings.push_back(type->spelling);
    return spellings;
  });
}

bool is_number(const Type& type) { return type->kind >= Kind::Bool && type->kind <= Kind::Enum; }

}  // namespace

FormId FormBuilder::standard(const Both<Type>& type, const Place& place) {
  const std::optional<Family> family = common_family(type);
  const auto parts = for_both([&](Side side) { return parts_of(type[side]); });
  if (!family || parts.before.size() != parts.after.size() || type.before->count != type.after->count)
    refuse_change(type, place.what);
  if (family == Family::Stream || family == Family::Function) refuse_type(place.what, type.after);
  if (family == Family::Callable && !place.is_input) return unexamined(sizes_of(type));

  Form form = family == Family::Callable ? callback(parts, place) : Form{.kind = Form::Kind::Standard};
  form.name = type.after->name;
  form.size = sizes_of(type);
  form.family = *family;
  form.spellings = spellings_of({{type.before}, {type.after}});
  form.is_input = place.is_input;
  if (family == Family::Callable) return add(std::move(form));
  if (family == Family::Variant || family == Family::Tuple) {
    for (std::size_t i = 0; i < parts.after.size(); ++i) {
      if (parts.before[i]->is_reference || parts.after[i]->is_reference) refuse_type(place.what, type.after);
      form.members.push_back(
          {.name = parts.after[i]->name == "std::basic_string<char>" ? "std::string" : parts.after[i]->name,
           .form = value(part_at(parts, i), place)});
    }
    return add(std::move(form));
  }

  const bool is_pointer = family == Family::Owner || family == Family::Sharer;
  const Both<Type> part = part_at(parts, 0);
  if (is_pointer && is_object(part.before) && is_object(part.after)) {
    const auto owned = place.is_input ? Form::Passing::Spent : Form::Passing::Given;
    form.element = object(part, family == Family::Sharer ? Form::Passing::Shared : owned, place);
    forms_[form.element].is_by_value = {};
    forms_[form.element].size = {sizeof(void*), sizeof(void*)};
  } else {
    form.element = value(part, place);
  }
  form.extent = is_pointer ? Extent::One : (type.after->count > 0 ? Extent::Counted : Extent::Sized);
  form.count = family == Family::Optional ? 1 : (type.after->count > 0 ? type.after->count : low_mask(31));
  form.is_writable = family == Family::View && type.after->family == Family::View && !type.after->points_to_const;
  return add(std::move(form));
}

// A class with begin() and end() is read as a standard container is.
std::optional<FormId> FormBuilder::iteration(const Both<Type>& object) {
  const auto parts = for_both([&](Side side) { return parts_of(object[side]); });
  if (parts.before.empty() || parts.after.empty()) return std::nullopt;
  try {
    return add({.kind = Form::Kind::Standard,
                .name = object.after->name,
                .element = value(part_at(parts, 0), {.is_input = false}),
                .count = low_mask(31),
                .extent = Extent::Sized,
                .family = Family::Nodes,
                .spellings = spellings_of({{object.before}, {object.after}})});
  } catch (const Blocked&) {
    return std::nullopt;
  }
}

FormId FormBuilder::stream(const std::string& type) {
  const bool is_only_written = type.starts_with("std::basic_o");
  const FormId contents = bytes(is_only_written ? 0 : low_mask(31), /*is_writable=*/true);
  forms_[forms_[contents].element].is_character = true;
  return add({.kind = Form::Kind::Stream,
              .name = type,
              .size = {sizeof(void*), sizeof(void*)},
              .element = contents,
              .is_input = true});
}

FormId FormBuilder::callback_pointer(const Slot& slot, const Place& place) {
  const Both<Type> function = elements_of(slot.type);
  if (function.before->family != Family::Function || function.before->parts.size() != function.after->parts.size())
    refuse_change(slot.type, place.what);
  const bool is_optional = slot.use.before.has(Use::NullTested) && slot.use.after.has(Use::NullTested);
  try {
    if (function.after->is_variadic) refuse_type(place.what, slot.type.after);
    const auto signature = for_both([&](Side side) { return parts_of(function[side]); });
    Form form = callback(signature, place);
    form.name = slot.type.after->name;
    form.size = sizes_of(slot.type);
    form.spellings = spellings_of(signature);
    form.is_nullable = slot.either(Use::NullTested) && !slot.use.before.has(Use::DeclaredNonNull);
    return add(std::move(form));
  } catch (const Blocked&) {
    if (!is_optional) throw;
  }
  // Callers may do without it.
  return unexamined(sizes_of(slot.type));
}

FormId FormBuilder::stub(const Both<const Import*>& import) {
  const Function& function = import.after->function;
  const auto signature = for_both([&](Side side) {
    std::vector<Type> types{{import[side]->shapes, import[side]->function.result}};
    for (const Parameter& parameter : import[side]->function.parameters)
      types.push_back({import[side]->shapes, parameter.shape});
    return types;
  });
  // Of a variadic function, only the named arguments are recorded.
  if (function.role != Function::Role::Ordinary || signature.before.size() != signature.after.size())
    throw Blocked(Reason::UnsupportedFunction, "it is declared as " + function.signature);
  Form form = callback(signature, {.what = function.name});
  form.name = function.name;
  form.spellings = spellings_of(signature);
  form.never_returns = function.never_returns;
  return add(std::move(form));
}

// Its element is a list of answers. An answer holds the result, and then what is put behind each output parameter.
Form FormBuilder::callback(const Both<std::vector<Type>>& signature, const Place& place) {
  Form form{.kind = Form::Kind::Callback, .count = kMostAnswers, .extent = Extent::Sized, .is_input = true};
  Form answer{.kind = Form::Kind::Record, .members = {{.name = "result"}}};
  for (std::size_t position = 1; position < signature.after.size(); ++position)
    add_callback_parameter(signature, position, place, form, answer);

  const Both<Type> result = part_at(signature, 0);
  const bool fills_buffer =
      std::ranges::any_of(answer.members, [](const Form::Member& member) { return member.role == Role::Length; });
  const std::string what = "what " + place.what + " returns";
  if (fills_buffer && (result.after->kind == Kind::Integer || is_byte_pointer(result.after))) {
    // It is the number of bytes, or else the buffer.
    answer.members[0].role = result.after->kind == Kind::Integer ? Role::Length : Role::End;
    // An integer may be a status rather than a count, so there is the choice of returning 0 with the data.
    answer.members[0].form = add({.kind = result.after->kind == Kind::Integer ? Form::Kind::Bool : Form::Kind::Hidden,
                                  .size = sizes_of(result)});
  } else {
    const bool is_text =
        result.after->kind == Kind::Pointer && result.after->points_to_const && result.after.element()->is_character;
    if ((holds(result.after, Kind::Pointer) && !is_text) || is_object(result.after)) refuse_type(what, result.after);
    answer.members[0].form = value(result, {.what = what});
  }
  form.element = add(std::move(answer));
  return form;
}

void FormBuilder::add_callback_parameter(const Both<std::vector<Type>>& signature, std::size_t position,
                                         const Place& place, Form& callback, Form& answer) {
  Both<Type> type = part_at(signature, position);
  const Place seen{.what = fmt::format("argument {} of {}", position, place.what), .is_input = false};
  const auto index = static_cast<std::uint32_t>(position - 1);
  const bool is_pointer = type.before->kind == Kind::Pointer && type.after->kind == Kind::Pointer;
  const bool is_reference = is_pointer && type.after->is_reference;
  const bool is_writable =
      is_pointer && !type.after->points_to_const && !type.after->is_rvalue && !object_in(type.after);
  const bool has_length = is_pointer && position + 1 < signature.after.size() &&
                          signature.after[position + 1]->kind == Kind::Integer &&
                          signature.after[position + 1]->size >= sizeof(int);
  // A void pointer that comes first is a context, whatever follows it.
  const bool is_bytes = is_byte_pointer(type.after) && !object_in(type.after) &&
                        (position > 1 || type.after->points_to_const || type.after.element()->kind != Kind::Void);

  Form::Member member{.name = fmt::format("argument{}", position)};
  if (is_bytes && has_length) {
    member.role = is_writable ? Role::Free : Role::Length;
    member.partner = index + 1;
    member.form = is_writable ? hidden() : bytes(low_mask(31), false);
    if (!is_writable) forms_[forms_[member.form].element].is_character = type.after.element()->is_character;
    if (is_writable)
      answer.members.push_back(
          {.name = "data", .form = bytes(low_mask(31), false), .role = Role::Length, .partner = index});
  } else if (is_writable && is_bytes && type.after.element()->kind != Kind::Void) {
    throw Blocked(Reason::UnsupportedType, fmt::format("{} is a buffer of no stated size", seen.what));
  } else if (is_writable && (is_number(type.after.element()) || (type.after.element()->kind == Kind::Record &&
                                                                 !holds(type.after.element(), Kind::Pointer)))) {
    if (has_length && !is_reference)
      throw Blocked(Reason::UnsupportedType, fmt::format("{} may be a buffer to fill", seen.what));
    member.form = hidden();
    answer.members.push_back({.name = member.name,
                              .form = value(elements_of(type), {.what = seen.what}),
                              .role = is_reference ? Role::Free : Role::MayAlias,
                              .partner = index});
  } else if (is_writable && type.after.element()->kind == Kind::Pointer) {
    refuse_type(seen.what, type.after);
  } else {
    // The callback gets the address of what a reference names, as it does of a value.
    if (is_reference) type = elements_of(type);
    const bool is_seen = !is_object(type.after) &&
                         (type.after->kind != Kind::Opaque || type.after->family > Family::Callable) &&
                         type.after->family != Family::Stream;
    member.form = is_seen ? value(type, seen) : hidden();
  }
  callback.members.push_back(std::move(member));
}

}  // namespace equiv::contract
