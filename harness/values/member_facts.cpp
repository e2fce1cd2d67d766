#include "harness/values/member_facts.h"

#include <algorithm>
#include <cmath>

#include "core/model/text.h"
#include "harness/values/comparator.h"
#include "harness/values/elements.h"

namespace equiv::harness {
namespace {

constexpr int kLongestPadded = 4096;

bool is_run(const Form& form) { return form.run() && !holds_at_most_one(form.family()); }

void assign(Number number, const Form& form, Value& value) {
  if (form.is<domain::Float>() || (form.is<domain::Integer>() && std::abs(number) < 0x1p63L))
    value.bits = bits_of(form, number);
}

// A comparator may look at no more than the first byte behind a pointer, which is padding if none was given.
bool may_tie(const Value& a, const Value& b) {
  return a.items == b.items && (a.bytes.empty() || b.bytes.empty() || a.bytes.front() == b.bytes.front());
}

// A number near `number` that meets the fact in the place of that operand.
Number fitted(Number number, const InputFact& fact, bool is_first, Number other) {
  const Number gap = fact.claim == Claim::Less ? 1 : 0;
  switch (fact.claim) {
    case Claim::Less:
    case Claim::AtMost: return is_first ? other - gap : other + gap;
    case Claim::Unequal: return other + 1;
    case Claim::MultipleOf: return is_first && other != 0 ? number - std::fmod(number, other) : 1;
    case Claim::PowerOfTwo: return number >= 1 ? std::exp2(std::floor(std::log2(number))) : 1;
    default: return 0;
  }
}

// The members of one record of an input. V is Value or const Value.
template <class V>
class Members {
 public:
  Members(const Form& form, V& record, const Domains& domains) : form_(form), record_(record), domains_(domains) {}

  std::optional<Number> evaluate(const Operand& operand) const {
    if (operand.kind == Operand::Kind::Number) return operand.number;
    if (operand.kind != Operand::Kind::Member) return std::nullopt;
    const domain::Member& member = form_.members()[operand.member];
    if (member.role == Role::End) return std::nullopt;
    if (member.may_be_negative && record_.items[operand.member].bits != 0) return -1;
    const auto [form, value] = target_of(operand);
    if (counts_as_its_target(member, *value))
      return number_of(domains_.contract()[form->element()], Elements(*form, domains_).at(*value, 0),
                       domains_.contract());
    if (!is_run(*form)) return number_of(*form, *value, domains_.contract());
    if (value->state == State::Absent) return 0;
    return has_own_length(*form, *value) ? std::optional<Number>(Elements(*form, domains_).count(*value))
                                         : std::nullopt;
  }

  bool meet(const InputFact& fact) const {
    if (is_about_numbers(fact.claim)) return numbers_meet(fact, [&](const Operand& one) { return evaluate(one); });
    if (fact.claim == Claim::Strides) return evaluate(fact.operands.front()).value_or(1) > 0;
    if (fact.claim == Claim::Total) return distinct(fact).size() == elements_of(fact).size();
    if (fact.claim == Claim::NotNull) return record_.items[fact.operands.front().member].state != State::Absent;
    if (fact.claim == Claim::Ascending || fact.claim == Claim::Descending)
      return std::ranges::is_sorted(elements_of(fact), comes_before(fact));
    if (fact.claim != Claim::Apart) return true;
    for (std::size_t i = 0; i < form_.members().size(); ++i) {
      const Value& item = record_.items[i];
      if (item.state == State::Alias || (form_.members()[i].may_overlap && item.bits != 0)) return false;
    }
    return true;
  }

  void conform_to(const InputFact& fact) const {
    if (meet(fact)) return;
    if (fact.claim == Claim::Ascending || fact.claim == Claim::Descending) {
      const auto [form, run] = target_of(fact.operands.front());
      std::vector<Value> elements = elements_of(fact);
      std::ranges::sort(elements, comes_before(fact));
      return Elements(*form, domains_).assign(*run, std::move(elements));
    }
    if (fact.claim == Claim::Total) {
      const auto [form, run] = target_of(fact.operands.front());
      return Elements(*form, domains_).assign(*run, distinct(fact));
    }
    if (fact.claim == Claim::Strides) record_.items[fact.operands.front().member].bits = 1;
    auto moved = std::ranges::find(fact.operands, Operand::Kind::Member, &Operand::kind);
    if (!is_about_numbers(fact.claim) || moved == fact.operands.end()) return;
    if (can_be_padded(fact)) moved = fact.operands.end() - 1;
    const bool is_first = moved == fact.operands.begin();
    const Number number =
        fitted(*evaluate(*moved), fact, is_first, *evaluate(is_first ? fact.operands.back() : fact.operands.front()));
    const auto [form, value] = target_of(*moved);
    if (counts_as_its_target(form_.members()[moved->member], *value)) {
      Value target;
      assign(number, domains_.contract()[form->element()], target);
      return Elements(*form, domains_).assign(*value, {target});
    }
    if (!is_run(*form)) return assign(number, *form, *value);
    if (has_own_length(*form, *value) && number >= 0 && number <= kLongestPadded)
      Elements(*form, domains_).resize(*value, static_cast<std::uint64_t>(number));
  }

