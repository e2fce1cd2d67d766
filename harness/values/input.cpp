#include "harness/values/input.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/values/script.h"

namespace equiv::harness {
namespace {

const Value kLeftAlone{.state = State::Absent};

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
    : contract_(contract), domains_(contract), arguments_(contract[contract.arguments], domains_) {
  if (contract.is_sequence()) sequences_.emplace(domains_);
  for (std::size_t index = 0; index < contract.globals.size(); ++index) {
    if (contract.globals[index].is_input) settable_.push_back(index);
  }
  for (std::size_t index = 0; index < contract.stubs.size(); ++index) {
    if (stub(index).has_choices()) answering_.push_back(index);
  }
}

Value InputDomain::simplest() const {
  Value input{.items = {sequences_ ? sequences_->simplest() : arguments_.simplest(),
                        {.items = std::vector(contract_.globals.size(), kLeftAlone)}}};
  if (!contract_.stubs.empty()) input.items.push_back({.items = std::vector<Value>(contract_.stubs.size())});
  return input;
}

Value InputDomain::from_single_call(Value input) const {
  if (input.items.size() != 2) return input;
  input.items[kGlobals].items.resize(contract_.globals.size(), kLeftAlone);
  if (sequences_) input.items[kArguments] = {.items = {{.bytes = "\1", .items = {input.items[kArguments]}}}};
  if (!contract_.stubs.empty()) input.items.push_back(simplest().items[kStubs]);
  return input;
}

bool InputDomain::accepts(const Value& input) const {
  if (input.items.size() != (contract_.stubs.empty() ? 2 : 3) ||
      input.items[kGlobals].items.size() != contract_.globals.size())
    return false;
  if (!contract_.stubs.empty() && input.items[kStubs].items.size() != contract_.stubs.size()) return false;
  for (std::size_t index = 0; index < contract_.stubs.size(); ++index) {
    if (!stub(index).accepts(input.items[kStubs].items[index])) return false;
  }
  const Value& calls = input.items[kArguments];
  return (sequences_ ? sequences_->accepts(calls) : arguments_.accepts(calls)) &&
         std::ranges::all_of(settable_, [&](std::size_t index) {
           const Value& value = input.items[kGlobals].items[index];
           return value.state == State::Absent || global(index).accepts(value);
         });
}

void InputDomain::mutate(Value& input, MutationSource& entropy) const {
  if (!answering_.empty() && ((!has_own_choices() && settable_.empty()) || entropy.one_in(3))) {
    const std::size_t index = answering_[entropy.below(answering_.size())];
    return stub(index).mutate(input.items[kStubs].items[index], entropy);
  }
  if (!settable_.empty() && (!has_own_choices() || entropy.one_in(5))) return mutate_global(input, entropy);
  sequences_ ? sequences_->mutate(input.items[kArguments], entropy)
             : arguments_.mutate(input.items[kArguments], entropy);
}

void InputDomain::mutate_global(Value& input, MutationSource& entropy) const {
  const std::size_t index = settable_[entropy.below(settable_.size())];
  Value& value = input.items[kGlobals].items[index];
  if (value.state == State::Absent) value = global(index).simplest();
  global(index).mutate(value, entropy);
  if (entropy.one_in(4)) value = kLeftAlone;
}

void InputDomain::shrink(Value& input, const StillShows& still_shows) const {
  for (const std::size_t index : settable_) {
    Value& value = input.items[kGlobals].items[index];
    if (value.state != State::Absent && !try_instead(value, kLeftAlone, still_shows))
      global(index).shrink(value, still_shows);
  }
  for (const std::size_t index : answering_) stub(index).shrink(input.items[kStubs].items[index], still_shows);
  if (sequences_) return sequences_->shrink(input.items[kArguments], still_shows);
  shrink_equal_numbers(input, still_shows);
  arguments_.shrink(input.items[kArguments], still_shows);
}

void InputDomain::store_globals(const Value& input, std::span<std::byte* const> globals, Memory& memory) const {
  for (const std::size_t index : settable_) {
    const Value& value = input.items[kGlobals].items[index];
    memory.member_name = contract_.globals[index].name;
    if (value.state != State::Absent) global(index).store(value, globals[index], memory);
  }
}

std::vector<std::string> InputDomain::surroundings(const Value& input) const {
  std::vector<std::string> parts;
  for (const std::size_t index : settable_) {
    const Value& value = input.items[kGlobals].items[index];
    if (value.state != State::Absent)
      parts.push_back((contract_.globals[index].symbol.empty() ? "" : "global ") + contract_.globals[index].name +
                      " = " + global(index).print(value));
  }
  std::vector<std::string_view> silent;
  for (std::size_t index = 0; index < contract_.stubs.size(); ++index) {
    const std::string answers = stub(index).print_answers(input.items[kStubs].items[index]);
    if (answers.empty()) silent.emplace_back(contract_.stubs[index].name);
    if (!answers.empty()) parts.push_back(fmt::format("the stub for {} {}", contract_.stubs[index].name, answers));
  }
  if (!silent.empty())
    parts.push_back(fmt::format("{} for {}", silent.size() > 1 ? "stubs" : "a stub", fmt::join(silent, ", ")));
  return parts;
}

std::vector<std::string> InputDomain::script(const Value& input) const {
  const Value& calls = input.items[kArguments];
  const auto is_made_by_call = [&](const domain::Member& member) { return contract_[member.form].is_made_by_call(); };
  if (!sequences_ || (calls.items.size() == 1 && calls.items.front().bits == 0 &&
                      std::ranges::none_of(contract_[contract_.arguments].members(), is_made_by_call)))
    return {};
  std::vector<std::string> lines;
  for (const std::string& part : surroundings(input)) lines.push_back("/* " + part + " */");
  std::ranges::move(script_of(domains_, calls), std::back_inserter(lines));
  return lines;
}

std::string InputDomain::print(const Value& input) const {
  if (const std::vector<std::string> lines = script(input); !lines.empty())
    return fmt::format("{}", fmt::join(lines, " "));
  const Value& calls = input.items[kArguments];
  std::vector<std::string> parts = arguments_.assignments(sequences_ ? arguments_of(calls.items.front()) : calls);
  std::ranges::move(surroundings(input), std::back_inserter(parts));
  return parts.empty() ? "no arguments" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace equiv::harness
