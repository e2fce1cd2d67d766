#include "harness/values/facts.h"

#include <algorithm>

#include "harness/values/comparator.h"
#include "harness/values/member_facts.h"

namespace equiv::harness {
namespace {

// The flags nearest to a comparator's own that meet the fact.
std::uint64_t conforming_flags(std::uint64_t flags, const InputFact& fact) {
  if (fact.claim == Claim::Total) return flags & ~ordering::kHasTies;
  return fact.claim == Claim::Ascending ? flags & ~ordering::kDescends : flags | ordering::kDescends;
}

template <class V, class Visit>
void walk(FormId id, V& value, std::string_view name, const Contract& contract, const Visit& visit) {
  const Form& form = contract[id];
  if (value.state != State::Present) return;
  const bool has_members = form.is<domain::Record, domain::Interface>();
  if (has_members && value.items.size() < form.members().size()) return;
  if (!form.facts.empty()) visit(form, value, name);
  for (std::size_t i = 0; has_members && i < form.members().size(); ++i)
    walk(form.members()[i].form, value.items[i], form.members()[i].name, contract, visit);
  if (is_smart_pointer(form.family()) || (!form.run() && !form.is<domain::Callback>())) return;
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

// Which of the fact's calls came last before the last step, on the same object if both take one. Null if none did.
const Operand* latest_of(const InputFact& fact, std::span<const Value> steps, const Contract& contract) {
  const std::vector<Operand>& calls = fact.operands;
  std::optional<std::uint64_t> object = object_of(steps.back(), contract);
  for (std::size_t i = steps.size() - 1; i-- > 0;) {
    const Operation& operation = contract.operations[steps[i].bits];
    const std::optional<std::uint64_t> own = object_of(steps[i], contract);
    const auto call = std::ranges::find(calls, operation.name, &Operand::name);
    // To have made some other object forbids nothing.
    const bool makes_other = fact.claim == Claim::Precedes && object &&
                             contract[operation.result].is<domain::Object>() && call == calls.begin() && !own &&
                             object != label_of(steps[i]);
    if (call != calls.end() && !makes_other && (!object || !own || own == object)) return &*call;
    const bool constructs_it = operation.kind == Operation::Kind::Construct && own && object == label_of(steps[i]) &&
                               arguments_of(steps[i]).items.size() == 1;
    // A copy has the history of its original.
    if (!constructs_it && (operation.name != "operator=" || own != object)) continue;
    if (const Value& source = arguments_of(steps[i]).items.back(); source.state == State::Present) object = source.bits;
  }
  return nullptr;
}

// A Follows or a Precedes that the input breaks; null if there is none.
const InputFact* call_out_of_turn(const Value& input, const Contract& contract) {
  const std::span steps(input.items[kArguments].items);
  for (std::size_t i = 0; contract.is_sequence() && i < steps.size(); ++i) {
    for (const InputFact& fact : contract[contract.operations[steps[i].bits].arguments].facts) {
      if (fact.claim != Claim::Follows && fact.claim != Claim::Precedes) continue;
      const Operand* latest = latest_of(fact, steps.first(i + 1), contract);
      if (latest == (fact.claim == Claim::Follows ? nullptr : fact.operands.data())) return &fact;
    }
  }
  return nullptr;
}

}  // namespace

void for_each_with_facts(const Value& input, const Contract& contract, const VisitWithFacts& visit) {
  walk_input(input, contract, visit);
}

bool has_facts(const Contract& contract) {
  return std::ranges::any_of(contract.forms, [](const Form& form) { return !form.facts.empty(); });
}

const InputFact* fact_broken_by(const Value& input, const Domains& domains) {
  const InputFact* broken = call_out_of_turn(input, domains.contract());
  walk_input(input, domains.contract(), [&](const Form& form, const Value& record, std::string_view) {
    for (const InputFact& fact : form.facts) {
      if (broken == nullptr && form.is<domain::Record>() && !members_meet(record, fact, form, domains)) broken = &fact;
      if (broken == nullptr && form.is_comparator() && conforming_flags(record.bits, fact) != record.bits)
        broken = &fact;
    }
  });
  return broken;
}

void conform(Value& input, const Domains& domains) {
  walk_input(input, domains.contract(), [&](const Form& form, Value& value, std::string_view) {
    for (const InputFact& fact : form.facts) {
      if (form.is<domain::Record>()) conform_members(value, fact, form, domains);
      if (form.is_comparator()) value.bits = conforming_flags(value.bits, fact);
    }
  });
}

}  // namespace equiv::harness
