// Compares the fields of two versions of a record. Callers depend on a field's type and default; on the order of the
// fields, which positional initialisers and destruction follow; and, where all are public, on the bytes.
#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

#include "core/model/layout.h"
#include "core/model/text.h"
#include "probe/api/listing_conditions.h"
#include "probe/api/versions.h"

namespace equiv::probe::api {
namespace {

bool overlap(const Field& one, const Field& other) {
  return one.first_bit < other.end_bit && other.first_bit < one.end_bit;
}

// Over all the dimensions of an array type; 0 for another type, or where a template's argument decides.
std::uint64_t elements_in(llvm::StringRef type) {
  std::uint64_t elements = type.ends_with("]") ? 1 : 0;
  while (type.consume_back("]")) {
    const auto [rest, digits] = type.rsplit('[');
    std::uint64_t length = 0;
    if (digits.getAsInteger(10, length)) return 0;
    elements *= length;
    type = rest;
  }
  return elements;
}

// Whether a base or a field of this type is one of those aggregates, or an array of them.
bool holds_one_of(const std::set<std::string>& aggregates, std::string_view type) {
  return type.find_first_of("*&(<") == std::string_view::npos &&
         llvm::any_of(aggregates, [&](const std::string& aggregate) { return mentions(type, aggregate); });
}

// Its lists are those of its aliases and of what holds it too.
ListingCondition proviso_for_lists(const Declaration& record, const Api& api) {
  std::set<std::string> types{unqualified(record.name)};
  for (const Declaration& one : api) {
    if (one.kind == Kind::Macro && one.file == record.file && is_positional_list(one)) return {};
    if ((is_type(one) || one.kind == Kind::Alias) &&
        (holds_one_of(types, one.meaning) ||
         llvm::any_of(one.fields, [&](const Field& field) { return holds_one_of(types, field.type); })))
      types.insert(unqualified(one.name));
  }
  return {ListingCondition::Kind::IsListInitialised, std::move(types)};
}

class LayoutComparer {
 public:
  LayoutComparer(const Both<const Declaration*>& records, const Api& old_api, std::set<std::string>& lengthened_types)
      : records_(records),
        old_api_(old_api),
        lengthened_types_(lengthened_types),
        has_bytes_(records.before->layout && records.after->layout) {
    for (const Field& field : records.after->fields) {
      if (partner_of(field, Side::Old) == nullptr) added_.push_back(&field);
    }
  }

  std::vector<Difference> differences() && {
    compare_order();
    if (!differences_.empty()) return std::move(differences_);
    for (const Field& field : records_.before->fields) {
      if (!is_given_up(field)) field.is_private ? compare_private(field) : compare_public(field);
    }
    for (const Field* field : added_) weigh_addition(*field);
    if (differences_.empty() && has_bytes_) compare_sizes();
    if (differences_.empty() && has_bytes_ && records_.before->has(kAggregate) && !records_.before->is_union)
      compare_positions();
    if (differences_.empty() && records_.before->has(kAggregate)) compare_parts();
    return std::move(differences_);
  }

 private:
  const Field* partner_of(const Field& field, Side side) const {
    const auto found = std::ranges::find(records_[side]->fields, field.name, &Field::name);
    return found != records_[side]->fields.end() ? &*found : nullptr;
  }

  // Whether it was reserved, and a new field has taken some of its bytes rather than pushed it along.
  bool is_given_up(const Field& old_field) const {
    const Field* rest = partner_of(old_field, Side::New);
    return is_named_as_reserved(old_field.name, old_field.type.ends_with(']')) &&
           (rest == nullptr || rest->end_bit <= old_field.end_bit) &&
           llvm::any_of(added_, [&](const Field* field) { return overlap(*field, old_field); });
  }

  // Whether a new field only names bytes that were there. One that comes first in a union also takes their initialiser.
  bool is_another_name(const Field& added) const {
    const auto shares_bytes = [&](const Field& old_field) {
      const Field* kept = partner_of(old_field, Side::New);
      if (!overlap(added, old_field) || added.name.starts_with(old_field.name + '.')) return false;
      return kept == nullptr || kept < &added || !overlap(added, *kept) || kept->type == added.type;
    };
    return llvm::any_of(records_.before->fields, shares_bytes);
  }

  void compare_order() {
    const bool is_positional = records_.before->has(kAggregate);
    Both<std::vector<std::string>> orders;
    for (const Side side : kSides) {
      for (const Field& field : records_[side]->fields) {
        const Field* was = partner_of(field, Side::Old);
        const bool counts = was == nullptr ? is_positional && !field.is_private && !is_another_name(field)
                                           : partner_of(field, Side::New) != nullptr && !is_given_up(*was) &&
                                                 (!was->is_private || was->has_lifetime_effects);
        if (counts) orders[side].push_back(field.name);
      }
      // Only a union's first member can be initialised by position.
      if (records_.before->is_union && !orders[side].empty()) orders[side].resize(1);
    }
    if (std::ranges::mismatch(orders.before, orders.after).in1 == orders.before.end()) return;
    add_for_record(for_both([&](Side side) { return fmt::format("fields {}", fmt::join(orders[side], ", ")); }));
  }

  // Where reserved bytes are split, or merged, a field after them keeps its bytes but not its place in a list. Few
  // callers write a list that goes on past a reserved array, so that counts only if the project does.
  void compare_positions() {
    bool is_past_array = false;
    for (const Field& was : records_.before->fields) {
      if (is_given_up(was)) {
        is_past_array |= was.type.ends_with(']');
        continue;
      }
      const auto position = for_both([&](Side side) { return position_of(*partner_of(was, side), side); });
      if (position.same()) continue;
      add(was, partner_of(was, Side::New),
          for_both([&](Side side) { return fmt::format("item {} of a list in braces", position[side]); }));
      if (is_past_array) differences_.back().proviso = proviso_for_lists(*records_.before, old_api_);
      return;
    }
  }

