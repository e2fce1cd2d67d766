// Integers of any width up to 64 bits, bit-fields, characters and bool.
#include <bit>
#include <cctype>

#include <fmt/format.h>

#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

class IntegerDomain final : public Domain {
 public:
  IntegerDomain(const Form& form, unsigned width)
      : form_(form), width_(width), mask_(low_mask(width)), is_signed_(form.is_signed()) {}

  void mutate(Value& value, MutationSource& entropy) const override {
    value.bits = (width_ == 1 ? ~value.bits : mutated(value.bits, entropy)) & mask_;
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    const auto attempt = [&](std::uint64_t bits) { return try_instead(value.bits, bits & mask_, still_shows); };
    value.bits &= mask_;
    if (value.bits == 0 || attempt(0) || value.bits == 1 || attempt(1)) return;
    if (is_negative(value.bits)) attempt(-value.bits);
    // Bisection ends on a boundary, which tells the reader more than the place where the fuzzer happened to land.
    const std::uint64_t sign = is_negative(value.bits) ? -1ULL : 1;
    std::uint64_t shows = (value.bits * sign) & mask_;
    for (std::uint64_t small = 1; small < std::min<std::uint64_t>(shows, 17); ++small) {
      if (attempt(small * sign)) return;
    }
    for (std::uint64_t hides = 0; shows - hides > 1;) {
      const std::uint64_t middle = hides + (shows - hides) / 2;
      (attempt(middle * sign) ? shows : hides) = middle;
    }
    // Where single bits matter, there are many such boundaries.
    for (std::uint64_t bit = std::bit_floor(shows); bit != 0; bit >>= 1) {
      if ((shows & bit) != 0 && attempt((shows ^ bit) * sign)) shows ^= bit;
    }
  }

  void store(const Value& value, std::byte* place, Memory&) const override {
    store_bits(value.bits & mask_, place, form_.size.after);
  }

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    memory.require_initialised(place, form_.size.after);
    value.reset(State::Present);
    value.items.clear();
    value.bits = load_bits(place, form_.size.after) & mask_;
  }

  std::string print(const Value& value) const override {
    const std::uint64_t bits = value.bits & mask_;
    if (form_.is<domain::Bool>()) return bits != 0 ? "true" : "false";
    if (form_.is_character() && std::isprint(static_cast<int>(bits)) != 0 && bits != '\'' && bits != '\\') {
      return fmt::format("'{}'", static_cast<char>(bits));
    }
    return is_signed_ ? std::to_string(sign_extend(bits, width_)) : std::to_string(bits);
  }

 private:
  bool is_negative(std::uint64_t bits) const { return is_signed_ && sign_extend(bits, width_) < 0; }

  // What was compared may be this number itself, or this number after an addition or an exclusive or.
  std::uint64_t aimed(std::uint64_t bits, const Comparison& goal, MutationSource& entropy) const {
    if (bits == (goal.seen & mask_)) return goal.wanted;
    switch (entropy.below(4)) {
      case 0: return goal.wanted;
      case 1: return bits ^ goal.seen ^ goal.wanted;
      case 2: return bits - (goal.wanted - goal.seen);
      default: return bits + (goal.wanted - goal.seen);
    }
  }

  std::uint64_t mutated(std::uint64_t bits, MutationSource& entropy) const {
    if (entropy.goal) return aimed(bits, *entropy.goal, entropy);
    if (entropy.sequence != nullptr && entropy.one_in(2)) {
      const Value* peer = entropy.one_in(2) ? entropy.peer() : nullptr;
      return peer != nullptr ? peer->bits : entropy.below(4);
    }
    const auto either_sign = [&](std::uint64_t magnitude) {
      return entropy.one_in(is_signed_ ? 3 : 16) ? -magnitude : magnitude;
    };
    switch (entropy.below(12)) {
      case 0:
      case 1:
      case 2:
        if (const std::uint64_t* known = entropy.known_integer()) return entropy.one_in(8) ? -*known : *known;
        [[fallthrough]];
      case 3: return either_sign(entropy.below(17));
      case 4: return either_sign((1ULL << entropy.below(width_)) + entropy.below(3) - 1);
      case 5: return entropy.one_in(2) ? mask_ - entropy.below(3) : (mask_ >> 1) + entropy.below(4) - 1;
      case 6: return either_sign(entropy.of_any_magnitude(width_));
      case 7: return entropy.bits();
      case 8:
        return entropy.one_in(2) ? bits + 1 + entropy.of_any_magnitude(6) : bits - 1 - entropy.of_any_magnitude(6);
      case 9: return bits ^ (1ULL << entropy.below(width_));
      default:
        // The comparison that matters may have widened it first.
        if (is_signed_) bits = sign_extend(bits, width_);
        entropy.stir(bits, entropy.one_in(4) ? 8 : form_.size.after);
        return bits;
    }
  }

  const Form& form_;
  unsigned width_;
  std::uint64_t mask_;
  bool is_signed_;
};

}  // namespace

std::unique_ptr<Domain> make_domain(const domain::Bool&, FormId id, const Domains& domains) {
  return integer_domain(domains.contract()[id], 1);
}

std::unique_ptr<Domain> make_domain(const domain::Integer&, FormId id, const Domains& domains) {
  return integer_domain(domains.contract()[id], domains.contract()[id].size.after * 8);
}

std::unique_ptr<Domain> integer_domain(const Form& form, unsigned width) {
  return std::make_unique<IntegerDomain>(form, width);
}

}  // namespace equiv::harness
