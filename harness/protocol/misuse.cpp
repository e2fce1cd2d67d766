#include "harness/protocol/misuse.h"

#include <algorithm>

namespace equiv::harness {

void excuse_misuse(const Contract& contract, const Value& input, std::span<const Value> further, Side side,
                   Trace& trace) {
  using enum Operation::Phase;
  Outcome& last = trace.back();
  if (!contract.is_sequence() || last.ending != Ending::Faulted) return;
  const std::vector<Value>& steps = input.items[kArguments].items;
  const auto operation_at = [&](std::size_t i) -> const Operation& {
    return contract.operations[(i < steps.size() ? steps[i] : further[i - steps.size()]).bits];
  };
  bool is_open = std::ranges::count(contract.operations, Opens, &Operation::phase) == 0;
  for (std::size_t i = 0; i + 1 < trace.size(); ++i) {
    if (operation_at(i).phase != During) is_open = operation_at(i).phase == Opens;
  }
  const Operation& operation = operation_at(trace.size() - 1);
  // What the old version survived, callers may be doing.
  const bool is_out_of_turn = side == Side::Old && !is_open && operation.phase != Opens;
  const bool may_be_from_index =
      is_out_of_bounds(last.fault) || is_uninitialised(last.fault) || last.fault == Fault::BrokenPrecondition;
  const bool is_out_of_range = !operation.is_affected && operation.trusts_caller && may_be_from_index;
  if (is_out_of_turn || is_out_of_range) last.ending = Ending::Invalid;
}

}  // namespace equiv::harness