  // A list may leave out the braces of a part. So a field that the part gains takes the item that followed the part.
  void compare_parts() {
    const Declaration& was = *records_.before;
    bool is_longer = holds_one_of(lengthened_types_, was.meaning);
    for (const Field& field : was.fields) {
      const bool holds_one = holds_one_of(lengthened_types_, field.type);
      if ((is_longer && !was.is_union) || (holds_one && field.type.ends_with(']')))
        return add_for_record(
            {"a list without inner braces sets " + field.name, "a field that a part has gained comes first"});
      is_longer |= holds_one;
    }
    if (is_longer || (records_.after->fields.size() > was.fields.size() && !was.is_union))
      lengthened_types_.insert(unqualified(was.name));
  }

  // From 1. Fields that share their bytes, as a union's do, are one item.
  std::size_t position_of(const Field& field, Side side) const {
    std::size_t position = 0;
    std::uint64_t end = 0;
    for (const Field& one : records_[side]->fields) {
      position += one.first_bit >= end ? 1 : 0;
      end = std::max(end, one.end_bit);
      if (&one == &field) break;
    }
    return position;
  }

  void compare_public(const Field& was) {
    const Field* is = partner_of(was, Side::New);
    if (is == nullptr || is->is_private) return add(was, is, {text_of(was), is == nullptr ? "removed" : "private"});
    // To gain a default matters only to callers who had the compiler zero the field.
    Field now = *is;
    if (was.initialiser.empty() && (now.starts_as_zero || !records_.before->has(kImplicitConstructor)))
      now.initialiser.clear();
    const Both<std::string> texts{text_of(was), text_of(now)};
    if (!texts.same()) add(was, is, texts);
  }

  // What matters is the room that it offers, and what a constructor or a destructor that callers compile does with it.
  void compare_private(const Field& was) {
    const Field* is = partner_of(was, Side::New);
    // If it was renamed, any new field of its type may be it, and the likeliest has its default.
    for (const Field* added : is == nullptr ? added_ : std::vector<const Field*>()) {
      if (added->type == was.type && (is == nullptr || added->initialiser == was.initialiser)) is = added;
    }
    const bool is_kept = is != nullptr && is->name == was.name && is->type == was.type;
    if (was.has_lifetime_effects && !is_kept && count_like(was, Side::New) < count_like(was, Side::Old))
      return add(was, is, {"constructs and destroys a " + was.type, "does not"});
    if (is != nullptr && elements_in(is->type) != 0 && elements_in(is->type) < elements_in(was.type))
      return add(was, is, {was.type, is->type});
    if (is != nullptr && is->has_lifetime_effects && !was.has_lifetime_effects && !is_kept)
      return add(was, is, {was.type, "constructs and destroys a " + is->type});
    if (is == nullptr || !records_.after->has(kImplicitConstructor) || was.initialiser == is->initialiser) return;
    // With no default, `S s{}` zeroed it, unless a written constructor had the say.
    if (was.initialiser.empty() && (is->starts_as_zero || !records_.before->has(kImplicitConstructor))) return;
    const auto start_of = [](const Field& field) {
      return field.initialiser.empty() ? "has no default" : "starts as " + field.initialiser;
    };
    add(was, is, {start_of(was), start_of(*is)});
  }

  std::ptrdiff_t count_like(const Field& field, Side side) const {
    return std::ranges::count(records_[side]->fields, field.type, &Field::type);
  }

  void weigh_addition(const Field& field) {
    if (field.hides_inherited) {
      add(field, &field, {"a member of its base", "hidden by a field"});
    } else if (field.has_lifetime_effects && count_like(field, Side::New) > count_like(field, Side::Old)) {
      add(field, &field, {"absent", "constructs and destroys a " + field.type});
    }
  }

  void compare_sizes() {
    const Both<Layout> layouts{*records_.before->layout, *records_.after->layout};
    const bool has_grown = !added_.empty() && !records_.before->is_union && layouts.after.size >= layouts.before.size &&
                           layouts.after.alignment >= layouts.before.alignment;
    if (layouts.same() || has_grown) return;
    add_for_record(for_both([&](Side side) {
      return fmt::format("{} bytes, aligned to {}", layouts[side].size, layouts[side].alignment);
    }));
  }

  std::string text_of(const Field& field) const {
    std::string text = field.type + (field.initialiser.empty() ? "" : " = " + field.initialiser);
    if (!has_bytes_) return text;
    return text + (field.first_bit % 8 == 0 ? fmt::format(", at byte {}", field.first_bit / 8)
                                            : fmt::format(", at bit {}", field.first_bit));
  }

  void add(const Field& was, const Field* is, Both<std::string> meanings) {
    const Declaration& record = *records_.after;
    differences_.push_back({record.name + "::" + was.name, "field", record.file, is != nullptr ? is->line : record.line,
                            std::move(meanings), record.entity + "::" + was.name});
  }

  void add_for_record(Both<std::string> meanings) {
    const Declaration& record = *records_.after;
    differences_.push_back({record.name, "layout", record.file, record.line, std::move(meanings), record.entity});
  }

  Both<const Declaration*> records_;
  const Api& old_api_;
  std::set<std::string>& lengthened_types_;
  bool has_bytes_;
  std::vector<const Field*> added_;
  std::vector<Difference> differences_;
};

}  // namespace

std::vector<Difference> compare_layouts(const Both<const Declaration*>& records, const Api& old_api,
                                        std::set<std::string>& lengthened_types) {
  return LayoutComparer(records, old_api, lengthened_types).differences();
}

}  // namespace equiv::probe::api
