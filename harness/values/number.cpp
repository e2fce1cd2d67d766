#include "harness/values/number.h"

#include <bit>
#include <cmath>

namespace equiv::harness {

Number number_in(const Form& type, std::uint64_t bits) {
  const std::uint64_t size = type.size.after;
  if (type.is<domain::Bool>()) return bits & 1;
  if (type.is<domain::Float>())
    return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  return type.is_signed() ? Number(sign_extend(bits, size * 8)) : Number(bits & low_mask(size * 8));
}

std::uint64_t bits_of(const Form& type, Number number) {
  const std::uint64_t size = type.size.after;
  if (type.is<domain::Bool>()) return number != 0 ? 1 : 0;
  if (type.is<domain::Float>()) {
    return size == sizeof(float) ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                                 : std::bit_cast<std::uint64_t>(static_cast<double>(number));
  }
  const auto magnitude = static_cast<std::uint64_t>(std::abs(number));
  return (number < 0 ? -magnitude : magnitude) & low_mask(size * 8);
}

std::optional<Number> number_of(const Form& form, const Value& value, const Contract& contract) {
  if (value.state != Value::State::Present || !form.is_number()) return std::nullopt;
  return number_in(contract.type_in(form, Side::Old), value.bits);
}

}  // namespace equiv::harness
