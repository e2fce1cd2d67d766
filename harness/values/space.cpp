#include "harness/values/space.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "harness/values/number.h"

namespace equiv::harness {
namespace {

constexpr std::uint64_t kMostCounted = 1ULL << 32;
constexpr std::uint64_t kLongestRun = 256;

Value& at_path(const InputAxis& axis, Value& input) {
  Value* value = &input;
  for (const std::size_t index : axis.path) value = &value->items[index];
  return *value;
}

// From 0 to `last`, each exactly as likely as another.
std::uint64_t draw_up_to(std::uint64_t last, MutationSource& entropy) {
  for (;;) {
    if (const std::uint64_t drawn = entropy.bits() & low_mask(std::bit_width(last)); drawn <= last) return drawn;
  }
}

// Each element more makes for that many times as many runs, and so a length that much likelier.
std::uint64_t draw_length(const InputAxis& axis, MutationSource& entropy) {
  const auto [least, most] = *axis.lengths;
  if (axis.last == 0) return least + draw_up_to(most - least, entropy);
  std::uint64_t length = most;
  while (least < most && draw_up_to(axis.last, entropy) == 0) length = length == least ? most : length - 1;
  return length;
}

std::uint64_t draw_real(const Form& type, const AppliedRules& range, MutationSource& entropy) {
  const auto real_of = [&](std::uint64_t bits) { return static_cast<double>(number_in(type, bits)); };
  const double share = std::ldexp(static_cast<double>(entropy.bits() >> 11), -53);
  return bits_of(type, std::lerp(real_of(range.least), real_of(range.most), share));
}

// It stops counting past kMostCounted.
std::uint64_t times(std::uint64_t a, std::uint64_t b) {
  return static_cast<std::uint64_t>(std::min<unsigned __int128>(static_cast<unsigned __int128>(a) * b, kMostCounted));
}

std::uint64_t runs_of(const InputAxis& axis, std::uint64_t length) {
  std::uint64_t count = 1;
  while (length-- > 0) count = times(count, std::min(axis.last, kMostCounted) + 1);
  return count;
}

InputAxis::Lengths lengths_of(const InputAxis& axis) { return axis.lengths.value_or(InputAxis::Lengths{1, 1}); }

std::uint64_t size_of(const InputAxis& axis) {
  if (axis.is_real) return kMostCounted;
  std::uint64_t count = 0;
  for (auto [length, most] = lengths_of(axis); length <= most; ++length) count += runs_of(axis, length);
  return count;
}

}  // namespace

std::optional<InputSpace> InputSpace::around(const Value& witness, const InputDomain& inputs) {
  const Contract& contract = inputs.contract();
  const auto has_answers = [&](const Contract::Stub& stub) { return inputs.parts().callback(stub.form).has_choices(); };
  if (contract.is_sequence() || std::ranges::any_of(contract.stubs, has_answers)) return std::nullopt;
  InputSpace space(inputs, witness);
  if (!space.add({.form = contract.arguments, .path = {kArguments}, .bit_offset = 0}, witness.items[kArguments]))
    return std::nullopt;
  for (std::size_t i = 0; i < contract.globals.size(); ++i) {
    const Contract::Global& global = contract.globals[i];
    if (!global.is_input) continue;
    Value& value = space.origin_.items[kGlobals].items[i] = inputs.parts()[global.form].simplest();
    if (!space.add({.name = global.name, .form = global.form, .path = {kGlobals, i}}, value)) return std::nullopt;
  }
  return space;
}

bool InputSpace::add(InputAxis axis, const Value& value) {
  const Form& form = domains_->contract()[axis.form];
  if (form.is_unfilled()) return true;
  if (value.state != State::Present) return false;
  if (form.is<domain::Record>()) return add_record(axis, value);
  if (form.is<domain::Array, domain::Pointer>()) return add_run(std::move(axis), value);
  return add_number(std::move(axis));
}

bool InputSpace::add_number(InputAxis axis) {
  const Contract& contract = domains_->contract();
  const Form& form = contract[axis.form];
  const Form& type = contract.type_in(form, Side::Old);
  const domain::Enum& enumeration = or_default(type.get_if<domain::Enum>());
  if (!type.is_number() || enumeration.is_flag_set || enumeration.unnamed_values == Likelihood::Likely) return false;
  if (axis.width == 0) axis.width = type.size.before * 8;
  if (type.is<domain::Bool>()) axis.width = 1;
  axis.is_ranged = form.rules.has_range;
  if (type.is<domain::Enum>()) {
    for (const domain::Enumerator& entry : enumeration.enumerators) {
      if (!entry.only_counts) axis.enumerators.push_back(entry.value.before);
    }
    std::ranges::sort(axis.enumerators);
    axis.enumerators.erase(std::ranges::unique(axis.enumerators).begin(), axis.enumerators.end());
    axis.last = axis.enumerators.size() - 1;
  } else if (axis.is_ranged) {
    axis.is_real = type.is<domain::Float>();
    if (!std::isfinite(number_in(type, form.rules.least)) || !std::isfinite(number_in(type, form.rules.most)))
      return false;
    axis.first = form.rules.least & low_mask(axis.width);
    axis.last = (form.rules.most - form.rules.least) & low_mask(axis.width);
  } else {
    if (type.is<domain::Integer>() && type.is_signed()) axis.first = 1ULL << (axis.width - 1);
    axis.last = low_mask(axis.width);
  }
  axes_.push_back(std::move(axis));
  return true;
}

bool InputSpace::add_record(const InputAxis& record, const Value& value) {
  const Form& form = domains_->contract()[record.form];
  if (form.as<domain::Record>().count > 0) return false;
  for (std::size_t i = 0; i < form.members().size(); ++i) {
    const domain::Member& member = form.members()[i];
    const bool is_odd = (member.may_overlap || member.may_be_negative) && value.items[i].bits != 0;
    if (is_odd || !member.dimensions.empty()) return false;
    if (!member.has_own_value()) continue;
    InputAxis axis{.name = record.name + (record.name.empty() || record.name.ends_with("->") ? "" : ".") + member.name,
                   .form = member.form,
                   .path = record.path,
                   .width = member.bit_width};
    axis.path.push_back(i);
    if (record.bit_offset) axis.bit_offset = *record.bit_offset + member.bit_offset.before;
    if (!add(std::move(axis), value.items[i])) return false;
  }
  return true;
}

bool InputSpace::add_run(InputAxis axis, const Value& value) {
  using enum domain::PointerExtent;
  const Form& form = domains_->contract()[axis.form];
  const domain::ElementSequence run = form.run().value();
  const bool is_one = run.extent == One;
  axis.bit_offset.reset();
  axis.form = form.element();
  if (is_one && domains_->contract()[form.element()].is<domain::Record>()) {
    axis.name += form.name.ends_with('*') ? "->" : "";
    axis.path.push_back(0);
    return add(std::move(axis), value.items.front());
  }
  if (is_one) {
    axis.lengths = {1, 1};
  } else if (run.extent == Counted) {
    axis.lengths = {run.count, run.count};
  } else if (form.rules.has_range) {
    axis.lengths = {form.rules.least, form.rules.most};
  } else {
    return false;
  }
  if (axis.lengths->most > kLongestRun || !add_number(std::move(axis))) return false;
  if (InputAxis& added = axes_.back(); run.is_terminated) {
    added.is_text = true;
    added.first = 1;
    --added.last;
  }
  return true;
}

std::optional<std::uint64_t> InputSpace::size() const {
  std::uint64_t count = 1;
  for (const InputAxis& axis : axes_) count = times(count, size_of(axis));
  return count < kMostCounted ? std::optional(count) : std::nullopt;
}

template <class NextBits>
void InputSpace::fill(const InputAxis& axis, std::uint64_t length, const NextBits& next_bits, Value& input) const {
  Value& value = at_path(axis, input);
  if (!axis.lengths) {
    value.bits = next_bits();
  } else if (const Form& element = domains_->contract()[axis.form]; is_packed(element)) {
    const std::uint64_t size = element.size.before;
    value.bytes.resize(length * size);
    for (std::uint64_t i = 0; i < length; ++i) store_bits(next_bits(), &value.bytes[i * size], size);
  } else {
    value.items.resize(length);
    for (Value& item : value.items) item.bits = next_bits();
  }
}

void InputSpace::set_to(std::uint64_t index, Value& input) const {
  for (const InputAxis& axis : axes_) {
    std::uint64_t rest = index % size_of(axis);
    index /= size_of(axis);
    std::uint64_t length = lengths_of(axis).least;
    while (rest >= runs_of(axis, length)) rest -= runs_of(axis, length++);
    fill(
        axis, length, [&] { return axis.bits_at(std::exchange(rest, rest / (axis.last + 1)) % (axis.last + 1)); },
        input);
  }
}

void InputSpace::draw(MutationSource& entropy, Value& input) const {
  for (const InputAxis& axis : axes_) {
    const auto next_bits = [&] {
      if (!axis.is_real) return axis.bits_at(draw_up_to(axis.last, entropy));
      const Form& form = domains_->contract()[axis.form];
      return draw_real(domains_->contract().type_in(form, Side::Old), form.rules, entropy);
    };
    fill(axis, axis.lengths ? draw_length(axis, entropy) : 1, next_bits, input);
  }
}

std::uint64_t InputSpace::position_in(const InputAxis& axis, Value input) {
  return axis.position_of(at_path(axis, input).bits);
}

void InputSpace::set_number(const InputAxis& axis, std::uint64_t position, Value& input) {
  at_path(axis, input).bits = axis.bits_at(position);
}

}  // namespace equiv::harness
