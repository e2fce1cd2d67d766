// The forms of containers and their kin, of streams, and of exceptions.
#include <algorithm>

#include "core/contract/forms.h"
#include "core/contract/retyping.h"

namespace equiv::contract {
namespace {

using Extent = Form::Extent;
using Kind = Shape::Kind;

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

// The public fields that hold data or text, those of its bases too.
std::vector<Shape::Field> fields_for_handlers(const Type& exception) {
  std::vector<Shape::Field> found;
  const auto add_from = [&](const Type& owner, std::uint64_t offset) {
    for (Shape::Field field : owner->fields) {
      const Type type = owner.part(field.shape);
      const bool is_text =
          type->family == Family::Text || (type->kind == Kind::Pointer && type.element()->is_character);
      // An array of char is mostly room for the text.
      const bool is_data = !holds(type, Kind::Pointer) && !holds(type, Kind::Opaque) && !holds(type, Kind::Array);
      field.bit_offset += offset * 8;
      if ((is_text || is_data) && !field.name.ends_with('_') && !field.name.starts_with('_'))
        found.push_back(std::move(field));
    }
  };
  for (const Shape::Base& base : exception->bases) add_from(exception.part(base.shape), base.offset);
  add_from(exception, 0);
  return found;
}

}  // namespace

FormId FormBuilder::standard(const Both<Type>& type, const Place& place) {
  const std::optional<Family> family = common_family(type);
  const auto parts = parts_of(type);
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
  form.element = part_of_container(part_at(parts, 0), *family, place);
  if (forms_[form.element].passing == Form::Passing::Copied && form.name.starts_with("std::forward_list<"))
    refuse_type(place.what, type.after);
  form.extent = is_pointer ? Extent::One : (type.after->count > 0 ? Extent::Counted : Extent::Sized);
  form.count = family == Family::Optional ? 1 : (type.after->count > 0 ? type.after->count : low_mask(31));
  form.is_writable = family == Family::View && type.after->family == Family::View && !type.after->points_to_const;
  return add(std::move(form));
}

// The runner hands an object to the driver by its address.
FormId FormBuilder::part_of_container(const Both<Type>& part, Family family, const Place& place) {
  const bool is_pointer = family == Family::Owner || family == Family::Sharer;
  const auto can_copy = [](const Type& type) { return type->is_object && type->is_copyable; };
  const bool is_copied =
      !is_pointer && place.is_input && family != Family::View && can_copy(part.before) && can_copy(part.after);
  if (!is_copied && !(is_pointer && is_object(part.before) && is_object(part.after))) return value(part, place);
  if (const auto id = place.is_input ? implementation(part) : std::nullopt) return *id;
  const auto owned = place.is_input ? Form::Passing::Spent : Form::Passing::Given;
  const auto pointed_to = family == Family::Sharer ? Form::Passing::Shared : owned;
  const FormId id = object(part, is_copied ? Form::Passing::Copied : pointed_to, place);
  forms_[id].is_by_value = {};
  forms_[id].size = {sizeof(void*), sizeof(void*)};
  return id;
}

// A class with begin() and end() is read as a standard container is.
std::optional<FormId> FormBuilder::iteration(const Both<Type>& object) {
  const auto parts = parts_of(object);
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

std::optional<FormId> FormBuilder::thrown(const Both<Type>& type) try {
  const Place place{.is_input = false};
  if (is_number(type.after)) return value(type, place);
  Form form{.kind = Form::Kind::Record, .name = type.after->name};
  const auto fields = for_both([&](Side side) { return fields_for_handlers(type[side]); });
  for (const Shape::Field& now : fields.after) {
    const auto was = std::ranges::find(fields.before, now.name, &Shape::Field::name);
    if (was == fields.before.end() || was->bit_width != now.bit_width) continue;
    form.members.push_back({.name = now.name,
                            .form = value({type.before.part(was->shape), type.after.part(now.shape)}, place),
                            .bit_offset = {was->bit_offset, now.bit_offset},
                            .bit_width = now.bit_width});
  }
  return form.members.empty() ? std::nullopt : std::optional(add(std::move(form)));
} catch (const Blocked&) {
  return std::nullopt;
}

}  // namespace equiv::contract
