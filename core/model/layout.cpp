#include "core/model/layout.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/model/text.h"

namespace equiv {
namespace {

// Whether `agree` holds for each two items that share a name.
template <class Item, class Agree>
bool namesakes_agree(const std::vector<Item>& before, const std::vector<Item>& after, Agree agree) {
  return std::ranges::all_of(before, [&](const Item& item) {
    const auto namesake = std::ranges::find(after, item.name, &Item::name);
    return namesake == after.end() || agree(item, *namesake);
  });
}

// Whether an array of reserved bytes has only given some of them up to new fields.
bool has_shrunk(const Both<Type>& record, const Both<const layout::Field*>& field) {
  const auto type = for_both([&](Side side) { return record[side].part(field[side]->shape); });
  const auto end = for_both([&](Side side) { return field[side]->bit_offset + 8 * type[side]->size; });
  return type.before->is<layout::Array>() && is_named_as_reserved(field.before->name, /*is_array=*/true) &&
         type.after->size < type.before->size && field.before->bit_offset <= field.after->bit_offset &&
         end.after <= end.before;
}

class Comparison {
 public:
  bool agree(const Type& a, const Type& b) {
    // A pair that is met again either is still being compared further up, or has agreed already.
    if (!met_.emplace(a.id, b.id).second) return true;
    if (!a->is_same_kind(*b) || a->unit() != b->unit()) return false;
    if (a->is_opaque())
      return a->is<layout::Object>() ? b->is<layout::Object>() : !b->is<layout::Object>() && a->name == b->name;
    if (const auto* enumeration = a->get_if<layout::Enum>()) {
      return a->size == b->size && namesakes_agree(enumeration->enumerators, b->as<layout::Enum>().enumerators,
                                                   [](const auto& x, const auto& y) { return x.value == y.value; });
    }
    if (a->is<layout::Record>()) {
      return namesakes_agree(a->fields(), b->fields(), [&](const layout::Field& x, const layout::Field& y) {
        if (has_shrunk({a, b}, {&x, &y})) return true;
        return x.bit_offset == y.bit_offset && x.bit_width == y.bit_width && agree(a.part(x.shape), b.part(y.shape));
      });
    }
    if (a->is<layout::Array>() && a->as<layout::Array>().count != b->as<layout::Array>().count) return false;
    if (a->is<layout::Array, layout::Pointer>()) return agree(a.element(), b.element());
    return a->size == b->size && a->is_signed() == b->is_signed();
  }

 private:
  std::set<std::pair<ShapeId, ShapeId>> met_;
};

}  // namespace

bool layouts_agree(const Type& before, const Type& after) {
  return (before.table == after.table && before.id == after.id) || Comparison().agree(before, after);
}

// A style has a `padding` and a reply has a `res`, so those words count only in such as pad[3], _pad and res2.
bool is_named_as_reserved(std::string_view field, bool is_array) {
  const bool is_filler = is_array || field.starts_with('_') || (!field.empty() && std::isdigit(field.back()) != 0);
  return has_word(field, "reserved rsvd unused spare") || (is_filler && has_word(field, "res pad padding"));
}

bool only_counts(const layout::Enumerator& enumerator, std::span<const layout::Enumerator> all) {
  if (all.size() < 2 || enumerator.name != all.back().name || enumerator.value != all[all.size() - 2].value + 1)
    return false;
  return has_word(enumerator.name, "count cnt num number n nr max size total last end sentinel");
}

bool is_byte_pointer(const Type& type) {
  if (!type->is<layout::Pointer>() || type->is_reference()) return false;
  const Type element = type.element();
  return element->is<layout::Void>() || (element->is<layout::Integer>() && element->size == 1);
}

bool leads_to_other_numbers(const Both<Type>& type) {
  if (!type.before->is<layout::Pointer>() || !type.after->is<layout::Pointer>()) return false;
  const Both<Type> element{type.before.element(), type.after.element()};
  const auto is_number = [](const Type& part) { return part->is<layout::Bool, layout::Integer, layout::Float>(); };
  return is_number(element.before) && is_number(element.after) ? !layouts_agree(element.before, element.after)
                                                               : leads_to_other_numbers(element);
}

bool layouts_agree(const Both<const Function*>& functions, const Both<std::shared_ptr<const ShapeTable>>& shapes) {
  const auto agree = [&](ShapeId a, ShapeId b) {
    const Both<Type> type{{shapes.before, a}, {shapes.after, b}};
    return (is_byte_pointer(type.before) && is_byte_pointer(type.after)) || layouts_agree(type.before, type.after);
  };
  const Both<ShapeId> result{functions.before->result, functions.after->result};
  return agree(result.before, result.after) &&
         !leads_to_other_numbers({{shapes.before, result.before}, {shapes.after, result.after}}) &&
         std::ranges::equal(
             functions.before->parameters, functions.after->parameters, [&](const Parameter& a, const Parameter& b) {
               return (a.default_value.empty() || a.default_value == b.default_value) && agree(a.shape, b.shape);
             });
}

std::set<std::string> moved_members(const Both<std::vector<const Unit*>>& units) {
  // Two files may each have a type of the same name, so a member can have several values.
  std::map<std::string_view, Both<std::set<std::uint64_t>>> values;
  for (const Side side : kSides) {
    for (const Unit* unit : units[side]) {
      for (const auto& [name, value] : unit->member_values) values[name][side].insert(value);
    }
  }
  std::set<std::string> moved;
  for (const auto& [name, value] : values) {
    if (!value.before.empty() && !value.after.empty() && !value.same()) moved.emplace(name);
  }
  return moved;
}

bool names_moved_member(const Both<Subject>& subjects) {
  Both<std::vector<const Unit*>> units;
  for (const Side side : kSides) {
    for (const auto& unit : subjects[side].units) units[side].push_back(unit.get());
  }
  return std::ranges::any_of(moved_members(units), [&](const std::string& member) {
    return subjects.before.members_named.contains(member) || subjects.after.members_named.contains(member);
  });
}

bool layouts_agree(const Both<Subject>& subjects) {
  const auto& [before, after] = subjects;
  if (names_moved_member(subjects)) return false;
  return layouts_agree({&before.function, &after.function}, {before.shapes, after.shapes}) &&
         namesakes_agree(before.public_globals, after.public_globals,
                         [](const PublicGlobal& a, const PublicGlobal& b) { return layouts_agree(a.type, b.type); });
}

}  // namespace equiv