 private:
  // A length stands for its buffer, and a reference for its container.
  std::pair<const Form*, V*> target_of(const Operand& operand) const {
    const domain::Member& member = form_.members()[operand.member];
    const std::uint32_t position = member.role == Role::Length ? member.partner : operand.member;
    const Form& form = domains_.contract()[form_.members()[position].form];
    V& value = record_.items[position];
    if (form.points_to(PointerExtent::One) && value.state == State::Present &&
        is_run(domains_.contract()[form.element()]) && !value.items.empty())
      return {&domains_.contract()[form.element()], &value.items.front()};
    return {&form, &value};
  }

  // A reference to a number does, and so does a size that is passed by its address.
  bool counts_as_its_target(const domain::Member& member, const Value& value) const {
    const Form& form = domains_.contract()[member.form];
    return form.points_to(PointerExtent::One) && value.state == State::Present &&
           !is_run(domains_.contract()[form.element()]) &&
           (form.name.ends_with('&') || has_word(member.name, "len length size"));
  }

  // A size that its buffer falls short of is kept, since the search may have worked to find it.
  bool can_be_padded(const InputFact& fact) const {
    return fact.claim == Claim::AtMost && fact.operands.back().kind == Operand::Kind::Member &&
           target_of(fact.operands.back()).first->points_to(PointerExtent::Guessed) &&
           evaluate(fact.operands.front()) <= kLongestPadded;
  }

  static bool has_own_length(const Form& form, const Value& value) {
    return value.state == State::Present && (form.is<domain::Container>() || form.run()->varies_in_length());
  }

  std::vector<Value> elements_of(const InputFact& fact) const {
    const auto [form, run] = target_of(fact.operands.front());
    std::vector<Value> elements;
    if (!is_run(*form) || run->state != State::Present) return elements;
    const Elements all(*form, domains_);
    for (std::uint64_t i = 0; i < all.count(*run); ++i) elements.push_back(all.at(*run, i));
    return elements;
  }

  // Less each that is equal to the one before it; or, among pointers, that a comparator may take for any earlier one.
  std::vector<Value> distinct(const InputFact& fact) const {
    std::vector<Value> elements = elements_of(fact);
    elements.erase(std::ranges::unique(elements).begin(), elements.end());
    if (elements.empty()) return elements;
    const Form& element = domains_.contract()[target_of(fact.operands.front()).first->element()];
    if (!element.is<domain::Pointer>()) return elements;
    std::vector<Value> kept;
    for (const Value& pointer : elements) {
      if (std::ranges::none_of(kept, [&](const Value& other) { return may_tie(pointer, other); }))
        kept.push_back(pointer);
    }
    return kept;
  }

  auto comes_before(const InputFact& fact) const {
    return [&run = *target_of(fact.operands.front()).first, &contract = domains_.contract(),
            is_ascending = fact.claim == Claim::Ascending](const Value& a, const Value& b) {
      const Form& element = contract[run.element()];
      return std::is_lt(is_ascending ? order_of(element, a, b, contract) : order_of(element, b, a, contract));
    };
  }

  const Form& form_;
  V& record_;
  const Domains& domains_;
};

}  // namespace

bool numbers_meet(const InputFact& fact, const Evaluate& evaluate) {
  if (!is_about_numbers(fact.claim)) return true;
  const std::optional<Number> a = evaluate(fact.operands.front());
  const std::optional<Number> b = fact.operands.size() > 1 ? evaluate(fact.operands.back()) : a;
  if (!a || !b) return true;
  int exponent = 0;
  switch (fact.claim) {
    case Claim::Less: return *a < *b;
    case Claim::AtMost: return *a <= *b;
    // As in C, a negative number equals the size_t that it converts to.
    case Claim::Unequal: return *a != *b && std::abs(*a - *b) != 0x1p64L;
    case Claim::MultipleOf: return *b != 0 && std::fmod(*a, *b) == 0;
    case Claim::PowerOfTwo: return std::frexp(*a, &exponent) == 0.5;
    default: return std::isfinite(*a);
  }
}

std::optional<Number> evaluate_in(const Value& record, const Operand& operand, const Form& form,
                                  const Domains& domains) {
  return Members(form, record, domains).evaluate(operand);
}

bool members_meet(const Value& record, const InputFact& fact, const Form& form, const Domains& domains) {
  return Members(form, record, domains).meet(fact);
}

void conform_members(Value& record, const InputFact& fact, const Form& form, const Domains& domains) {
  Members(form, record, domains).conform_to(fact);
}

}  // namespace equiv::harness
