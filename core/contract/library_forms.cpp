// The forms of containers and their kin, of streams, and of exceptions.
#include <algorithm>

#include "core/contract/forms.h"
#include "core/contract/retyping.h"

namespace equiv::contract {
namespace {

// A string that has become a view still takes the same values.
std::optional<ContainerFamily> common_family(const Both<Type>& type) {
  const auto [before, after] = std::pair(type.before->family(), type.after->family());
  if (before == after) return after;
  if (is_contiguous(before) && is_contiguous(after) &&
      (before == ContainerFamily::View || after == ContainerFamily::View))
    return ContainerFamily::View;
  return std::nullopt;
}

// The public fields that hold data or text, those of its bases too.
std::vector<layout::Field> fields_for_handlers(const Type& exception) {
  std::vector<layout::Field> found;
  const auto add_from = [&](const Type& owner, std::uint64_t offset) {
    for (layout::Field field : owner->fields()) {
      const Type type = owner.part(field.shape);
      const bool is_text =
          type->family() == ContainerFamily::Text || (type->is<layout::Pointer>() && type.element()->is_character());
      // An array of char is mostly room for the text.
      const bool is_data = is_flat(type) && !holds<layout::Array>(type);
      field.bit_offset += offset * 8;
      if ((is_text || is_data) && !field.name.ends_with('_') && !field.name.starts_with('_'))
        found.push_back(std::move(field));
    }
  };
  for (const layout::Base& base : or_default(exception->get_if<layout::Object>()).bases)
    add_from(exception.part(base.shape), base.offset);
  add_from(exception, 0);
  return found;
}

}  // namespace

FormId FormBuilder::standard(const Both<Type>& type, const Place& place) {
  const auto parts = parts_of(type);
  if (type.before->kind.index() != type.after->kind.index() || parts.before.size() != parts.after.size())
    refuse_change(type, place.what);
  if (type.after->is<layout::Stream, layout::Function>()) refuse_type(place.what, type.after);
  if (type.after->is<layout::Container>()) return add(container(type, place), type, place.is_input);

  const domain::Spellings spellings = spellings_of({{type.before}, {type.after}});
  if (type.after->is<layout::Callable>()) {
    if (!place.is_input) return unexamined(sizes_of(type));
    Form closure = callback(parts, place);
    closure.name = type.after->name;
    closure.size = sizes_of(type);
    closure.as<domain::Callback>().is_closure = true;
    closure.as<domain::Callback>().spellings = spellings;
    return add(std::move(closure));
  }

  std::vector<domain::Member> members;
  for (std::size_t i = 0; i < parts.after.size(); ++i) {
    if (parts.before[i]->is_reference() || parts.after[i]->is_reference()) refuse_type(place.what, type.after);
    members.push_back({.name = parts.after[i]->name == "std::basic_string<char>" ? "std::string" : parts.after[i]->name,
                       .form = value(part_at(parts, i), place)});
  }
  if (type.after->is<layout::Tuple>()) return add(domain::Tuple{members, spellings}, type, place.is_input);
  return add(domain::Variant{members, spellings}, type, place.is_input);
}

domain::Container FormBuilder::container(const Both<Type>& type, const Place& place) {
  const std::optional<ContainerFamily> family = common_family(type);
  const auto& after = type.after->as<layout::Container>();
  if (!family || type.before->as<layout::Container>().count != after.count) refuse_change(type, place.what);
  const FormId element = part_of_container(elements_of(type), *family, place);
  if (forms_[element].is_passed(ObjectPassing::Copied) && type.after->name.starts_with("std::forward_list<"))
    refuse_type(place.what, type.after);
  return {.family = *family,
          .element = element,
          .extent = is_smart_pointer(family) ? PointerExtent::One
                                             : (after.count > 0 ? PointerExtent::Counted : PointerExtent::Sized),
          .count = family == ContainerFamily::Optional ? 1 : (after.count > 0 ? after.count : low_mask(31)),
          .is_writable = after.family == ContainerFamily::View && !after.points_to_const,
          .spellings = spellings_of({{type.before}, {type.after}})};
}

// The runner hands an object to the driver by its address.
FormId FormBuilder::part_of_container(const Both<Type>& part, ContainerFamily family, const Place& place) {
  const bool is_pointer = is_smart_pointer(family);
  const auto can_copy = [](const Type& type) { return type->is<layout::Object>() && type->is_copyable; };
  const bool is_copied =
      !is_pointer && place.is_input && family != ContainerFamily::View && can_copy(part.before) && can_copy(part.after);
  if (!is_copied && !(is_pointer && is_object(part.before) && is_object(part.after))) return value(part, place);
  if (const auto id = place.is_input ? implementation(part) : std::nullopt) return *id;
  const auto owned = place.is_input ? ObjectPassing::Spent : ObjectPassing::Given;
  const auto pointed_to = family == ContainerFamily::Sharer ? ObjectPassing::Shared : owned;
  const FormId id = object(part, is_copied ? ObjectPassing::Copied : pointed_to, place);
  forms_[id].as<domain::Object>().is_by_value = {};
  forms_[id].size = kPointerSize;
  return id;
}

// A class with begin() and end() is read as a standard container is.
std::optional<FormId> FormBuilder::iteration(const Both<Type>& object) {
  const auto parts = parts_of(object);
  if (parts.before.empty() || parts.after.empty()) return std::nullopt;
  try {
    return add({.kind = domain::Container{.family = ContainerFamily::Nodes,
                                          .element = value(part_at(parts, 0), {.is_input = false}),
                                          .count = low_mask(31),
                                          .spellings = spellings_of({{object.before}, {object.after}})},
                .name = object.after->name});
  } catch (const ObstacleError&) {
    return std::nullopt;
  }
}

FormId FormBuilder::stream(const std::string& type) {
  const bool is_only_written = type.starts_with("std::basic_o");
  const FormId contents = bytes(is_only_written ? 0 : low_mask(31), /*is_writable=*/true, /*is_text=*/true);
  return add({.kind = domain::Stream{contents}, .name = type, .size = kPointerSize, .is_input = true});
}

std::optional<FormId> FormBuilder::thrown(const Both<Type>& type) try {
  const Place place{.is_input = false};
  if (type.after->is_number()) return value(type, place);
  domain::Record record;
  const auto fields = for_both([&](Side side) { return fields_for_handlers(type[side]); });
  for (const layout::Field& now : fields.after) {
    const auto was = std::ranges::find(fields.before, now.name, &layout::Field::name);
    if (was == fields.before.end() || was->bit_width != now.bit_width) continue;
    record.members.push_back({.name = now.name,
                              .form = value({type.before.part(was->shape), type.after.part(now.shape)}, place),
                              .bit_offset = {was->bit_offset, now.bit_offset},
                              .bit_width = now.bit_width});
  }
  if (record.members.empty()) return std::nullopt;
  return add({.kind = std::move(record), .name = type.after->name});
} catch (const ObstacleError&) {
  return std::nullopt;
}

}  // namespace equiv::contract
