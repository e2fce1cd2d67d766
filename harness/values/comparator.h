// A comparator that answered at random would tell any two correct sorts apart. So equiv's is a real order of the values
// that it is given, and all that an input chooses is which: the bits of its Value are a set of these flags.
#pragma once

#include <compare>

#include "harness/values/domain.h"

namespace equiv::harness {

namespace ordering {
inline constexpr std::uint64_t kDescends = 1;
inline constexpr std::uint64_t kIsWide = 2;   // it returns -2 and 2 for -1 and 1
inline constexpr std::uint64_t kHasTies = 4;  // it looks at only the start of a value
inline constexpr std::uint64_t kAll = 7;
}  // namespace ordering

// The ascending order: numbers by their value, with NaNs last, and anything else part by part.
std::weak_ordering order_of(const Form& form, const Value& a, const Value& b, const Contract& contract,
                            bool has_ties = false);

// What a comparator returns. `arguments` has the address of each, and `stride` bytes lie behind a `void *`.
std::int64_t answer_of_comparator(const domain::Callback& form, std::uint64_t flags, void* const* arguments,
                                  std::uint64_t stride, const Domains& domains, Memory& memory);

// Such as "orders by value, ascending".
std::string describe_comparator(const domain::Callback& form, std::uint64_t flags);

}  // namespace equiv::harness
