#include "harness/values/user_rules.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/values/elements.h"

namespace equiv::harness {
namespace {

class Wrapper : public FormDomain {
 public:
  Wrapper(std::unique_ptr<Domain> plain, FormId id, const Domains& domains)
      : FormDomain(id, domains), plain_(std::move(plain)) {}

  Value simplest() const override { return plain_->simplest(); }
  bool accepts(const Value& value) const override { return plain_->accepts(value); }
  void mutate(Value& value, MutationSource& entropy) const override { plain_->mutate(value, entropy); }
  void shrink(Value& value, const StillShows& still_shows) const override {
    plain_->shrink(value, [&] { return accepts(value) && still_shows(); });
  }
  void store(const Value& value, std::byte* place, Memory& memory) const override {
    plain_->store(value, place, memory);
  }
  void load(const std::byte* place, Memory& memory, Value& value) const override { plain_->load(place, memory, value); }
  std::string print(const Value& value) const override { return plain_->print(value); }
  std::string print_outcome(const Value& value, const Value& other) const override {
    return plain_->print_outcome(value, other);
  }

 protected:
  std::unique_ptr<Domain> plain_;
};

class NumberInRange final : public Wrapper {
 public:
  using Wrapper::Wrapper;

  Value simplest() const override { return {.bits = bits_at(std::clamp(rank_of(0), first(), last()))}; }

  bool accepts(const Value& value) const override {
    return rank_of(value.bits) >= first() && rank_of(value.bits) <= last() && plain_->accepts(value);
  }

  void mutate(Value& value, MutationSource& entropy) const override {
    const std::uint64_t earlier = value.bits;
    plain_->mutate(value, entropy);
    if (!accepts(value)) value.bits = drawn(entropy);
    if (!accepts(value)) value.bits = earlier;
  }

  void shrink(Value& value, const StillShows& still_shows) const override {
    if (!try_instead(value.bits, simplest().bits, still_shows)) Wrapper::shrink(value, still_shows);
  }

 private:
  const Form& type() const { return contract().type_in(form_, Side::Old); }
  std::uint64_t mask() const { return low_mask(type().size.after * 8); }
  std::uint64_t sign() const { return mask() - (mask() >> 1); }
  std::uint64_t first() const { return rank_of(form_.rules.least); }
  std::uint64_t last() const { return rank_of(form_.rules.most); }

  // A number's place among all of its type, in order. NaNs lie beyond the infinities.
  std::uint64_t rank_of(std::uint64_t bits) const {
    if (type().is<domain::Float>()) return ((bits & sign()) != 0 ? ~bits : bits | sign()) & mask();
    return (type().is_signed() ? bits ^ sign() : bits) & mask();
  }

  std::uint64_t bits_at(std::uint64_t rank) const {
    if (type().is<domain::Float>()) return ((rank & sign()) != 0 ? rank ^ sign() : ~rank) & mask();
    return rank_of(rank);
  }

  std::uint64_t drawn(MutationSource& entropy) const {
    const std::uint64_t span = last() - first();
    if (entropy.one_in(2)) {
      const std::uint64_t step = entropy.one_in(2) ? 0 : std::min(entropy.of_any_magnitude(8), span);
      return bits_at(entropy.one_in(2) ? first() + step : last() - step);
    }
    // Most floats are tiny, so an even draw among them is no even draw from the range.
    if (!type().is<domain::Float>() || entropy.one_in(4)) return bits_at(first() + entropy.below(span));
    const double share = std::ldexp(static_cast<double>(entropy.bits()), -64);
    return type().size.after == sizeof(float) ? between<float, std::uint32_t>(share)
                                              : between<double, std::uint64_t>(share);
  }

  template <class Real, class Bits>
  std::uint64_t between(double share) const {
    const auto real_of = [](std::uint64_t bits) { return std::bit_cast<Real>(static_cast<Bits>(bits)); };
    return std::bit_cast<Bits>(
        std::lerp(real_of(form_.rules.least), real_of(form_.rules.most), static_cast<Real>(share)));
  }
};

std::uint64_t length_of(const Value& run, const Form& buffer, const Domains& domains) {
  return run.state == State::Present ? Elements(buffer, domains).count(run) : 0;
}

void resize(Value& run, std::uint64_t length, const Form& buffer, const Domains& domains) {
  if (run.state == State::Present) Elements(buffer, domains).resize(run, length);
}

class LengthInRange final : public Wrapper {
 public:
  using Wrapper::Wrapper;

  Value simplest() const override {
    Value run = plain_->simplest();
    fit(run);
    return run;
  }

  bool accepts(const Value& run) const override { return plain_->accepts(run) && length(run) == allowed_length(run); }

  void mutate(Value& run, MutationSource& entropy) const override {
    plain_->mutate(run, entropy);
    fit(run);
  }

 private:
  std::uint64_t length(const Value& run) const { return length_of(run, form_, domains_); }
  std::uint64_t allowed_length(const Value& run) const {
    return std::clamp(length(run), form_.rules.least, form_.rules.most);
  }
  void fit(Value& run) const { resize(run, allowed_length(run), form_, domains_); }
};

class Ignored final : public Wrapper {
 public:
  using Wrapper::Wrapper;

