// The forms of a variadic function's further arguments, where a format or a count says plainly what they are.
#include <algorithm>

#include "core/contract/forms.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

bool uses(const Subject& subject, std::string_view part) {
  return std::ranges::any_of(subject.system_symbols,
                             [&](const std::string& symbol) { return symbol.find(part) != std::string::npos; });
}

bool is_format(const ParameterOrField& slot, const Subject& subject) {
  if (!slot.is_pointer() || !slot.type.after.element()->is_character() || uses(subject, "scanf")) return false;
  return has_word(slot.name, "fmt format msg message") &&
         (subject.function.variadic_types.empty() ? uses(subject, "printf") : subject.literals.integers.contains('%'));
}

}  // namespace

FormId FormBuilder::variadic(const ParameterOrField& slot) {
  const Subject& subject = subjects_.after;
  const auto types = for_both([&](Side side) { return subjects_[side].function.variadic_types; });
  domain::Variadic kind;
  const auto number = [&](std::uint64_t size, bool is_signed) {
    return add({.kind = domain::Integer{is_signed}, .size = {size, size}});
  };
  const auto string = [&] {
    const FormId character = add({.kind = domain::Integer{.is_character = true}, .name = "char", .size = {1, 1}});
    return add({.kind = domain::Pointer{.element = character, .extent = PointerExtent::String, .is_terminated = true},
                .name = "const char *",
                .size = kPointerSize});
  };

  if (is_format(slot, subject)) {
    kind.element = string();
    kind.members = {{"%s", string()}, {"%i", number(4, true)}, {"%u", number(4, false)}};
    // A function that reads the format for itself may know no more than those.
    if (!types.after.empty()) return add(std::move(kind), slot.type, /*is_input=*/true);
    kind.members.insert(kind.members.end(), {{"%d", number(4, true)},
                                             {"%x", number(4, false)},
                                             {"%ld", number(8, true)},
                                             {"%g", add({.kind = domain::Float(), .size = {8, 8}})}});
    return add(std::move(kind), slot.type, /*is_input=*/true);
  }
  if (!is_length(slot) || types.before.size() != 1 || types.after.size() != 1)
    throw ObstacleError(Reason::UnsupportedFunction,
                        "it takes a variable number of arguments, and no plain format or count says which");
  const auto each = for_both([&](Side side) { return subjects_[side].type(types[side].front()); });
  if (each.after->is<layout::Record>() || each.after->is_opaque() || object_in(each.after))
    refuse_type("its further arguments", each.after);
  kind.element = value(slot.type, {.what = slot.name});
  kind.members = {{"", value(each, {.what = "its further arguments"})}};
  return add(std::move(kind), slot.type, /*is_input=*/true);
}

}  // namespace equiv::contract
