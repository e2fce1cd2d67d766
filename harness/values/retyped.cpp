// A number whose type has changed. An input is a value of the old type, which the new version gets converted as C
// would convert it. An outcome is the number itself, so -1 differs from 4294967295, and 1 does not from true.
#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

// Holds any integer and any double exactly.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

// What Value::bytes says of the bits of an outcome.
constexpr std::string_view kNegative = "negative";
constexpr std::string_view kReal = "real";

Number number_of(const Form& type, std::uint64_t bits) {
  const std::uint64_t size = type.size.after;
  if (type.kind == Form::Kind::Bool) return bits & 1;
  if (type.kind == Form::Kind::Float)
    return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  return type.is_signed ? Number(sign_extend(bits, size * 8)) : Number(bits & low_mask(size * 8));
}

// The contract never converts a float to an integer.
std::uint64_t bits_of(const Form& type, Number number) {
  const std::uint64_t size = type.size.after;
  if (type.kind == Form::Kind::Bool) return number != 0 ? 1 : 0;
  if (type.kind == Form::Kind::Float) {
    return size == sizeof(float) ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                                 : std::bit_cast<std::uint64_t>(static_cast<double>(number));
  }
  const auto magnitude = static_cast<std::uint64_t>(std::abs(number));
  return (number < 0 ? -magnitude : magnitude) & low_mask(size * 8);
}

class RetypedDomain final : public Domain {
 public:
  RetypedDomain(const Form& form, const Domains& domains) : form_(form), domains_(domains) {}

  Value simplest() const override { return converted(domain(narrower()).simplest(), narrower(), Side::Old); }

  bool accepts(const Value& value) const override {
    if (!domain(Side::Old).accepts(value)) return false;
    if (!form_.is_restricted) return true;
    const Value given = converted(value, Side::Old, Side::New);
    return domain(Side::New).accepts(given) &&
           number_of(type(Side::New), given.bits) == number_of(type(Side::Old), value.bits);
  }

  void mutate(Value& value, Entropy& entropy) const override {
    Value mutant = converted(value, Side::Old, narrower());
    domain(narrower()).mutate(mutant, entropy);
    mutant = converted(mutant, narrower(), Side::Old);
    if (accepts(mutant)) value = std::move(mutant);
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    domain(Side::Old).shrink(value, [&] { return accepts(value) && still_shows(); });
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    store_bits(converted(value, Side::Old, memory.side).bits, place, form_.size[memory.side]);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    memory.require_initialised(place, form_.size[memory.side]);
    const Number number = number_of(type(memory.side), load_bits(place, form_.size[memory.side]));
    const bool is_whole = number == std::trunc(number) && std::abs(number) < 0x1p64L;
    value.reset(Value::State::Present);
    value.items.clear();
    // Only between two floats is -0.0 another value than 0.
    if (is_whole && (type(Side::Old).kind != Form::Kind::Float || type(Side::New).kind != Form::Kind::Float)) {
      value.bits = static_cast<std::uint64_t>(std::abs(number));
      if (number < 0) value.bytes = kNegative;
    } else {
      value.bits = std::bit_cast<std::uint64_t>(std::isnan(number) ? std::numeric_limits<double>::quiet_NaN()
                                                                   : static_cast<double>(number));
      value.bytes = kReal;
    }
  }

  std::string print(const Value& value) const override { return domain(Side::Old).print(value); }

  std::string print_outcome(const Value& value, const Value&) const override {
    if (value.bytes == kReal) return floating_domain({.size = {sizeof(double), sizeof(double)}})->print(value);
    return fmt::format("{}{}", value.bytes == kNegative ? "-" : "", value.bits);
  }

 private:
  const Form& type(Side side) const { return domains_.contract()[form_.types[side]]; }
  const Domain& domain(Side side) const { return domains_[form_.types[side]]; }

  // The version whose type has fewer values that are no inputs.
  Side narrower() const {
    return form_.is_restricted && type(Side::New).kind != Form::Kind::Integer ? Side::New : Side::Old;
  }

  Value converted(const Value& value, Side from, Side to) const {
    return {.bits = from == to ? value.bits : bits_of(type(to), number_of(type(from), value.bits))};
  }

  const Form& form_;
  const Domains& domains_;
};

}  // namespace

std::unique_ptr<Domain> retyped_domain(const Form& form, const Domains& domains) {
  return std::make_unique<RetypedDomain>(form, domains);
}

}  // namespace equiv::harness
