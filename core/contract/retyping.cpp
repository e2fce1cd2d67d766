#include "core/contract/retyping.h"

#include <algorithm>

#include "core/model/layout.h"

namespace equiv::contract {
namespace {

bool fits(const layout::Enumerator& enumerator, const Type& enumeration, const Type& integer) {
  const std::int64_t number = sign_extend(enumerator.value, enumeration->size * 8);
  if (enumeration->is_signed() && number < 0)
    return integer->is_signed() && sign_extend(number, integer->size * 8) == number;
  return enumerator.value <= low_mask(integer->size * 8 - (integer->is_signed() ? 1 : 0));
}

bool all_fit(const Type& enumeration, const Type& integer) {
  return std::ranges::all_of(enumeration->as<layout::Enum>().enumerators,
                             [&](const layout::Enumerator& entry) { return fits(entry, enumeration, integer); });
}

}  // namespace

bool is_retyped(const Both<Type>& type) {
  const auto& [before, after] = type;
  if (!before->is_number() || !after->is_number()) return false;
  if (!before->is_same_kind(*after)) return true;
  return !before->is<layout::Enum>() && (before->size != after->size || before->is_signed() != after->is_signed());
}

bool point_to_bytes(const Both<Type>& type) { return is_byte_pointer(type.before) && is_byte_pointer(type.after); }

// In C++ the callers had to be rewritten for an enum, and nothing says that they kept to the same numbers.
bool can_compare(const Both<Type>& type, Language language) {
  return language == Language::C || (!type.before->is<layout::Enum>() && !type.after->is<layout::Enum>());
}

bool can_convert(const Both<Type>& type, Language language) {
  const auto& [before, after] = type;
  if (!can_compare(type, language)) return false;
  if (before->is<layout::Integer>()) return !after->is<layout::Enum>() || all_fit(after, before);
  return before->is<layout::Float>() ? after->is<layout::Float>() : after->is<layout::Integer>();
}

bool is_restricted(const ParameterOrField& slot) {
  const auto& [before, after] = slot.type;
  if (after->is<layout::Bool, layout::Enum>()) return true;
  const bool handles_negatives = slot.use.before.has(Use::SignTested) || slot.use.before.has(Use::PositiveTested);
  return is_length(slot) && !handles_negatives && before->is_signed() && !after->is_signed() &&
         before->size <= after->size;
}

bool is_lossless(const ParameterOrField& slot) {
  const auto& [before, after] = slot.type;
  if (is_restricted(slot) || before->is<layout::Bool>()) return true;
  if (before->is<layout::Enum>()) return all_fit(before, after);
  return before->size < after->size && (after->is<layout::Float>() || after->is_signed() || !before->is_signed());
}

}  // namespace equiv::contract
