#include "core/contract/retyping.h"

#include <algorithm>

#include "core/model/layout.h"

namespace equiv::contract {
namespace {

using Kind = Shape::Kind;

bool fits(const Shape::Enumerator& enumerator, const Type& enumeration, const Type& integer) {
  const std::int64_t number = sign_extend(enumerator.value, enumeration->size * 8);
  if (enumeration->is_signed && number < 0)
    return integer->is_signed && sign_extend(number, integer->size * 8) == number;
  return enumerator.value <= low_mask(integer->size * 8 - (integer->is_signed ? 1 : 0));
}

bool all_fit(const Type& enumeration, const Type& integer) {
  return std::ranges::all_of(enumeration->enumerators,
                             [&](const Shape::Enumerator& entry) { return fits(entry, enumeration, integer); });
}

}  // namespace

bool is_number(const Type& type) { return type->kind >= Kind::Bool && type->kind <= Kind::Enum; }

bool is_retyped(const Both<Type>& type) {
  const auto& [before, after] = type;
  if (!is_number(before) || !is_number(after)) return false;
  if (before->kind != after->kind) return true;
  return before->kind != Kind::Enum && (before->size != after->size || before->is_signed != after->is_signed);
}

bool point_to_bytes(const Both<Type>& type) { return is_byte_pointer(type.before) && is_byte_pointer(type.after); }

// In C++ the callers had to be rewritten for an enum, and nothing says that they kept to the same numbers.
bool can_compare(const Both<Type>& type, Language language) {
  return language == Language::C || (type.before->kind != Kind::Enum && type.after->kind != Kind::Enum);
}

bool can_convert(const Both<Type>& type, Language language) {
  const auto& [before, after] = type;
  if (!can_compare(type, language)) return false;
  if (before->kind == Kind::Integer) return after->kind != Kind::Enum || all_fit(after, before);
  return after->kind == (before->kind == Kind::Float ? Kind::Float : Kind::Integer);
}

bool is_restricted(const Slot& slot) {
  const auto& [before, after] = slot.type;
  if (after->kind == Kind::Bool || after->kind == Kind::Enum) return true;
  const bool handles_negatives = slot.use.before.has(Use::SignTested) || slot.use.before.has(Use::PositiveTested);
  return is_length(slot) && !handles_negatives && before->is_signed && !after->is_signed && before->size <= after->size;
}

bool is_lossless(const Slot& slot) {
  const auto& [before, after] = slot.type;
  if (is_restricted(slot) || before->kind == Kind::Bool) return true;
  if (before->kind == Kind::Enum) return all_fit(before, after);
  return before->size < after->size && (after->kind == Kind::Float || after->is_signed || !before->is_signed);
}

}  // namespace equiv::contract
