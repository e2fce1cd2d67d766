// A number whose type has changed. An input is a value of the old type, which the new version gets converted as C
// would convert it. An outcome is the number itself, so -1 differs from 4294967295, and 1 does not from true.
#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "harness/values/domain.h"
#include "harness/values/number.h"

namespace equiv::harness {
namespace {

// What Value::bytes says of the bits of an outcome.
constexpr std::string_view kNegative = "negative";
constexpr std::string_view kReal = "real";

class RetypedDomain final : public Domain {
 public:
  RetypedDomain(const domain::Retyped& kind, const Domains& domains) : kind_(kind), domains_(domains) {}

  Value simplest() const override { return converted(domain(narrower()).simplest(), narrower(), Side::Old); }

  bool accepts(const Value& value) const override {
    if (!domain(Side::Old).accepts(value)) return false;
    if (!kind_.is_restricted) return true;
    const Value given = converted(value, Side::Old, Side::New);
    return domain(Side::New).accepts(given) &&
           number_in(type(Side::New), given.bits) == number_in(type(Side::Old), value.bits);
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    Value mutant = converted(value, Side::Old, narrower());
    domain(narrower()).mutate(mutant, entropy);
    mutant = converted(mutant, narrower(), Side::Old);
    if (accepts(mutant)) value = std::move(mutant);
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    domain(Side::Old).shrink(value, [&] { return accepts(value) && still_shows(); });
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    store_bits(converted(value, Side::Old, memory.side).bits, place, type(memory.side).size.after);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    memory.require_initialised(place, type(memory.side).size.after);
    const Number number = number_in(type(memory.side), load_bits(place, type(memory.side).size.after));
    const bool is_whole = number == std::trunc(number) && std::abs(number) < 0x1p64L;
    value.reset(State::Present);
    value.items.clear();
    // Only between two floats is -0.0 another value than 0.
    if (is_whole && (!type(Side::Old).is<domain::Float>() || !type(Side::New).is<domain::Float>())) {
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
    if (value.bytes == kReal) return print_double(value);
    return fmt::format("{}{}", value.bytes == kNegative ? "-" : "", value.bits);
  }

 private:
  const Form& type(Side side) const { return domains_.contract()[kind_.types[side]]; }
  const Domain& domain(Side side) const { return domains_[kind_.types[side]]; }

  // The version whose type has fewer values that are no inputs.
  Side narrower() const {
    return kind_.is_restricted && !type(Side::New).is<domain::Integer>() ? Side::New : Side::Old;
  }

  Value converted(const Value& value, Side from, Side to) const {
    return {.bits = from == to ? value.bits : bits_of(type(to), number_in(type(from), value.bits))};
  }

  const domain::Retyped& kind_;
  const Domains& domains_;
};

}  // namespace

std::unique_ptr<Domain> make_domain(const domain::Retyped& kind, FormId, const Domains& domains) {
  return std::make_unique<RetypedDomain>(kind, domains);
}

}  // namespace equiv::harness
