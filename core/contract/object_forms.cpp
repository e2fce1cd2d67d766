// The forms of objects and handles, and what the types and the name of a function say that it does with each.
#include <algorithm>
#include <utility>

#include "core/contract/api_verbs.h"
#include "core/contract/forms.h"
#include "core/model/layout.h"

namespace equiv::contract {
namespace {

const std::string& class_name(const Type& object) { return object->alias().empty() ? object->name : object->alias(); }

// A struct that keeps its state behind an opaque pointer shows its other fields for callers to use.
bool has_state_elsewhere(const Type& type) {
  return std::ranges::any_of(type->fields(), [&](const layout::Field& field) {
    const Type held = type.part(field.shape);
    return held->is<layout::Pointer>() && held.element()->is<layout::Object>();
  });
}

}  // namespace

bool FormBuilder::is_library_built(const std::string& name) const {
  return subjects_.before.library_built.contains(name) || subjects_.after.library_built.contains(name);
}

bool FormBuilder::is_object(const Type& type) const {
  return type->is<layout::Object>() || (type->is<layout::Record>() && is_library_built(type->name)) ||
         promotions_.records.contains(type->name);
}

bool FormBuilder::is_handle(const Type& type) const {
  return !type->alias().empty() && (is_library_built(type->alias()) || promotions_.records.contains(type->alias()));
}

std::optional<Type> FormBuilder::object_in(const Type& type) const {
  if (is_handle(type) || is_object(type)) return type;
  if (type->is<layout::Pointer>() && !type->is_iterator() && is_object(type.element())) return type.element();
  return std::nullopt;
}

bool FormBuilder::works_on_objects() const {
  const Subject& subject = subjects_.after;
  return object_in(subject.type(subject.function.result)) ||
         std::ranges::any_of(subject.function.parameters, [&](const Parameter& parameter) {
           return object_in(subject.type(parameter.shape)).has_value();
         });
}

ClassId FormBuilder::class_of(const Both<Type>& object) {
  std::vector<Class>& classes = contract_.classes;
  const std::string& name = class_name(object.after);
  const auto id = static_cast<ClassId>(std::ranges::find(classes, name, &Class::name) - classes.begin());
  if (id == classes.size())
    classes.push_back({.name = name, .spelling = is_handle(object.after) ? name : object.after->spelling + " *"});
  // The first file to mention it may only have declared it.
  if (classes[id].size.after != 0 || object.before->size == 0) return id;
  classes[id].size = sizes_of(object);
  for (const layout::Base& now : or_default(object.after->get_if<layout::Object>()).bases) {
    for (const layout::Base& was : or_default(object.before->get_if<layout::Object>()).bases) {
      const Both<Type> base{object.before.part(was.shape), object.after.part(now.shape)};
      if (base.before->name != base.after->name) continue;
      const ClassId base_id = class_of(base);
      classes[id].bases.push_back({base_id, {was.offset, now.offset}});
    }
  }
  return id;
}

FormId FormBuilder::object(const Both<Type>& type, ObjectPassing passing, const Place& place) {
  const auto object = for_both([&](Side side) { return object_in(type[side]).value(); });
  const auto is_value = for_both([&](Side side) { return !type[side]->is<layout::Pointer>(); });
  if (class_name(object.before) != class_name(object.after) ||
      (!place.is_input && !is_value.same() && passing != ObjectPassing::Given))
    refuse_change(type, place.what);
  const domain::Object kind{.class_id = class_of(object),
                            .passing = passing,
                            .is_writable = !type.after->points_to_const() && !(place.is_input && is_value.after),
                            // A class is passed by its address, and the driver copies it as its constructor says.
                            .is_by_value = for_both([&](Side side) {
                              return is_value[side] && !(place.is_input && type[side]->is<layout::Object>());
                            })};
  return add({.kind = kind, .name = class_name(type.after), .size = sizes_of(type), .is_input = place.is_input});
}

std::optional<FormId> FormBuilder::object_parameter(const std::vector<ParameterOrField>& slots, std::size_t position) {
  const ParameterOrField& slot = slots[position];
  const Place place{.what = slot.name};
  const bool is_indexed = slot.either(Use::Indexed) && slot.either(Use::Roams);
  if (slot.is_object) {
    if (is_indexed && slot.is_pointer() && !is_handle(slot.type.after) && !slot.type.after->is_reference() &&
        !slot.use.after.bounded_by.empty() && !slot.either(Use::Recast))
      refuse_object(slot.name, "it is an array of objects", {RemedyTarget::Kind::Parameters, {slot.name}});
    const auto implemented = slot.is_pointer() ? implementation(elements_of(slot.type)) : std::nullopt;
    const FormId id = implemented ? *implemented : object(slot.type, passing_of(slots, position), place);
    forms_[id].set_nullable(slot.is_pointer() && !slot.type.after->is_reference() && slot.either(Use::NullTested) &&
                            !slot.use.before.has(Use::DeclaredNonNull) && !forms_[id].is_passed(ObjectPassing::Blank));
    return id;
  }
  if (!slot.is_pointer() || slot.type.after->points_to_const() || is_indexed) return std::nullopt;
  const Both<Type> inner = elements_of(slot.type);
  if (!inner.after->is<layout::Pointer>() || !object_in(inner.before) || !object_in(inner.after)) return std::nullopt;
  // It is read as well as set if the function lets go of an object, and then it is an ordinary pointer to one.
  const Function& function = subjects_.after.function;
  if (!says(function, ApiVerb::Makes) && !says(function, ApiVerb::SetsUp) && !says(function, ApiVerb::Initialises) &&
      !says(function, ApiVerb::Looks))
    return std::nullopt;
  const FormId id = object(inner, ObjectPassing::Received, place);
  forms_[id].name = slot.type.after->name;
  return id;
}

// Whether the function takes over the reference that a struct holds, which it gets by value. Where references are
// counted, one that is given back in the result, or dropped, leaves nothing to see in the caller's copy.
bool FormBuilder::consumes(const Type& record) const {
  const Subject& subject = subjects_.before;
  if (!record->is<layout::Record>() || is_flat(record) || says(subject.function, ApiVerb::Copies)) return false;
  if (subject.function.parameters.size() == 1 && says(subject.function, ApiVerb::Destroys)) return true;
  return promotions_.counted.contains(record->name) && (subject.system_symbols.contains("free") || allocates(subject) ||
                                                        subject.type(subject.function.result)->name == record->name);
}

ObjectPassing FormBuilder::passing_of(const std::vector<ParameterOrField>& slots, std::size_t position) const {
  const Function& function = subjects_.after.function;
  const ParameterOrField& slot = slots[position];
  const Type& type = slot.type.after;
  if (function.role == Function::Role::Destructor || type->is_rvalue() || slot.type.before->is_rvalue())
    return ObjectPassing::Spent;
  if (!type->is<layout::Pointer>())
    return type->is_copyable && !consumes(type) ? ObjectPassing::Lent : ObjectPassing::Spent;

  const bool is_first = std::ranges::none_of(slots.begin(), slots.begin() + position, &ParameterOrField::is_object);
  const bool makes_object = object_in(subjects_.after.type(function.result)).has_value();
  if (type->points_to_const() || (function.has_receiver() && position == 0)) return ObjectPassing::Lent;
  if (is_first && promotions_.initialisers.contains(function.symbol)) return ObjectPassing::Blank;
  if (is_first && promotions_.finishers.contains(function.symbol)) return ObjectPassing::Spent;
  if (is_first && !makes_object && (slot.use.before.has(Use::Freed) || says(function, ApiVerb::Destroys)))
    return ObjectPassing::Spent;
  if (type->is_reference()) return ObjectPassing::Lent;
  const bool is_stored = slot.either(Use::Stored) && !slot.use.before.has(Use::Freed);
  if (is_stored && (!is_first || function.role == Function::Role::Constructor)) return ObjectPassing::Kept;
  if (!is_first && says(function, ApiVerb::Removes)) return ObjectPassing::Held;
  return !is_first && slot.either(Use::Stored) ? ObjectPassing::Kept : ObjectPassing::Lent;
}

std::vector<Operation> FormBuilder::field_operations(const Both<Type>& object) {
  const bool is_open_struct =
      object.after->is<layout::Record>() && !is_library_built(object.after->name) && has_state_elsewhere(object.after);
  if (!is_open_struct && !object.after->is<layout::Object>() && !promotions_.readable.contains(object.after->name))
    return {};
  const bool is_aggregate = or_default(object.after->get_if<layout::Object>()).is_aggregate;
  std::vector<Operation> operations;
  const auto frame = [&](bool is_writable, std::optional<FormId> fields) {
    const FormId self = add({.kind = domain::Object{.class_id = class_of(object), .is_writable = is_writable},
                             .name = object.after->name + " &",
                             .size = kPointerSize,
                             .is_input = true});
    domain::Record arguments{.members = {{.name = "this", .form = self}}};
    if (fields) arguments.members.push_back({.name = "fields", .form = *fields});
    return add({.kind = std::move(arguments), .size = {16, 16}});
  };
  const auto add_setter = [&](std::vector<domain::Member> members) {
    const FormId fields = add({.kind = domain::Record{std::move(members)}});
    operations.push_back({.kind = Operation::Kind::Set, .arguments = frame(true, fields), .result = hidden()});
  };

  domain::Record readable;
  std::optional<domain::Member> buffer;
  for (const layout::Field& now : object.after->fields()) {
    const std::optional<domain::Member> earlier = std::exchange(buffer, std::nullopt);
    const auto was = std::ranges::find(object.before->fields(), now.name, &layout::Field::name);
    if (was == object.before->fields().end() || was->bit_width != now.bit_width || now.name.ends_with('_') ||
        now.name.starts_with('_'))
      continue;
    const ParameterOrField slot{.name = now.name,
                                .type = {object.before.part(was->shape), object.after.part(now.shape)}};
    domain::Member member{
        .name = now.name, .bit_offset = {was->bit_offset, now.bit_offset}, .bit_width = now.bit_width};
    if (is_open_struct && is_byte_pointer(slot.type.after)) buffer = member;
    if (holds<layout::Pointer>(slot.type.after) || is_object(slot.type.after)) continue;
    try {
      member.form = value(slot.type, {.what = now.name, .is_input = is_aggregate});
    } catch (const ObstacleError&) {
      continue;
    }
    readable.members.push_back(member);
    if (is_aggregate) add_setter({member});
    if (!earlier || !measures_memory(slot)) continue;
    member.role = Role::Length;
    domain::Member data = *earlier;
    data.form = bytes(low_mask(16), /*is_writable=*/true);
    add_setter({data, member});
  }
  const auto add_getter = [&](FormId result) {
    operations.push_back(
        {.kind = Operation::Kind::Get, .arguments = frame(false, std::nullopt), .result = result, .is_observer = true});
  };
  if (!readable.members.empty()) add_getter(add({.kind = std::move(readable), .name = object.after->name}));
  if (const auto elements = iteration(object)) add_getter(*elements);
  return operations;
}

}  // namespace equiv::contract
