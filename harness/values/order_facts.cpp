// The facts about the order of a sequence's calls.
#include <algorithm>

#include "harness/values/facts.h"

namespace equiv::harness {
namespace {

using Claim = Fact::Claim;
using Operand = Fact::Operand;

// The label of the object that is the step's first argument, if one is.
std::optional<std::uint64_t> object_of(const Value& step, const Contract& contract) {
  const std::vector<domain::Member>& members = contract[contract.operations[step.bits].arguments].members();
  if (members.empty() || !contract[members.front().form].is<domain::Object>()) return std::nullopt;
  const bool makes_it = contract[members.front().form].is_made_by_call();
  return makes_it ? label_of(step) : arguments_of(step).items.front().bits;
}

// Which of the fact's calls came last before the last step, on the same object if both take one. Null if none did.
const Operand* latest_of(const Fact& fact, std::span<const Value> steps, const Contract& contract) {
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

}  // namespace

const Fact* call_out_of_turn(const Value& input, const Contract& contract) {
  const std::span steps(input.items[kArguments].items);
  for (std::size_t i = 0; contract.is_sequence() && i < steps.size(); ++i) {
    for (const Fact& fact : contract[contract.operations[steps[i].bits].arguments].facts) {
      if (fact.claim != Claim::Follows && fact.claim != Claim::Precedes) continue;
      const Operand* latest = latest_of(fact, steps.first(i + 1), contract);
      if (latest == (fact.claim == Claim::Follows ? nullptr : fact.operands.data())) return &fact;
    }
  }
  return nullptr;
}

}  // namespace equiv::harness
