#include "harness/fuzzing/translation.h"

#include <algorithm>
#include <stdexcept>

#include "core/model/aliases.h"
#include "harness/values/elements.h"

namespace equiv::harness {
namespace {

constexpr int kDeepest = 64;

// It throws what an index that is out of range does, since in a damaged contract that means the same.
void require(bool has_counterpart) {
  if (!has_counterpart) throw std::out_of_range("the input has no counterpart");
}

// The old version takes the thing itself, and only the new one a reference to it.
bool is_wrapped(const Form& form) { return form.is<domain::Pointer>() && form.is_by_value().before; }

// What tells an operation from the others. One that sets or reads fields has no symbol of its own.
std::string identity_of(const Contract& contract, const Operation& operation) {
  if (!operation.accesses_fields()) return operation.symbol.before;
  const std::vector<domain::Member>& members = contract[operation.arguments].members();
  std::string identity = contract[members.at(0).form].name;
  if (operation.kind == Operation::Kind::Get)
    return identity + (contract[operation.result].is<domain::Record>() ? " fields" : " elements");
  for (const domain::Member& field : contract[members.at(1).form].members())
    identity += ' ' + std::to_string(field.bit_offset.before);
  return identity;
}

class Translator {
 public:
  Translator(const Contract& from, const InputDomain& to)
      : from_(from), to_(to.contract()), domains_(to.parts()), translation_{.input = to.simplest()} {}

  InputTranslator translate(const Value& input) && {
    std::vector<Value>& parts = translation_.input.items;
    parts[kArguments] = carry_calls(input.items.at(kArguments));
    for (std::size_t i = 0; i < to_.globals.size(); ++i) {
      const auto was = std::ranges::find(from_.globals, to_.globals[i].symbol, &Contract::Global::symbol);
      if (was == from_.globals.end()) continue;
      const Value& value = input.items.at(kGlobals).items.at(was - from_.globals.begin());
      if (value.state != State::Absent) parts[kGlobals].items[i] = carry(was->form, to_.globals[i].form, value);
    }
    for (std::size_t i = 0; i < to_.stubs.size(); ++i) {
      const auto was = std::ranges::find(from_.stubs, to_.stubs[i].symbol, &Contract::Stub::symbol);
      if (was == from_.stubs.end()) continue;
      parts[kStubs].items[i] =
          carry(was->form, to_.stubs[i].form, input.items.at(kStubs).items.at(was - from_.stubs.begin()));
    }
    return std::move(translation_);
  }

 private:
  Contract& widened() { return translation_.widened ? *translation_.widened : translation_.widened.emplace(to_); }

  Value carry_calls(const Value& calls) {
    if (!from_.is_sequence()) {
      Value arguments = carry(from_.arguments, to_.arguments, calls);
      return to_.is_sequence() ? Value{.items = {{.bytes = "\1", .items = {arguments}}}} : arguments;
    }
    if (!to_.is_sequence()) {
      require(calls.items.size() == 1 && calls.items.front().bits == 0);
      return carry(from_.arguments, to_.arguments, calls.items.front().items.at(0));
    }
    Value steps;
    for (const Value& step : calls.items) {
      const Operation& was = from_.operations.at(step.bits);
      const std::size_t index = step.bits == 0 ? 0 : counterpart_of(was);
      steps.items.push_back({.bits = index,
                             .bytes = step.bytes,
                             .items = {carry(was.arguments, to_.operations[index].arguments, step.items.at(0))}});
    }
    return steps;
  }

  std::size_t counterpart_of(const Operation& was) const {
    const std::string identity = identity_of(from_, was);
    const auto found = std::find_if(to_.operations.begin() + 1, to_.operations.end(), [&](const Operation& is) {
      return is.kind == was.kind && identity_of(to_, is) == identity;
    });
    require(found != to_.operations.end());
    return found - to_.operations.begin();
  }

  Value carry(FormId from, FormId to, const Value& value, int depth = 0) {
    const Form& was = from_[from];
    const Form& is = to_[to];
    require(++depth < kDeepest);
    if (was.is<domain::Hidden>() || is.is<domain::Hidden>()) return domains_[to].simplest();
    if (is_wrapped(was)) return carry(was.element(), to, only_element(value), depth);
    if (is_wrapped(is)) {
      Value wrapped;
      Elements(is, domains_).assign(wrapped, {carry(from, is.element(), value, depth)});
      return wrapped;
    }
    if (was.is_number() && is.is_number()) return {.state = value.state, .bits = value.bits};
    require(was.is_same_kind(is));
    if (value.state == State::Absent && !is.is_nullable()) widened().forms[to].set_nullable(true);
    if (value.state != State::Present || is.is<domain::Variadic>()) return value;
    if (is.is<domain::Record, domain::Interface>()) return carry_record(was, to, value, depth);
    if (is.is<domain::Pointer>())
      translation_.is_exact &= have_same_layout(was.as<domain::Pointer>(), is.as<domain::Pointer>());
    if (was.points_to(PointerExtent::Handle) || is.points_to(PointerExtent::Handle)) return domains_[to].simplest();
    return carry_parts(was, is, value, depth);
  }

