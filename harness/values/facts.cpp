#include "harness/values/facts.h"

#include <algorithm>

#include "harness/values/comparator.h"
#include "harness/values/member_facts.h"

namespace equiv::harness {
namespace {

using Claim = Fact::Claim;

// The flags nearest to a comparator's own that meet the fact.
std::uint64_t conforming_flags(std::uint64_t flags, const Fact& fact) {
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

}  // namespace

void for_each_with_facts(const Value& input, const Contract& contract, const VisitWithFacts& visit) {
  walk_input(input, contract, visit);
}

bool has_facts(const Contract& contract) {
  return std::ranges::any_of(contract.forms, [](const Form& form) { return !form.facts.empty(); });
}

const Fact* fact_broken_by(const Value& input, const Domains& domains) {
  const Fact* broken = call_out_of_turn(input, domains.contract());
  walk_input(input, domains.contract(), [&](const Form& form, const Value& record, std::string_view) {
    for (const Fact& fact : form.facts) {
      if (broken == nullptr && form.is<domain::Record>() && !members_meet(record, fact, form, domains)) broken = &fact;
      if (broken == nullptr && form.is_comparator() && conforming_flags(record.bits, fact) != record.bits)
        broken = &fact;
    }
  });
  return broken;
}

void conform(Value& input, const Domains& domains) {
  walk_input(input, domains.contract(), [&](const Form& form, Value& value, std::string_view) {
    for (const Fact& fact : form.facts) {
      if (form.is<domain::Record>()) conform_members(value, fact, form, domains);
      if (form.is_comparator()) value.bits = conforming_flags(value.bits, fact);
    }
  });
}

}  // namespace equiv::harness
