#include "harness/values/comparator.h"

#include <algorithm>
#include <cmath>

#include "harness/values/bits.h"
#include "harness/values/elements.h"
#include "harness/values/number.h"

namespace equiv::harness {
namespace {

std::weak_ordering order_of_parts(const Value& a, const Value& b) {
  if (a.state != State::Present || b.state != State::Present) return a.state <=> b.state;
  if (const auto order = std::tie(a.bits, a.bytes) <=> std::tie(b.bits, b.bytes); std::is_neq(order)) return order;
  return std::lexicographical_compare_three_way(a.items.begin(), a.items.end(), b.items.begin(), b.items.end(),
                                                order_of_parts);
}

// So that the bytes order as a signed number of that size would. Those that are not there count as zeros.
std::string key_at(const std::byte* address, std::uint64_t stride, const Memory& memory) {
  std::string key(stride, '\0');
  const std::uint64_t known = memory.initialised(address, std::min(stride, memory.locate(address).readable));
  for (std::uint64_t i = 0; i < known; ++i) key[stride - 1 - i] = static_cast<char>(address[i]);
  key.front() = static_cast<char>(key.front() ^ 0x80);
  return key;
}

std::weak_ordering order_of_arguments(const Form& form, const Domain& domain, void* const* pair, bool has_ties,
                                      std::uint64_t stride, const Contract& contract, Memory& memory) {
  if (!form.is<domain::Pointer>() || !contract[form.element()].is<domain::Hidden>()) {
    Value a;
    Value b;
    domain.load(static_cast<const std::byte*>(pair[0]), memory, a);
    domain.load(static_cast<const std::byte*>(pair[1]), memory, b);
    return order_of(form, a, b, contract, has_ties);
  }
  const auto* a = load_pointer(pair[0]);
  const auto* b = load_pointer(pair[1]);
  // Both versions make their objects in the same order.
  if (form.points_to(PointerExtent::Handle) || (memory.locate(a).readable == 0 && memory.locate(b).readable == 0))
    return std::compare_three_way()(a, b);
  std::string first = key_at(a, stride, memory);
  std::string second = key_at(b, stride, memory);
  for (std::string* key : {&first, &second}) key->back() = static_cast<char>(key->back() | (has_ties ? 1 : 0));
  return first <=> second;
}

}  // namespace

std::weak_ordering order_of(const Form& form, const Value& a, const Value& b, const Contract& contract, bool has_ties) {
  if (a.state != State::Present || b.state != State::Present) return a.state <=> b.state;
  if (const auto x = number_of(form, a, contract), y = number_of(form, b, contract); x && y) {
    if (std::isnan(*x) || std::isnan(*y)) return std::isnan(*x) <=> std::isnan(*y);
    const auto [left, right] = has_ties ? std::pair(std::floor(*x / 2), std::floor(*y / 2)) : std::pair(*x, *y);
    if (left != right) return left < right ? std::weak_ordering::less : std::weak_ordering::greater;
    return has_ties ? std::weak_ordering::equivalent : std::signbit(*y) <=> std::signbit(*x);
  }
  if (form.points_to(PointerExtent::One))
    return order_of(contract[form.element()], only_element(a), only_element(b), contract, has_ties);
  if (!form.is<domain::Record>())
    return has_ties ? a.bytes.substr(0, 1) <=> b.bytes.substr(0, 1) : order_of_parts(a, b);
  for (std::size_t i = 0; i < std::min({form.members().size(), a.items.size(), b.items.size()}); ++i) {
    const auto order = order_of(contract[form.members()[i].form], a.items[i], b.items[i], contract);
    if (std::is_neq(order) || has_ties) return order;
  }
  return std::weak_ordering::equivalent;
}

std::int64_t answer_of_comparator(const domain::Callback& comparator, std::uint64_t flags, void* const* arguments,
                                  std::uint64_t stride, const Domains& domains, Memory& memory) {
  constexpr std::uint64_t kLongestKey = 1 << 16;
  const Contract& contract = domains.contract();
  const std::size_t first = contract[comparator.members.front().form].is<domain::Hidden>() ? 1 : 0;
  const FormId compared = comparator.members[first].form;
  const std::weak_ordering order =
      order_of_arguments(contract[compared], domains[compared], arguments + first, (flags & ordering::kHasTies) != 0,
                         std::clamp<std::uint64_t>(stride, 1, kLongestKey), contract, memory);
  if (comparator.service == domain::CallbackPurpose::Equates) return std::is_eq(order) ? 1 : 0;
  if (std::is_eq(order)) return 0;
  const bool is_first = std::is_lt(order) == ((flags & ordering::kDescends) == 0);
  if (comparator.service == domain::CallbackPurpose::Precedes) return is_first ? 1 : 0;
  const std::int64_t magnitude = (flags & ordering::kIsWide) != 0 ? 2 : 1;
  return is_first ? -magnitude : magnitude;
}

std::string describe_comparator(const domain::Callback& comparator, std::uint64_t flags) {
  std::string text = comparator.service == domain::CallbackPurpose::Equates ? "tests for equality by " : "orders by ";
  text += (flags & ordering::kHasTies) != 0 ? "half a number, or a first field or character" : "value";
  if (comparator.service != domain::CallbackPurpose::Equates)
    text += (flags & ordering::kDescends) != 0 ? ", descending" : ", ascending";
  return text + (comparator.service == domain::CallbackPurpose::Compares && (flags & ordering::kIsWide) != 0
                     ? ", as -2, 0 or 2"
                     : "");
}

}  // namespace equiv::harness