  static bool have_same_layout(const domain::Pointer& was, const domain::Pointer& is) {
    return was.extent == is.extent && was.is_terminated == is.is_terminated && was.is_output_only == is.is_output_only;
  }

  Value carry_parts(const Form& was, const Form& is, const Value& value, int depth) {
    const bool has_members = is.is_standard() && !is.members().empty();
    if (!value.bytes.empty() && !is.is<domain::Stream>()) require(is_packed(to_[is.element()]));
    Value carried{.bits = value.bits, .bytes = value.bytes};
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      carried.items.push_back(has_members ? carry(was.members().at(value.bits + i).form,
                                                  is.members().at(value.bits + i).form, value.items[i], depth)
                                          : carry(was.element(), is.element(), value.items[i], depth));
    }
    return carried;
  }

  // Parameters pair by position. A field pairs by name, or else by where the old version has it.
  static const domain::Member* forerunner(const Form& was, const Form& is, std::size_t position) {
    if (is.name.empty()) return position < was.members().size() ? &was.members()[position] : nullptr;
    const domain::Member& member = is.members()[position];
    auto found = std::ranges::find(was.members(), member.name, &domain::Member::name);
    if (found == was.members().end())
      found = std::ranges::find(was.members(), member.bit_offset.before,
                                [](const domain::Member& one) { return one.bit_offset.before; });
    return found != was.members().end() ? &*found : nullptr;
  }

  Value carry_record(const Form& was, FormId to, const Value& value, int depth) {
    const Form& is = to_[to];
    const auto is_paired = [](const domain::Member& member) { return member.role != Role::Added; };
    const std::size_t paired = std::ranges::count_if(was.members(), is_paired);
    // A default that both versions now share is stated instead of left out.
    Value carried{.bits = std::min(value.bits, or_default(is.get_if<domain::Record>()).count),
                  .items = std::vector<Value>(is.members().size())};
    for (std::size_t i = 0; i < is.members().size() && is_paired(is.members()[i]); ++i) {
      const domain::Member& member = is.members()[i];
      const domain::Member* earlier = forerunner(was, is, i);
      require(earlier != nullptr && (member.has_own_value() ? earlier->has_own_value() : member.role == earlier->role));
      const Value& item = value.items.at(earlier - was.members().data());
      if (!member.has_own_value() || item.state == State::Alias) {
        carried.items[i] = item;
      } else {
        const bool is_left_out = i + value.bits >= paired;
        carried.items[i] =
            carry(earlier->form, member.form, is_left_out ? Value{.bits = earlier->default_bits.before} : item, depth);
      }
      keep_ties(*earlier, item, to, i);
    }
    return carried;
  }

  void keep_ties(const domain::Member& was, const Value& item, FormId record, std::size_t position) {
    const domain::Member& is = to_[record].members()[position];
    const bool aliases = item.state == State::Alias && !is_inner_pointer(item) && is.role != Role::MayAlias;
    const bool overlaps = item.bits != 0 && was.may_overlap && !is.may_overlap;
    const bool is_negative = item.bits != 0 && was.may_be_negative && !is.may_be_negative;
    if (!aliases && !overlaps && !is_negative) return;
    require(to_[record].is<domain::Record>());
    const std::vector<domain::Member>& members = to_[record].members();
    require(is_negative || to_[members.at(was.partner).form].is_same_kind(to_[is.form]));
    domain::Member& member = widened().forms[record].as<domain::Record>().members[position];
    if (aliases) member.role = Role::MayAlias;
    if (!is_negative) member.partner = was.partner;
    member.may_overlap |= overlaps;
    member.may_be_negative |= is_negative;
  }

  const Contract& from_;
  const Contract& to_;
  const Domains& domains_;
  InputTranslator translation_;
};

}  // namespace

std::optional<InputTranslator> translate(const Value& input, const Contract& from, const InputDomain& to) try {
  return Translator(from, to).translate(input);
} catch (const std::out_of_range&) {
  return std::nullopt;
}

}  // namespace equiv::harness
