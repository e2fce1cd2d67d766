// The numbers that the bits of a Value stand for, whatever their type.
#pragma once

#include <limits>
#include <optional>

#include "core/model/contract.h"

namespace equiv::harness {

// Holds any integer and any double exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

// `type` is a Bool, an Integer, a Float or an Enum. A number that is no float must fit in 64 bits.
Number number_in(const Form& type, std::uint64_t bits);
std::uint64_t bits_of(const Form& type, Number number);

// Nothing, unless the value is a number.
std::optional<Number> number_of(const Form& form, const Value& value, const Contract& contract);

}  // namespace equiv::harness