  void load(const std::byte*, Memory&, Value& value) const override { value.reset(State::Unseen); }
  std::string print(const Value& value) const override {
    return value.state == State::Unseen ? "(ignored)" : plain_->print(value);
  }
  std::string print_outcome(const Value& value, const Value&) const override { return print(value); }
};

class SignOnly final : public Wrapper {
 public:
  using Wrapper::Wrapper;

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    const Form& type = contract().type_in(form_, memory.side);
    const std::uint64_t size = form_.size[memory.side];
    memory.require_initialised(place, size);
    const std::uint64_t bits = load_bits(place, size);
    value.reset(State::Present);
    value.bits = type.is_signed() && sign_extend(bits, size * 8) < 0 ? ~0ULL : std::min<std::uint64_t>(bits, 1);
  }

  std::string print_outcome(const Value& value, const Value&) const override {
    return value.bits == 0 ? "0" : (value.bits == 1 ? "a positive number" : "a negative number");
  }
};

// A Retyped float is read as a double, whatever it was.
class Tolerant final : public Wrapper {
 public:
  using Wrapper::Wrapper;

  void load(const std::byte* place, Memory& memory, Value& value) const override {
    plain_->load(place, memory, value);
    make_near(
        is_single() ? std::bit_cast<float>(static_cast<std::uint32_t>(value.bits)) : std::bit_cast<double>(value.bits),
        form_.rules.tolerance, value);
  }

  std::string print(const Value& value) const override {
    if (value.state != State::Near) return plain_->print(value);
    if (!is_single()) return print_double(value);
    return plain_->print({.bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(value.bits)))});
  }
  std::string print_outcome(const Value& value, const Value&) const override { return print(value); }

 private:
  bool is_single() const { return form_.is<domain::Float>() && form_.size.after == sizeof(float); }
};

}  // namespace

std::unique_ptr<Domain> ruled(std::unique_ptr<Domain> plain, FormId id, const Domains& domains) {
  const auto wrap_if = [&]<class Rule>(bool applies, std::type_identity<Rule>) {
    if (applies) plain = std::make_unique<Rule>(std::move(plain), id, domains);
  };
  const Form& form = domains.contract()[id];
  const AppliedRules& rules = form.rules;
  wrap_if(rules.has_range && form.is<domain::Pointer>(), std::type_identity<LengthInRange>());
  wrap_if(rules.has_range && !form.is<domain::Pointer>(), std::type_identity<NumberInRange>());
  wrap_if(rules.tolerance.is_set(), std::type_identity<Tolerant>());
  wrap_if(rules.is_sign_only, std::type_identity<SignOnly>());
  wrap_if(rules.is_ignored && !form.is<domain::Callback>(), std::type_identity<Ignored>());
  return plain;
}

bool are_even(const Value& record, const Form& form, const Domains& domains) {
  const auto length = [&](std::size_t member) {
    return length_of(record.items[member], domains.contract()[form.members()[member].form], domains);
  };
  for (std::size_t i = 0; i < form.members().size(); ++i) {
    if (form.members()[i].is_as_long && record.items[i].state == State::Present &&
        length(i) != length(form.members()[i].partner))
      return false;
  }
  return true;
}

void even_out(Value& record, std::size_t changed, const Form& form, const Domains& domains) {
  const auto buffer = [&](std::size_t member) -> const Form& {
    return domains.contract()[form.members()[member].form];
  };
  const std::size_t leader = form.members()[changed].is_as_long ? form.members()[changed].partner : changed;
  const auto follows = [&](const domain::Member& member) { return member.is_as_long && member.partner == leader; };
  if (std::ranges::none_of(form.members(), follows)) return;
  const auto all_take = [&](std::uint64_t length) {
    bool is_taken = true;
    for (std::size_t i = 0; i < form.members().size(); ++i) {
      if (i != leader && !follows(form.members()[i])) continue;
      resize(record.items[i], length, buffer(i), domains);
      is_taken &= domains[form.members()[i].form].accepts(record.items[i]);
    }
    return is_taken && length_of(record.items[leader], buffer(leader), domains) == length;
  };
  // One buffer may allow a length that another does not.
  const std::size_t model = record.items[changed].state == State::Present ? changed : leader;
  if (!all_take(length_of(record.items[model], buffer(model), domains))) all_take(buffer(leader).rules.least);
}

void shorten_together(Value& record, const Form& form, const Domains& domains, const StillShows& still_shows) {
  for (const domain::Member& member : form.members()) {
    if (!member.is_as_long) continue;
    const Form& leader = domains.contract()[form.members()[member.partner].form];
    const auto length = [&] { return length_of(record.items[member.partner], leader, domains); };
    for (std::uint64_t cut = length(); cut > 0;) {
      Value shorter = record;
      resize(shorter.items[member.partner], length() - cut, leader, domains);
      even_out(shorter, member.partner, form, domains);
      cut = try_instead(record, std::move(shorter), still_shows) ? std::min(cut, length()) : cut / 2;
    }
  }
}

}  // namespace equiv::harness
