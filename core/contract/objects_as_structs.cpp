#include "core/contract/objects_as_structs.h"

#include <algorithm>
#include <map>
#include <set>

namespace equiv::contract {
namespace {

std::optional<ShapeId> numbers_of(const Shape& shape) { return or_default(shape.get_if<layout::Object>()).numbers; }
bool can_be_opened(const Shape& shape) { return numbers_of(shape).has_value(); }

bool has_one_object(const Subject& subject) {
  const auto refers_to_one = [&](const Parameter& parameter) {
    const Type type = subject.type(parameter.shape);
    return type->is<layout::Pointer>() && type.element()->is<layout::Object>();
  };
  const auto count = std::ranges::count_if(subject.function.parameters, refers_to_one);
  return count == 1 || (count == 0 && subject.function.role == Function::Role::Constructor);
}

// A field that only one version has may hold anything, which no pairing of states would say.
std::map<std::string, std::set<std::string>> fields_by_class(const ShapeTable& table) {
  std::map<std::string, std::set<std::string>> names;
  for (const Shape& shape : table) {
    if (!can_be_opened(shape)) continue;
    for (const layout::Field& field : table[*numbers_of(shape)].fields()) names[shape.name].insert(field.name);
  }
  return names;
}

}  // namespace

std::optional<Both<Subject>> with_open_state(Both<Subject> subjects) {
  if (fields_by_class(*subjects.before.shapes) != fields_by_class(*subjects.after.shapes)) return std::nullopt;
  for (const Side side : kSides) {
    Subject& subject = subjects[side];
    if (!has_one_object(subject) || std::ranges::none_of(*subject.shapes, can_be_opened)) return std::nullopt;
    auto table = std::make_shared<ShapeTable>(*subject.shapes);
    for (Shape& shape : *table) {
      if (!can_be_opened(shape)) continue;
      subject.library_built.erase(shape.name);
      shape.kind = layout::Record{.fields = (*subject.shapes)[*numbers_of(shape)].fields(), .home = shape.home()};
    }
    subject.shapes = std::move(table);
  }
  return subjects;
}

}  // namespace equiv::contract
