// Enums. A value is kept in the old version's numbering, and translated by name on its way to and from the new.
#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "harness/values/domain.h"

namespace equiv::harness {
namespace {

class EnumerationDomain final : public Domain {
 public:
  EnumerationDomain(const domain::Enum& kind, const Form& form)
      : kind_(kind), size_(form.size.after), numbers_(is_open() ? integer_domain(form, form.size.after * 8) : nullptr) {
    for (const domain::Enumerator& enumerator : kind.enumerators) {
      const bool is_bit = std::has_single_bit(enumerator.value.before) && std::has_single_bit(enumerator.value.after);
      if (kind.is_flag_set && is_bit) flags_.push_back(&enumerator);
    }
  }

  Value simplest() const override { return {.bits = kind_.enumerators.front().value.before}; }

  bool accepts(const Value& value) const override {
    const auto is_count = [&](const domain::Enumerator& one) {
      return one.only_counts && one.value.before == value.bits;
    };
    return value.state == State::Present &&
           (is_open() || (translate(value.bits, Side::Old) && std::ranges::none_of(kind_.enumerators, is_count)));
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    if (is_open() && (entropy.goal || entropy.one_in(3))) return numbers_->mutate(value, entropy);
    const std::uint64_t flipped = flags_.empty() ? 0 : value.bits ^ flags_[entropy.below(flags_.size())]->value.before;
    const bool combines = !flags_.empty() && !entropy.one_in(4) && translate(flipped, Side::Old);
    value.bits = combines ? flipped : kind_.enumerators[entropy.below(kind_.enumerators.size())].value.before;
    if (!accepts(value)) value = simplest();
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    if (try_instead(value, simplest(), still_shows)) return;
    if (is_open() && !translate(value.bits, Side::Old)) {
      const auto serves = [&](const domain::Enumerator& one) {
        return try_instead(value.bits, one.value.before, still_shows);
      };
      if (std::ranges::none_of(kind_.enumerators, serves)) numbers_->shrink(value, still_shows);
    }
    for (const domain::Enumerator* flag : flags_) {
      const std::uint64_t fewer = value.bits & ~flag->value.before;
      if (translate(fewer, Side::Old)) try_instead(value.bits, fewer, still_shows);
    }
  }

  void store(const Value& value, std::byte* place, Memory& memory) const override {
    store_bits(memory.side == Side::Old ? value.bits : translate(value.bits, Side::Old).value_or(value.bits), place,
               size_);
  }

  // A number that is none of the paired enumerators stays itself, and is marked so that it equals none of them.
  void load(const std::byte* place, Memory& memory, Value& value) const override {
    memory.require_initialised(place, size_);
    const std::uint64_t number = load_bits(place, size_);
    const std::optional<std::uint64_t> paired = translate(number, memory.side);
    value.reset(State::Present);
    value.items.clear();
    value.bits = memory.side == Side::New && paired ? *paired : number;
    if (!paired) value.bytes = "unnamed";
  }

  std::string print(const Value& value) const override {
    std::vector<std::string_view> names;
    for (const domain::Enumerator& enumerator : kind_.enumerators) {
      if (enumerator.value.before == value.bits && value.bytes.empty()) return enumerator.name;
    }
    const bool is_union = value.bytes.empty() && translate(value.bits, Side::Old);
    for (const domain::Enumerator* flag : flags_) {
      if ((flag->value.before & value.bits) != 0 && is_union) names.push_back(flag->name);
    }
    if (!names.empty()) return fmt::format("{}", fmt::join(names, " | "));
    return kind_.is_signed ? std::to_string(sign_extend(value.bits, size_ * 8)) : std::to_string(value.bits);
  }

 private:
  bool is_open() const { return kind_.unnamed_values == Likelihood::Likely; }

  // The other version's number for one of `from`'s, if both versions can name it.
  std::optional<std::uint64_t> translate(std::uint64_t number, Side from) const {
    for (const domain::Enumerator& enumerator : kind_.enumerators) {
      if (enumerator.value[from] == number) return enumerator.value[other(from)];
    }
    std::uint64_t translated = 0;
    for (const domain::Enumerator* flag : flags_) {
      if ((number & flag->value[from]) != 0) translated |= flag->value[other(from)];
      number &= ~flag->value[from];
    }
    return number == 0 && !flags_.empty() ? std::optional(translated) : std::nullopt;
  }

  const domain::Enum& kind_;
  std::uint64_t size_;
  std::unique_ptr<Domain> numbers_;  // if it is open
  std::vector<const domain::Enumerator*> flags_;
};

}  // namespace

std::unique_ptr<Domain> make_domain(const domain::Enum& kind, FormId id, const Domains& domains) {
  return std::make_unique<EnumerationDomain>(kind, domains.contract()[id]);
}

}  // namespace equiv::harness
