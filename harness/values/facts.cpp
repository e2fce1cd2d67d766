#include "harness/values/facts.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/model/text.h"
#include "harness/values/comparator.h"
#include "harness/values/elements.h"
#include "harness/values/number.h"

namespace equiv::harness {
namespace {

using Claim = Fact::Claim;
using Operand = Fact::Operand;
using State = Value::State;

// Nothing stands for what cannot be told, which breaks no fact.
using MaybeNumber = std::optional<Number>;
using Evaluate = std::function<MaybeNumber(const Operand&)>;

constexpr int kVariations = 12;
constexpr int kLongestPadded = 4096;

bool is_run(const Form& form) { return form.run() && !holds_at_most_one(form.family()); }

void assign(Number number, const Form& form, Value& value) {
  if (form.is<domain::Float>() || (form.is<domain::Integer>() && std::abs(number) < 0x1p63L))
    value.bits = bits_of(form, number);
}

bool numbers_meet(const Fact& fact, const Evaluate& evaluate) {
  if (!is_about_numbers(fact.claim)) return true;
  const MaybeNumber a = evaluate(fact.operands.front());
  const MaybeNumber b = fact.operands.size() > 1 ? evaluate(fact.operands.back()) : a;
  if (!a || !b) return true;
  int exponent = 0;
  switch (fact.claim) {
    case Claim::Less: return *a < *b;
    case Claim::AtMost: return *a <= *b;
    case Claim::Unequal: return *a != *b;
    case Claim::MultipleOf: return *b != 0 && std::fmod(*a, *b) == 0;
    case Claim::PowerOfTwo: return std::frexp(*a, &exponent) == 0.5;
    default: return std::isfinite(*a);
  }
}

// A number near `number` that meets the fact in the place of that operand.
Number fitted(Number number, const Fact& fact, bool is_first, Number other) {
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

  MaybeNumber evaluate(const Operand& operand) const {
    if (operand.kind == Operand::Kind::Number) return operand.number;
    if (operand.kind != Operand::Kind::Member) return std::nullopt;
    const domain::Member& member = form_.members()[operand.member];
    if (member.role == domain::Member::Role::End) return std::nullopt;
    if (member.may_be_negative && record_.items[operand.member].bits != 0) return -1;
    const auto [form, value] = target_of(operand);
    if (counts_as_its_target(member, *value))
      return number_of(domains_.contract()[form->element()], Elements(*form, domains_).at(*value, 0),
                       domains_.contract());
    if (!is_run(*form)) return number_of(*form, *value, domains_.contract());
    if (value->state == State::Absent && member.role == domain::Member::Role::Length) return 0;
    return has_own_length(*form, *value) ? MaybeNumber(Elements(*form, domains_).count(*value)) : std::nullopt;
  }

  bool meet(const Fact& fact) const {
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

  void conform_to(const Fact& fact) const {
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
    const std::uint32_t position = member.role == domain::Member::Role::Length ? member.partner : operand.member;
    const Form& form = domains_.contract()[form_.members()[position].form];
    V& value = record_.items[position];
    if (form.points_to(domain::Extent::One) && value.state == State::Present &&
        is_run(domains_.contract()[form.element()]) && !value.items.empty())
      return {&domains_.contract()[form.element()], &value.items.front()};
    return {&form, &value};
  }

  // A reference to a number does, and so does a size that is passed by its address.
  bool counts_as_its_target(const domain::Member& member, const Value& value) const {
    const Form& form = domains_.contract()[member.form];
    return form.points_to(domain::Extent::One) && value.state == State::Present &&
           !is_run(domains_.contract()[form.element()]) &&
           (form.name.ends_with('&') || has_word(member.name, "len length size"));
  }

  // A size that its buffer falls short of is kept, since the search may have worked to find it.
  bool can_be_padded(const Fact& fact) const {
    return fact.claim == Claim::AtMost && fact.operands.back().kind == Operand::Kind::Member &&
           target_of(fact.operands.back()).first->points_to(domain::Extent::Guessed) &&
           evaluate(fact.operands.front()) <= kLongestPadded;
  }

  static bool has_own_length(const Form& form, const Value& value) {
    return value.state == State::Present && (form.is<domain::Container>() || form.run()->varies_in_length());
  }

  std::vector<Value> elements_of(const Fact& fact) const {
    const auto [form, run] = target_of(fact.operands.front());
    std::vector<Value> elements;
    if (!is_run(*form) || run->state != State::Present) return elements;
    const Elements all(*form, domains_);
    for (std::uint64_t i = 0; i < all.count(*run); ++i) elements.push_back(all.at(*run, i));
    return elements;
  }

  // Less each that is equal to the one before it.
  std::vector<Value> distinct(const Fact& fact) const {
    std::vector<Value> elements = elements_of(fact);
    elements.erase(std::ranges::unique(elements).begin(), elements.end());
    return elements;
  }

  auto comes_before(const Fact& fact) const {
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

// The flags nearest to a comparator's own that meet the fact.
std::uint64_t conforming_flags(std::uint64_t flags, const Fact& fact) {
  if (fact.claim == Claim::Total) return flags & ~ordering::kHasTies;
  return fact.claim == Claim::Ascending ? flags & ~ordering::kDescends : flags | ordering::kDescends;
}

// Visits each record and each callback in a value that has facts, with the name of the member that holds it.
template <class V, class Visit>
void walk(FormId id, V& value, std::string_view name, const Contract& contract, const Visit& visit) {
  const Form& form = contract[id];
  if (value.state != State::Present) return;
  const bool has_members = form.is<domain::Record, domain::Interface>();
  if (has_members && value.items.size() < form.members().size()) return;
  if (!form.facts.empty()) visit(form, value, name);
  for (std::size_t i = 0; has_members && i < form.members().size(); ++i)
    walk(form.members()[i].form, value.items[i], form.members()[i].name, contract, visit);
  if (!is_run(form) && !form.is<domain::Callback>() && form.family() != Family::Optional) return;
  for (V& item : value.items) walk(form.element(), item, name, contract, visit);
}

template <class V, class Visit>
void walk_input(V& input, const Contract& contract, const Visit& visit) {
  if (!contract.is_sequence()) walk(contract.arguments, input.items[kArguments], "", contract, visit);
  for (std::size_t i = 0; contract.is_sequence() && i < input.items[kArguments].items.size(); ++i) {
    V& step = input.items[kArguments].items[i];
    walk(contract.operations[step.bits].arguments, step.items.front(), "", contract, visit);
  }
  for (std::size_t i = 0; i < contract.globals.size(); ++i)
    walk(contract.globals[i].form, input.items[kGlobals].items[i], "", contract, visit);
  for (std::size_t i = 0; i < contract.stubs.size(); ++i)
    walk(contract.stubs[i].form, input.items[kStubs].items[i], contract.stubs[i].name, contract, visit);
}

// The label of the object that is the step's first argument, if one is.
std::optional<std::uint64_t> object_of(const Value& step, const Contract& contract) {
  const std::vector<domain::Member>& members = contract[contract.operations[step.bits].arguments].members();
  if (members.empty() || !contract[members.front().form].is<domain::Object>()) return std::nullopt;
  const bool makes_it = contract[members.front().form].is_made_by_call();
  return makes_it ? label_of(step) : arguments_of(step).items.front().bits;
}

// Which of the calls came last before the last step, on the same object if both take one. Null if none did.
const Operand* latest_of(const std::vector<Operand>& calls, std::span<const Value> steps, const Contract& contract) {
  std::optional<std::uint64_t> object = object_of(steps.back(), contract);
  for (std::size_t i = steps.size() - 1; i-- > 0;) {
    const Operation& operation = contract.operations[steps[i].bits];
    const std::optional<std::uint64_t> own = object_of(steps[i], contract);
    const auto call = std::ranges::find(calls, operation.name, &Operand::name);
    if (call != calls.end() && (!object || !own || own == object)) return &*call;
    const bool constructs_it = operation.kind == Operation::Kind::Construct && own && object == label_of(steps[i]) &&
                               arguments_of(steps[i]).items.size() == 1;
    // A copy has the history of its original.
    if (!constructs_it && (operation.name != "operator=" || own != object)) continue;
    if (const Value& source = arguments_of(steps[i]).items.back(); source.state == State::Present) object = source.bits;
  }
  return nullptr;
}

const Fact* call_out_of_turn(const Value& input, const Contract& contract) {
  const std::span steps(input.items[kArguments].items);
  for (std::size_t i = 0; contract.is_sequence() && i < steps.size(); ++i) {
    for (const Fact& fact : contract[contract.operations[steps[i].bits].arguments].facts) {
      if (fact.claim != Claim::Follows && fact.claim != Claim::Precedes) continue;
      const Operand* latest = latest_of(fact.operands, steps.first(i + 1), contract);
      if (latest == (fact.claim == Claim::Follows ? nullptr : fact.operands.data())) return &fact;
    }
  }
  return nullptr;
}

// A project's own assertion says why it aborts. Where the other version faults, any abort says that the input is bad.
bool is_refused_by_abort(const Outcome& before, const Outcome& after) {
  if (before.ending == Ending::Faulted) return after.ending == Ending::Aborted;
  return before.ending == Ending::Aborted &&
         (before.fails_assert() || !before.standard_error.empty() || after.ending == Ending::Faulted);
}

const Form& result_of(const Form& callback, const Contract& contract) {
  return contract[contract[callback.element()].members().front().form];
}

// The facts that take a run to tell.
class RunCheck {
 public:
  RunCheck(const Value& input, const Both<Trace>& traces, const InputDomain& inputs, const RunInput& run)
      : input_(input), traces_(traces), inputs_(inputs), contract_(inputs.parts().contract()), run_(run) {}

  const Fact* broken_by_callback() const {
    const Fact* broken = nullptr;
    walk_input(input_, contract_, [&](const Form& form, const Value& answers, std::string_view name) {
      if (!form.is<domain::Callback>() || form.is_comparator() ||
          contract_[form.element()].members().front().role != domain::Member::Role::Free)
        return;
      for (const Side side : kSides) {
        if (broken == nullptr) broken = broken_by_answers(form, answers, name, traces_[side]);
      }
    });
    return broken;
  }

  const Fact* broken_by_call(const Difference& difference) const {
    for (std::size_t step = 0; step <= difference.step; ++step) {
      const Form& frame = contract_[contract_.is_sequence() ? operation_at(step).arguments : contract_.arguments];
      for (const Fact& fact :
           traces_.before[step].ending != Ending::Skipped ? std::span(frame.facts) : std::span<const Fact>()) {
        if (breaks(fact, frame, step, difference)) return &fact;
      }
    }
    return nullptr;
  }

 private:
  const Operation& operation_at(std::size_t step) const {
    return contract_.operations[input_.items[kArguments].items[step].bits];
  }

  template <class V>
  V& arguments_at(V& input, std::size_t step) const {
    return contract_.is_sequence() ? input.items[kArguments].items[step].items.front() : input.items[kArguments];
  }

  const Fact* broken_by_answers(const Form& form, const Value& answers, std::string_view name,
                                const Trace& trace) const {
    std::size_t turn = 0;
    for (const Outcome& outcome : trace) {
      for (const Value& call : outcome.calls.items) {
        if (!call.bytes.ends_with(name) || call.items.size() != form.members().size()) continue;
        const std::size_t index = answers.bits != 0 ? std::min(turn++, answers.items.size() - 1) : turn++;
        const Value result = index < answers.items.size() ? answers.items[index].items.front() : Value();
        const auto evaluate = [&](const Operand& operand) -> MaybeNumber {
          if (operand.kind == Operand::Kind::Result) return number_of(result_of(form, contract_), result, contract_);
          if (operand.kind == Operand::Kind::Number) return operand.number;
          if (operand.kind == Operand::Kind::Call) return std::nullopt;
          return number_of(contract_[form.members()[operand.member].form], call.items[operand.member], contract_);
        };
        for (const Fact& fact : form.facts) {
          if (!numbers_meet(fact, evaluate)) return &fact;
        }
      }
    }
    return nullptr;
  }

  bool breaks(const Fact& fact, const Form& frame, std::size_t step, const Difference& difference) const {
    const Outcome& before = traces_.before[difference.step];
    const Outcome& after = traces_.after[difference.step];
    const bool is_rejected = before.rejects_input() || after.rejects_input();
    if (fact.claim == Claim::Passes) return step == difference.step && is_refused_by_abort(before, after);
    if (fact.claim == Claim::Arbitrary) return true;
    // Nothing tells well-formed data from the rest.
    if (fact.claim == Claim::Trusted) return is_rejected || !fact.operands.empty();
    if (fact.claim == Claim::Unread) {
      return std::ranges::any_of(fact.operands, [&](const Operand& operand) {
        // No other object is at hand, so its precondition is taken to be what either version then trips over.
        if (contract_[frame.members()[operand.member].form].is<domain::Object>()) return is_rejected;
        return depends_on(frame, step, operand.member, difference);
      });
    }
    if (!is_about_numbers(fact.claim)) return false;
    if (std::ranges::count(fact.operands, Operand::Kind::Call, &Operand::kind) == 0) return false;
    const Members members(frame, arguments_at(input_, step), inputs_.parts());
    return !numbers_meet(fact, [&](const Operand& operand) {
      return operand.kind == Operand::Kind::Call ? observed_before(step, operand.name) : members.evaluate(operand);
    });
  }

  // What the old version's observer says of the step's first argument.
  MaybeNumber observed_before(std::size_t step, const std::string& name) const {
    for (const Operation& observer : contract_.operations) {
      if (observer.name != name || !observer.is_observer || arguments_at(input_, step).items.empty()) continue;
      Value asked = input_;
      std::vector<Value>& steps = asked.items[kArguments].items;
      steps.resize(step + 1);
      steps.back().bits = &observer - contract_.operations.data();
      steps.back().items.front().bits = 0;
      steps.back().items.front().items.resize(1);
      if (!inputs_.accepts(asked)) continue;
      if (const Trace trace = run_(Side::Old, asked); trace.size() > step && trace[step].ending == Ending::Returned)
        return number_of(contract_[observer.result], trace[step].result, contract_);
    }
    return std::nullopt;
  }

  bool depends_on(const Form& frame, std::size_t step, std::uint32_t position, const Difference& difference) const {
    if (frame.members()[position].role == domain::Member::Role::Length) position = frame.members()[position].partner;
    const Domain& domain = inputs_.parts()[frame.members()[position].form];
    const Dictionary no_words;
    Entropy entropy(1, no_words);
    for (int trial = 0; trial < kVariations; ++trial) {
      Value varied = input_;
      Value& item = arguments_at(varied, step).items[position];
      // The simplest values first, since they meet the most preconditions.
      if (trial < kVariations / 2 || item.state != State::Present) item = domain.simplest();
      if (trial > 2 || !contract_[frame.members()[position].form].is<domain::Integer>()) {
        for (int change = 0; change < trial % (kVariations / 2) + trial / (kVariations / 2); ++change)
          domain.mutate(item, entropy);
      } else {
        item.bits = trial;
      }
      if (varied == input_ || !inputs_.accepts(varied)) continue;
      const auto traces = for_both([&](Side side) { return run_(side, varied); });
      const auto ends_well = [&](Side side) {
        return traces[side].size() > difference.step && traces[side][difference.step].is_clean();
      };
      if (std::ranges::all_of(kSides, ends_well) && !first_difference(traces)) return true;
    }
    return false;
  }

  const Value& input_;
  const Both<Trace>& traces_;
  const InputDomain& inputs_;
  const Contract& contract_;
  const RunInput& run_;
};

}  // namespace

bool has_facts(const Contract& contract) {
  return std::ranges::any_of(contract.forms, [](const Form& form) { return !form.facts.empty(); });
}

const Fact* fact_broken_by(const Value& input, const Domains& domains) {
  const Fact* broken = call_out_of_turn(input, domains.contract());
  walk_input(input, domains.contract(), [&](const Form& form, const Value& record, std::string_view) {
    for (const Fact& fact : form.facts) {
      if (broken == nullptr && form.is<domain::Record>() && !Members(form, record, domains).meet(fact)) broken = &fact;
      if (broken == nullptr && form.is_comparator() && conforming_flags(record.bits, fact) != record.bits)
        broken = &fact;
    }
  });
  return broken;
}

void conform(Value& input, const Domains& domains) {
  walk_input(input, domains.contract(), [&](const Form& form, Value& value, std::string_view) {
    for (const Fact& fact : form.facts) {
      if (form.is<domain::Record>()) Members(form, value, domains).conform_to(fact);
      if (form.is_comparator()) value.bits = conforming_flags(value.bits, fact);
    }
  });
}

const Fact* fact_against(const Value& input, const Both<Trace>& traces, const InputDomain& inputs,
                         const RunInput& run) {
  const std::optional<Difference> difference = first_difference(traces);
  if (!difference || !has_facts(inputs.parts().contract())) return nullptr;
  if (const Fact* broken = fact_broken_by(input, inputs.parts())) return broken;
  const RunCheck check(input, traces, inputs, run);
  const Fact* broken = check.broken_by_callback();
  return broken != nullptr ? broken : check.broken_by_call(*difference);
}

}  // namespace equiv::harness
