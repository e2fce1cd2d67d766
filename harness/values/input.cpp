#include "harness/values/input.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace equiv::harness {
namespace {

const Value kLeftAlone{.state = Value::State::Absent};

std::uint64_t longest_run_in(const Value& value) {
  std::uint64_t longest = std::max(value.bytes.size(), value.items.size());
  for (const Value& item : value.items) longest = std::max(longest, longest_run_in(item));
  return longest;
}

void find_numbers(Value& value, std::map<std::uint64_t, std::vector<Value*>>& places) {
  if (value.bits > 1) places[value.bits].push_back(&value);
  for (Value& item : value.items) find_numbers(item, places);
}

// Where it matters that two numbers are equal, neither can be made smaller on its own.
void shrink_equal_numbers(Value& input, const StillShows& still_shows) {
  std::map<std::uint64_t, std::vector<Value*>> places;
  find_numbers(input, places);
  for (const auto& [original, equals] : places) {
    if (equals.size() < 2) continue;
    for (const std::uint64_t number : {std::uint64_t{0}, std::uint64_t{1}, original}) {
      for (Value* value : equals) value->bits = number;
      if (number == original || still_shows()) break;
    }
  }
}

}  // namespace

InputDomain::InputDomain(const Contract& contract)
    : domains_(contract), arguments_(contract[contract.arguments], domains_) {
  for (std::size_t index = 0; index < contract.globals.size(); ++index) {
    if (contract.globals[index].is_input) settable_.push_back(index);
  }
}

Value InputDomain::simplest() const {
  return {.items = {arguments_.simplest(), {.items = std::vector(domains_.contract().globals.size(), kLeftAlone)}}};
}

bool InputDomain::accepts(const Value& input) const {
  if (input.items.size() != 2 || input.items[kGlobals].items.size() != domains_.contract().globals.size()) return false;
  return arguments_.accepts(input.items[kArguments]) && std::ranges::all_of(settable_, [&](std::size_t index) {
           const Value& value = input.items[kGlobals].items[index];
           return value.state == Value::State::Absent || global(index).accepts(value);
         });
}

void InputDomain::mutate(Value& input, Entropy& entropy) const {
  if (settable_.empty() || (arguments_.has_choices() && !entropy.one_in(5)))
    return arguments_.mutate(input.items[kArguments], entropy);
  const std::size_t index = settable_[entropy.below(settable_.size())];
  Value& value = input.items[kGlobals].items[index];
  if (value.state == Value::State::Absent) value = global(index).simplest();
  global(index).mutate(value, entropy);
  if (entropy.one_in(4)) value = kLeftAlone;
}

void InputDomain::shrink(Value& input, const StillShows& still_shows) const {
  for (const std::size_t index : settable_) {
    Value& value = input.items[kGlobals].items[index];
    if (value.state != Value::State::Absent && !try_instead(value, kLeftAlone, still_shows))
      global(index).shrink(value, still_shows);
  }
  shrink_equal_numbers(input, still_shows);
  arguments_.shrink(input.items[kArguments], still_shows);
}

void InputDomain::store(const Value& input, std::byte* frame, std::span<std::byte* const> globals,
                        Memory& memory) const {
  memory.longest_run = longest_run_in(input.items[kArguments]);
  arguments_.store(input.items[kArguments], frame, memory);
  for (const std::size_t index : settable_) {
    const Value& value = input.items[kGlobals].items[index];
    if (value.state != Value::State::Absent) global(index).store(value, globals[index], memory);
  }
}

std::string InputDomain::print(const Value& input) const {
  std::vector<std::string> parts = arguments_.assignments(input.items[kArguments]);
  for (const std::size_t index : settable_) {
    const Value& value = input.items[kGlobals].items[index];
    if (value.state != Value::State::Absent)
      parts.push_back("global " + domains_.contract().globals[index].name + " = " + global(index).print(value));
  }
  return parts.empty() ? "no arguments" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace equiv::harness
