// The ways in which two arguments of a call can be one object: two pointers or references to one type, as in
// `mul(&z, &z, &w)`, or one to a field or an element of the other, as in `divide(v, v.x)`.
//
// Only types decide this. Such a call is a possible input wherever the old version does in place what it does on
// separate copies, which each engine checks in its own way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/contract.h"

namespace equiv {

// One argument, the inner pointer, leads into the outer object, to which another argument points.
struct Alias {
  std::uint32_t inner = 0;  // positions among the arguments
  std::uint32_t outer = 0;
  std::uint64_t element = 0;   // of an outer object that is a buffer
  Both<std::uint64_t> offset;  // within that element, in bytes
  std::string field;           // as a caller would write it, such as ".size.x"; empty for the element itself

  bool operator==(const Alias&) const = default;
};

// All of them, each with the outer object's first element. Two objects of one type give just one.
std::vector<Alias> aliases_among(const Form& arguments, const Contract& contract);

// Whether the inner pointer can lie in any element of the outer object, and not only in its first.
bool has_any_element(const Alias& alias, const Form& arguments, const Contract& contract);

// Whether a value of the inner pointer's type lies that many bytes into one of the outer object's.
bool holds_at(const Form& outer, std::uint64_t offset, const Form& inner, const Contract& contract, Side side);

// Whether the pointer leads to a run of bytes, which may be those of such numbers, as in a conversion in place.
bool may_be_bytes_of(const domain::Pointer& pointer, const Form& element, const Contract& contract);

// From the start of the outer object, in bytes.
std::uint64_t distance_of(const Alias& alias, const Form& arguments, const Contract& contract, Side side);

// The inner pointer's item in an input, and back. The second gives nothing for any other item.
Value value_of(const Alias& alias);
std::optional<Alias> alias_in(const Value& item, std::uint32_t inner, const std::vector<Alias>& known);

// Whether it is such an item, as against one that is equal to the partner of a MayAlias member.
inline bool is_inner_pointer(const Value& item) { return item.state == Value::State::Alias && !item.items.empty(); }

}  // namespace equiv
