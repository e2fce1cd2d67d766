#include "harness/replay/description.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "core/model/text.h"

namespace equiv::harness {
namespace {

// The stretch of a stream around its first difference from the other.
std::string excerpt(std::string_view bytes, std::string_view other) {
  constexpr std::size_t kLongest = 120;
  const std::size_t first = std::ranges::mismatch(bytes, other).in1 - bytes.begin();
  const std::size_t begin = first < kLongest / 2 ? 0 : first - kLongest / 4;
  return (begin > 0 ? "..." : "") + c_literal(bytes.substr(begin, kLongest)) +
         (begin + kLongest < bytes.size() ? "..." : "");
}

std::string contents_of_exception(const Domains& domains, const Outcome& outcome, const Outcome& other) {
  const Value& thrown = outcome.result;
  if (thrown.state != State::Present || thrown.items.empty()) return "";
  const bool is_alike =
      other.ending == Ending::Threw && other.result.bits == thrown.bits && !other.result.items.empty();
  return " with " +
         domains[thrown.bits].print_outcome(thrown.items.front(), (is_alike ? other.result : thrown).items.front());
}

std::string exception_in(const Outcome& outcome) {
  const auto& [type, text, number] = outcome.exception;
  if (text) return fmt::format("{}(\"{}\")", type, *text);
  return number ? fmt::format("{}({})", type, *number) : type;
}

// Of a call that came to no defined end.
std::string cause_of(const Outcome& outcome) {
  std::string cause = outcome.detail;
  if (outcome.fault != Fault::None)
    cause = fmt::format("{}{}{}", words_for(outcome.fault), cause.empty() ? "" : " at ", cause);
  if (outcome.is_in_result) cause += ", in what the caller gets back";
  if (outcome.ending == Ending::Invalid && outcome.fault != Fault::None) cause += ", which may be the caller's mistake";
  return cause;
}

std::string ending_of(const Domains& domains, FormId result, const Outcome& outcome, const Outcome& other) {
  switch (outcome.ending) {
    case Ending::Invalid:
    case Ending::Exhausted: return cause_of(outcome);
    case Ending::Skipped: return "lacks an object for the call";
    case Ending::Faulted: return "faults: " + cause_of(outcome);
    case Ending::Threw: return "throws " + exception_in(outcome) + contents_of_exception(domains, outcome, other);
    case Ending::Aborted:
      return outcome.fails_assert() ? fmt::format("aborts: assert({}) fails", outcome.detail) : "aborts";
    case Ending::Exited: return fmt::format("exits with status {}", outcome.exit_status);
    case Ending::Returned: break;
  }
  if (domains.contract()[result].is<domain::Hidden>()) return "returns";
  return "returns " +
         domains[result].print_outcome(outcome.result, (other.ending == Ending::Returned ? other : outcome).result);
}

void add_memory(const Domains& domains, const Outcome& outcome, const Outcome& other, std::vector<std::string>& parts) {
  for (std::size_t i = 0; i < std::min(outcome.arguments.items.size(), other.arguments.items.size()); ++i) {
    const Value& block = outcome.arguments.items[i];
    const Value& counterpart = other.arguments.items.at(i);
    if (!differ(block, counterpart) || block.bits >= domains.contract().forms.size()) continue;
    const std::string text = domains[block.bits].print_outcome(block.items.at(0), counterpart.items.at(0));
    parts.push_back(text.starts_with('&') ? '*' + block.bytes + " = " + text.substr(1) : block.bytes + " = " + text);
  }
  for (std::size_t i = 0; i < domains.contract().globals.size(); ++i) {
    const Contract::Global& global = domains.contract().globals[i];
    if (!differ(outcome.globals.items.at(i), other.globals.items.at(i))) continue;
    parts.push_back(global.name + " = " +
                    domains[global.form].print_outcome(outcome.globals.items[i], other.globals.items[i]));
    // A variable is not called, so it does not return.
    if (!global.is_input) parts.erase(parts.begin());
  }
  if (outcome.error_number != other.error_number) {
    const char* name = outcome.error_number != 0 ? strerrorname_np(outcome.error_number) : nullptr;
    parts.push_back("errno = " + (name != nullptr ? name : std::to_string(outcome.error_number)));
  }
}

// The calls from just before the first that differs.
std::string calls_in(const Domains& domains, const std::vector<Value>& calls, const std::vector<Value>& others) {
  constexpr std::size_t kMostShown = 6;
  const std::size_t first =
      std::ranges::mismatch(calls, others, [](const Value& a, const Value& b) { return !differ(a, b); }).in1 -
      calls.begin();
  const std::size_t begin = calls.size() <= kMostShown || first == 0 ? 0 : first - 1;
  std::vector<std::string> texts(begin > 0 ? 1 : 0, fmt::format("after {} more", begin));
  for (std::size_t i = begin; i < std::min(calls.size(), begin + kMostShown); ++i)
    texts.push_back(calls[i].bytes +
                    domains.callback(calls[i].bits).print_call(calls[i], (i < others.size() ? others : calls)[i]));
  if (begin + kMostShown < calls.size()) texts.emplace_back("...");
  return calls.empty() ? "makes no call" : fmt::format("calls {}", fmt::join(texts, ", "));
}

std::string describe(const Domains& domains, FormId result, const Outcome& outcome, const Outcome& other) {
  std::vector<std::string> parts{ending_of(domains, result, outcome, other)};
  if (outcome.resumes_caller() && other.resumes_caller()) add_memory(domains, outcome, other, parts);
  if (outcome.is_clean() && other.is_clean()) {
    if (differ(outcome.calls, other.calls)) parts.push_back(calls_in(domains, outcome.calls.items, other.calls.items));
    if (outcome.standard_output != other.standard_output)
      parts.push_back("stdout gets " + excerpt(outcome.standard_output, other.standard_output));
    if (outcome.standard_error != other.standard_error)
      parts.push_back("stderr gets " + excerpt(outcome.standard_error, other.standard_error));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

Witness::Account account_of(const InputDomain& inputs, const Value& input, std::size_t step,
                            const Both<Outcome>& outcomes) {
  const Contract& contract = inputs.contract();
  const FormId result =
      contract.is_sequence() ? contract.operations[input.items[kArguments].items[step].bits].result : contract.result;
  return {inputs.print(input),
          for_both([&](Side side) { return describe(inputs.parts(), result, outcomes[side], outcomes[other(side)]); }),
          inputs.script(input)};
}

}  // namespace equiv::harness
