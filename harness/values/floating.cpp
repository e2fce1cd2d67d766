// float and double. They compare by their bits, with all NaNs alike, so 0.0 and -0.0 differ.
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

template <class Real, class Bits>
class FloatingDomain final : public Domain {
 public:
  void mutate(Value& value, MutationSource& entropy) const override {
    value.bits = bits_of(mutated(real_of(value), entropy));
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    const Real real = real_of(value);
    const auto settles_on = [&](Real simpler) {
      return value.bits == bits_of(simpler) || try_instead(value.bits, bits_of(simpler), still_shows);
    };
    if (settles_on(0) || settles_on(1) || settles_on(-1) || !std::isfinite(real)) return;
    for (int digits = 1; digits < Limits::digits10; ++digits) {
      const auto rounded = static_cast<Real>(std::strtod(fmt::format("{:.{}g}", real, digits).c_str(), nullptr));
      if (settles_on(std::abs(rounded)) || settles_on(rounded)) return;
    }
  }

  void store(const Value& value, std::byte* place, Memory&) const override {
    store_bits(value.bits, place, sizeof(Real));
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    memory.require_initialised(place, sizeof(Real));
    value.reset(State::Present);
    value.items.clear();
    value.bits = load_bits(place, sizeof(Real));
    value.bits = bits_of(real_of(value));
  }

  std::string print(const Value& value) const override {
    const Real real = real_of(value);
    if (std::isnan(real)) return "NAN";
    if (std::isinf(real)) return real < 0 ? "-INFINITY" : "INFINITY";
    const std::string text = fmt::format("{}", real);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
  }

 private:
  using Limits = std::numeric_limits<Real>;

  static Real real_of(const Value& value) { return std::bit_cast<Real>(static_cast<Bits>(value.bits)); }
  static std::uint64_t bits_of(Real real) { return std::bit_cast<Bits>(std::isnan(real) ? Limits::quiet_NaN() : real); }

  static Real mutated(Real real, MutationSource& entropy) {
    static constexpr std::array<Real, 9> kEdges{0,
                                                1,
                                                0.5,
                                                Limits::infinity(),
                                                Limits::quiet_NaN(),
                                                Limits::max(),
                                                Limits::min(),
                                                Limits::denorm_min(),
                                                Limits::epsilon()};
    const Real sign = entropy.one_in(3) ? -1 : 1;
    switch (entropy.below(10)) {
      case 0:
        if (const std::uint64_t* known = entropy.known_real())
          return sign * static_cast<Real>(std::bit_cast<double>(*known));
        [[fallthrough]];
      case 1:
        if (const std::uint64_t* known = entropy.known_integer())
          return static_cast<Real>(static_cast<std::int64_t>(*known));
        [[fallthrough]];
      case 2: return sign * static_cast<Real>(entropy.of_any_magnitude(12)) / static_cast<Real>(1U << entropy.below(4));
      case 3: return sign * kEdges[entropy.below(kEdges.size())];
      case 4:
        return sign * static_cast<Real>(entropy.below(1000)) *
               std::pow(Real{10}, static_cast<Real>(entropy.below(12)) - 6);
      case 5: return sign * std::ldexp(Real{1}, static_cast<int>(entropy.below(130)) - 64);
      case 6: return std::nextafter(real, entropy.one_in(2) ? Limits::infinity() : -Limits::infinity());
      case 7: return real + sign * static_cast<Real>(entropy.of_any_magnitude(10)) / 16;
      case 8: return std::bit_cast<Real>(static_cast<Bits>(bits_of(real) ^ (1ULL << entropy.below(sizeof(Real) * 8))));
      default: return std::bit_cast<Real>(static_cast<Bits>(entropy.bits()));
    }
  }
};

}  // namespace

std::string print_double(const Value& value) { return FloatingDomain<double, std::uint64_t>().print(value); }

std::unique_ptr<Domain> make_domain(const domain::Float&, FormId id, const Domains& domains) {
  if (domains.contract()[id].size.after == sizeof(float))
    return std::make_unique<FloatingDomain<float, std::uint32_t>>();
  return std::make_unique<FloatingDomain<double, std::uint64_t>>();
}

}  // namespace equiv::harness
