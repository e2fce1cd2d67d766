#include "core/model/value.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace equiv {
namespace {

// A value starts with one byte: its state, and which members follow.
constexpr unsigned kStateMask = 7;
constexpr unsigned kHasBits = 8;
constexpr unsigned kHasBytes = 16;
constexpr unsigned kHasItems = 32;
constexpr int kDeepest = 1024;

void put_number(std::uint64_t number, std::string& out) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

bool take_number(std::string_view& in, std::uint64_t& number) {
  number = 0;
  for (int shift = 0; shift < 64 && !in.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(in.front());
    in.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

bool take_value(std::string_view& in, Value& value, int depth) {
  if (in.empty() || depth > kDeepest) return false;
  const auto head = static_cast<unsigned char>(in.front());
  in.remove_prefix(1);
  const auto state = static_cast<Value::State>(head & kStateMask);
  if (state > Value::State::Near) return false;
  value.reset(state);
  if ((head & kHasBits) && !take_number(in, value.bits)) return false;
  std::uint64_t count = 0;
  if (head & kHasBytes) {
    if (!take_number(in, count) || count > in.size()) return false;
    value.bytes.assign(in.substr(0, count));
    in.remove_prefix(count);
  }
  count = 0;
  if ((head & kHasItems) && (!take_number(in, count) || count > in.size())) return false;
  value.items.resize(count);
  return std::ranges::all_of(value.items, [&](Value& item) { return take_value(in, item, depth + 1); });
}

bool are_near(const Value& a, const Value& b) {
  const auto real_of = [](const Value& value) { return std::bit_cast<double>(value.bits); };
  const double x = real_of(a);
  const double y = real_of(b);
  if (!std::isfinite(x) || !std::isfinite(y)) return x == y || (std::isnan(x) && std::isnan(y));
  const double relative = real_of(a.items.at(0));
  return std::abs(x - y) <= std::max(relative * std::max(std::abs(x), std::abs(y)), real_of(a.items.at(1)));
}

}  // namespace

void make_near(double real, const Tolerance& tolerance, Value& value) {
  value.reset(Value::State::Near);
  value.bits = std::bit_cast<std::uint64_t>(real);
  value.items.resize(2);
  value.items[0] = {.bits = std::bit_cast<std::uint64_t>(tolerance.relative)};
  value.items[1] = {.bits = std::bit_cast<std::uint64_t>(tolerance.absolute)};
}

bool differ(const Value& a, const Value& b) {
  using enum Value::State;
  if (a.state == Absent || b.state == Absent) return a.state != b.state;
  if (a.state == Unseen || b.state == Unseen) return false;
  if (a.state == Near && b.state == Near) return !are_near(a, b);
  if (a.state != b.state || a.bits != b.bits || a.bytes != b.bytes) return true;
  if (a.state == Alias) return false;
  return !std::ranges::equal(a.items, b.items, [](const Value& x, const Value& y) { return !differ(x, y); });
}

void encode(const Value& value, std::string& out) {
  out.push_back(static_cast<char>(static_cast<unsigned>(value.state) | (value.bits != 0 ? kHasBits : 0) |
                                  (value.bytes.empty() ? 0 : kHasBytes) | (value.items.empty() ? 0 : kHasItems)));
  if (value.bits != 0) put_number(value.bits, out);
  if (!value.bytes.empty()) {
    put_number(value.bytes.size(), out);
    out += value.bytes;
  }
  if (!value.items.empty()) put_number(value.items.size(), out);
  for (const Value& item : value.items) encode(item, out);
}

std::string encoding_of(const Value& value) {
  std::string out;
  encode(value, out);
  return out;
}

bool decode(std::string_view encoded, Value& value) { return take_value(encoded, value, 0) && encoded.empty(); }

}  // namespace equiv
