#include "harness/replay/overruns.h"

#include <algorithm>

namespace equiv::harness {
namespace {

constexpr std::uint64_t kWildIndexBits = 26;

struct LastCall {
  LastCall(const Contract& contract, Value& input) : arguments(&input.items[kArguments]), frame(contract.arguments) {
    if (!contract.is_sequence()) return;
    frame = contract.operations[arguments->items.back().bits].arguments;
    arguments = &arguments->items.back().items.front();
  }

  Value* arguments;
  FormId frame;
};

// A number that is a field or a parameter is left alone, since it may be a length.
void fill_elements(const Contract& contract, const Form& form, bool with_ones, Value& value) {
  if (value.state != Value::State::Present) return;
  if (form.is<domain::Record>()) {
    for (std::size_t i = 0; i < form.members().size(); ++i)
      fill_elements(contract, contract[form.members()[i].form], with_ones, value.items[i]);
  }
  if (!form.is<domain::Array, domain::Pointer>()) return;
  const Form& element = contract[form.element()];
  const bool is_run = form.is<domain::Array>() || form.points_to(domain::PointerExtent::Sized);
  if (is_run && !form.run()->is_terminated) std::ranges::fill(value.bytes, with_ones ? '\xff' : '\0');
  for (Value& item : value.items) {
    if (is_run && element.is<domain::Float>()) item.bits = with_ones ? low_mask(element.size.before * 8) : 0;
    fill_elements(contract, element, with_ones, item);
  }
}

}  // namespace

std::vector<Value> with_plain_contents(const Contract& contract, const Value& input) {
  std::vector<Value> inputs;
  for (const bool with_ones : {false, true}) {
    Value filled = input;
    const LastCall call(contract, filled);
    fill_elements(contract, contract[call.frame], with_ones, *call.arguments);
    if (filled != input) inputs.push_back(std::move(filled));
  }
  return inputs;
}

std::vector<Value> with_wild_indexes(const Contract& contract, const Value& input) {
  std::vector<Value> inputs;
  Value changed = input;
  const LastCall call(contract, changed);
  const std::vector<domain::Member>& members = contract[call.frame].members();
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Form& form = contract[members[i].form];
    if (members[i].role != domain::Member::Role::Free || !form.is<domain::Integer>()) continue;
    const std::uint64_t wild = low_mask(std::min(form.size.before * 8 - 1, kWildIndexBits));
    const std::uint64_t tame = std::exchange(call.arguments->items[i].bits, wild);
    inputs.push_back(changed);
    call.arguments->items[i].bits = tame;
  }
  return inputs;
}

}  // namespace equiv::harness
