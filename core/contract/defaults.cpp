#include "core/contract/defaults.h"

#include <algorithm>
#include <charconv>

namespace equiv::contract {
namespace {

std::optional<std::uint64_t> number_in(std::string_view text, int base) {
  const bool is_negative = text.starts_with('-');
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(text.data() + (is_negative ? 1 : 0), text.end(), magnitude, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return is_negative ? -magnitude : magnitude;
}

// The probe writes an integer in decimal, a float as its bits in hexadecimal, and anything else as source.
std::optional<std::uint64_t> default_bits(const Subject& subject, std::size_t position) {
  const Parameter& parameter = subject.function.parameters[position];
  const std::string& text = parameter.default_value;
  const Type type = subject.type(parameter.shape);
  if (type->is<layout::Bool>()) return text == "true" ? 1 : (text == "false" ? 0 : number_in(text, 10));
  if (type->is<layout::Float>())
    return text == "0" || text.size() == type->size * 2 ? number_in(text, 16) : std::nullopt;
  if (const auto number = type->is_number() ? number_in(text, 10) : std::nullopt)
    return *number & low_mask(type->size * 8);
  if (type->is<layout::Pointer>() && !type->is_reference() && (text == "nullptr" || text == "__null" || text == "0"))
    return 0;
  return std::nullopt;
}

bool is_default_kept(const Both<Subject>& subjects, std::size_t position, const Form& form) {
  const auto text = for_both([&](Side side) { return subjects[side].function.parameters[position].default_value; });
  if (text.before.empty()) return true;
  const auto bits = for_both([&](Side side) { return default_bits(subjects[side], position); });
  if (!form.is<domain::Enum>() || !bits.before || !bits.after) return text.same();
  const std::vector<domain::Enumerator>& enumerators = form.as<domain::Enum>().enumerators;
  const auto is_renumbered = [](const domain::Enumerator& entry) { return !entry.value.same(); };
  return std::ranges::count(enumerators, Both<std::uint64_t>{*bits.before, *bits.after}, &domain::Enumerator::value) >
             0 ||
         (bits.same() && std::ranges::none_of(enumerators, is_renumbered));
}

// Whether it can take another value while the other members keep theirs.
bool stands_alone(const domain::Record& frame, std::size_t position) {
  return frame.members[position].role == Role::Free &&
         std::ranges::none_of(frame.members, [&](const domain::Member& member) {
           return member.role != Role::Free && member.partner == position;
         });
}

// To leave out one argument is to leave out all that follow it.
void allow_leaving_out(const Both<Subject>& subjects, std::size_t first, domain::Record& frame) {
  frame.count = frame.members.size() - first;
  for (std::size_t position = first; position < frame.members.size(); ++position) {
    const auto bits = for_both([&](Side side) { return default_bits(subjects[side], position); });
    if (!bits.before || !bits.after || !stands_alone(frame, position))
      throw ObstacleError(Reason::SignatureChanged, "the default of " + frame.members[first].name + " has changed");
    frame.members[position].default_bits = {*bits.before, *bits.after};
  }
}

}  // namespace

void add_defaults(const Both<Subject>& subjects, FormId frame, std::vector<Form>& forms) {
  const std::size_t paired = forms[frame].members().size();
  for (std::size_t position = 0; position < paired; ++position) {
    if (is_default_kept(subjects, position, forms[forms[frame].members()[position].form])) continue;
    allow_leaving_out(subjects, position, forms[frame].as<domain::Record>());
    break;
  }

  const Subject& after = subjects.after;
  const std::vector<std::uint64_t> offsets = frame_offsets(after.function, *after.shapes);
  for (std::size_t position = paired; position < after.function.parameters.size(); ++position) {
    const Parameter& parameter = after.function.parameters[position];
    const auto bits = default_bits(after, position);
    if (!bits) throw ObstacleError(Reason::SignatureChanged, "it was " + subjects.before.function.signature);
    forms.push_back({.size = {0, after.type(parameter.shape)->size}});
    forms[frame].as<domain::Record>().members.push_back({.name = parameter.name,
                                                         .form = static_cast<FormId>(forms.size() - 1),
                                                         .bit_offset = {0, offsets[position] * 8},
                                                         .role = Role::Added,
                                                         .default_bits = {0, *bits}});
  }
}

}  // namespace equiv::contract
