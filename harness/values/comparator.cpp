#include "harness/values/comparator.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/values/bits.h"

namespace equiv::harness {
namespace {

using Kind = Form::Kind;
using State = Value::State;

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
  if (form.kind != Kind::Pointer || contract[form.element].kind != Kind::Hidden) {
    Value a;
    Value b;
    domain.load(static_cast<const std::byte*>(pair[0]), memory, a);
    domain.load(static_cast<const std::byte*>(pair[1]), memory, b);
    return order_of(form, a, b, contract, has_ties);
  }
  const auto* a = reinterpret_cast<const std::byte*>(load_bits(pair[0], sizeof(void*)));
  const auto* b = reinterpret_cast<const std::byte*>(load_bits(pair[1], sizeof(void*)));
  // Both versions make their objects in the same order.
  if (form.extent == Form::Extent::Handle || (memory.locate(a).readable == 0 && memory.locate(b).readable == 0))
    return std::compare_three_way()(a, b);
  std::string first = key_at(a, stride, memory);
  std::string second = key_at(b, stride, memory);
  for (std::string* key : {&first, &second}) key->back() = static_cast<char>(key->back() | (has_ties ? 1 : 0));
  return first <=> second;
}

}  // namespace

std::optional<long double> number_of(const Form& form, const Value& value, const Contract& contract) {
  if (value.state != State::Present) return std::nullopt;
  if (form.kind == Kind::Retyped) return number_of(contract[form.types.before], value, contract);
  if (form.kind == Kind::Float) {
    return form.size.before == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(value.bits))
                                             : std::bit_cast<double>(value.bits);
  }
  if (form.kind != Kind::Integer && form.kind != Kind::Bool && form.kind != Kind::Enum) return std::nullopt;
  if (form.is_signed) return sign_extend(value.bits, form.size.before * 8);
  return value.bits;
}

std::weak_ordering order_of(const Form& form, const Value& a, const Value& b, const Contract& contract, bool has_ties) {
  if (a.state != State::Present || b.state != State::Present) return a.state <=> b.state;
  if (const auto x = number_of(form, a, contract), y = number_of(form, b, contract); x && y) {
    if (std::isnan(*x) || std::isnan(*y)) return std::isnan(*x) <=> std::isnan(*y);
    const auto [left, right] = has_ties ? std::pair(std::floor(*x / 2), std::floor(*y / 2)) : std::pair(*x, *y);
    if (left != right) return left < right ? std::weak_ordering::less : std::weak_ordering::greater;
    return has_ties ? std::weak_ordering::equivalent : std::signbit(*y) <=> std::signbit(*x);
  }
  if (form.kind == Kind::Pointer && form.extent == Form::Extent::One) {
    const auto target = [](const Value& one) {
      return one.items.empty() ? Value{.bits = load_bits(one.bytes.data(), std::min<std::size_t>(one.bytes.size(), 8))}
                               : one.items.front();
    };
    return order_of(contract[form.element], target(a), target(b), contract, has_ties);
  }
  if (form.kind != Kind::Record) return has_ties ? a.bytes.substr(0, 1) <=> b.bytes.substr(0, 1) : order_of_parts(a, b);
  for (std::size_t i = 0; i < std::min({form.members.size(), a.items.size(), b.items.size()}); ++i) {
    const auto order = order_of(contract[form.members[i].form], a.items[i], b.items[i], contract);
    if (std::is_neq(order) || has_ties) return order;
  }
  return std::weak_ordering::equivalent;
}

std::int64_t answer_of_comparator(const Form& form, std::uint64_t flags, void* const* arguments, std::uint64_t stride,
                                  const Domains& domains, Memory& memory) {
  constexpr std::uint64_t kLongestKey = 1 << 16;
  const Contract& contract = domains.contract();
  const std::size_t first = contract[form.members.front().form].kind == Kind::Hidden ? 1 : 0;
  const FormId compared = form.members[first].form;
  const std::weak_ordering order =
      order_of_arguments(contract[compared], domains[compared], arguments + first, (flags & ordering::kHasTies) != 0,
                         std::clamp<std::uint64_t>(stride, 1, kLongestKey), contract, memory);
  if (form.service == Form::Service::Equates) return std::is_eq(order) ? 1 : 0;
  if (std::is_eq(order)) return 0;
  const bool is_first = std::is_lt(order) == ((flags & ordering::kDescends) == 0);
  if (form.service == Form::Service::Precedes) return is_first ? 1 : 0;
  const std::int64_t magnitude = (flags & ordering::kIsWide) != 0 ? 2 : 1;
  return is_first ? -magnitude : magnitude;
}

std::string describe_comparator(const Form& form, std::uint64_t flags) {
  std::string text = form.service == Form::Service::Equates ? "tests for equality by " : "orders by ";
  text += (flags & ordering::kHasTies) != 0 ? "half a number, or a first field or character" : "value";
  if (form.service != Form::Service::Equates)
    text += (flags & ordering::kDescends) != 0 ? ", descending" : ", ascending";
  return text + (form.service == Form::Service::Compares && (flags & ordering::kIsWide) != 0 ? ", as -2, 0 or 2" : "");
}

}  // namespace equiv::harness
