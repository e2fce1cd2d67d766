#include "core/contract/facts.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/contract/call_order.h"
#include "core/contract/comments.h"
#include "core/contract/conventions.h"
#include "core/contract/failures.h"
#include "core/contract/sizes.h"
#include "core/contract/status_codes.h"
#include "core/model/layout.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

struct StandardRange {
  std::string_view record;
  std::string_view field;
  double least;
  double most;
};

constexpr StandardRange kStandardRanges[] = {
    {"timespec", "tv_nsec", 0, 999'999'999},
    {"timeval", "tv_usec", 0, 999'999},
    {"tm", "tm_sec", 0, 60},
    {"tm", "tm_min", 0, 59},
    {"tm", "tm_hour", 0, 23},
    {"tm", "tm_mday", 1, 31},
    {"tm", "tm_mon", 0, 11},
    {"tm", "tm_wday", 0, 6},
    {"tm", "tm_yday", 0, 365},
};

// The user has put the precondition in words that equiv can read.
bool is_restated(const InputFact& fact, const Function& function, const Rules& rules) {
  return fact.claim == Claim::Unread && std::ranges::any_of(rules.about(function), [](const FunctionRule* rule) {
           return !rule->requirements.empty() || !rule->ranges.empty();
         });
}

// Whether it has a way to end the program that is its own doing.
bool may_abort(const Subject& subject) {
  return subject.system_symbols.contains("__assert_fail") || subject.system_symbols.contains("abort") ||
         std::ranges::any_of(subject.imports, [](const Import& import) { return import.function.never_returns; });
}

// Returns false if nothing is left of the fact.
bool find_calls(InputFact& fact, const Form& frame, const Contract& contract) {
  const bool is_about_order = fact.claim == Claim::Follows || fact.claim == Claim::Precedes;
  for (Operand& operand : fact.operands) {
    if (operand.kind != Operand::Kind::Call) continue;
    const Operation* operation = operation_named(operand, contract);
    if (operation != nullptr && (is_about_order || operation->is_observer)) {
      operand.name = operation->name;
      continue;
    }
    std::erase_if(fact.operands, [](const Operand& one) { return one.kind != Operand::Kind::Member; });
    if (fact.operands.empty() && !is_about_order && !frame.members().empty() &&
        contract[frame.members().front().form].is<domain::Object>())
      fact.operands.push_back(member_of(frame, 0));
    fact.claim = Claim::Unread;
    return !fact.operands.empty();
  }
  return true;
}

// A function that takes a signed number may shorten its object by more than it holds, and never notice.
void add_lengths(Contract& contract) {
  Form& frame = contract.forms[contract.arguments];
  const auto is_signed = [&](const domain::Member& member) {
    return contract[member.form].is<domain::Integer>() && contract[member.form].is_signed();
  };
  if (std::ranges::none_of(frame.members(), is_signed) || !contract[frame.members().front().form].is<domain::Object>())
    return;
  for (const Operation& observer : contract.operations) {
    const std::vector<std::string> words = words_of(observer.name);
    const bool tells_length =
        !words.empty() && (words.back().ends_with("len") || is_listed(words.back(), "length size"));
    if (observer.is_observer && tells_length && contract[observer.result].is<domain::Integer>())
      frame.facts.push_back({Claim::AtMost,
                             {Operand(), {.kind = Operand::Kind::Call, .name = observer.name}},
                             Source::Name,
                             observer.name});
  }
}

}  // namespace

std::optional<bool> keeps_preconditions(const Function& function, const Rules& rules) {
  std::optional<bool> said;
  for (const FunctionRule* rule : rules.about(function)) {
    if (rule->keeps_preconditions) said = rule->keeps_preconditions;
  }
  return said;
}

void add_facts_of_call(const Both<Subject>& subjects, const std::vector<ParameterOrField>& parameters,
                       const Rules& rules, FormId frame, Contract& contract) {
  const Function& function = subjects.before.function;
  std::vector<InputFact>& facts = contract.forms[frame].facts;
  std::ranges::move(stated_preconditions(function, contract[frame], contract), std::back_inserter(facts));
  std::ranges::move(facts_of_sizes(function, parameters, contract[frame], contract), std::back_inserter(facts));
  std::ranges::move(facts_of_status_codes(subjects, contract[frame]), std::back_inserter(facts));
  if (std::optional<InputFact> success = fact_of_success(function)) facts.push_back(std::move(*success));
  add_conventions(subjects, frame, contract);
  if (may_abort(subjects.before) || may_abort(subjects.after))
    facts.push_back({.claim = Claim::Passes, .source = Source::Assertion});
  const bool are_denied = keeps_preconditions(subjects.after.function, rules) == false;
  std::erase_if(facts, [&](const InputFact& fact) {
    return (are_denied && fact.claim != Claim::Strides) || is_restated(fact, subjects.after.function, rules);
  });
}

std::vector<InputFact> facts_of_struct(const Type& type, const Form& record) {
  std::vector<InputFact> facts;
  for (const auto& [name, field, least, most] : kStandardRanges) {
    const auto found = std::ranges::find(record.members(), field, &domain::Member::name);
    if (type->name != name || !type->home().empty() || found == record.members().end()) continue;
    const Operand member = member_of(record, found - record.members().begin());
    facts.push_back({Claim::AtMost, {{.number = least}, member}, Source::Standard, "struct " + type->name});
    facts.push_back({Claim::AtMost, {member, {.number = most}}, Source::Standard, "struct " + type->name});
  }
  return facts;
}

std::vector<InputFact> facts_of_callback(const std::string& name, const std::vector<Type>& signature,
                                         std::span<const Comment> comments) {
  const auto is_count = [](const Type& type) { return type->is<layout::Integer>() && type->size >= sizeof(int); };
  std::vector<InputFact> facts = stated_results(comments);
  const std::string own = name.substr(name.find_last_of(".:") + 1);
  const bool transfers =
      has_word(own, "read* rd write* wr recv receive* send* fill* pread pwrite transmit source sink input output");
  const bool returns_ssize = signature.front()->is_signed() && signature.front()->size == sizeof(ssize_t) &&
                             !has_word(own, "hash* sum crc* checksum parse*");
  // A context may be a `void *` too, and in (buffer, size, count) neither number is the length.
  std::size_t last = signature.size() - 1;
  while (last >= 2 && !is_count(signature[last])) --last;
  if (last >= 2 && is_count(signature.front()) && is_byte_pointer(signature[last - 1]) &&
      (returns_ssize || transfers)) {
    const Operand length{Operand::Kind::Member, 0, static_cast<std::uint32_t>(last - 1), "the length that it is given"};
    facts.push_back({Claim::AtMost, {{.kind = Operand::Kind::Result}, length}, Source::Name, name});
  }
  for (InputFact& fact : facts) {
    for (Operand& operand : fact.operands) {
      if (operand.kind == Operand::Kind::Result) operand.name = "the result of " + name;
    }
  }
  return facts;
}

void settle_facts(const Function& judged, const Rules& rules, Contract& contract) {
  order_calls(contract);
  const bool compares = std::ranges::any_of(contract.forms, &Form::is_comparator);
  const std::optional<bool> are_kept = keeps_preconditions(judged, rules);
  for (Form& form : contract.forms) {
    std::vector<InputFact> kept;
    for (InputFact& fact : form.facts) {
      const auto is_same = [&](const InputFact& other) {
        return claim_of(other) == claim_of(fact) && other.operands.size() == fact.operands.size();
      };
      const bool is_wanted = fact.claim == Claim::Strides ? compares : are_kept != false;
      if (!is_wanted || !find_calls(fact, form, contract) || std::ranges::any_of(kept, is_same)) continue;
      if (are_kept) fact.source = Source::Rule;
      kept.push_back(std::move(fact));
    }
    form.facts = std::move(kept);
  }
  if (!are_kept) add_lengths(contract);
  if (are_kept) {
    contract.forms[contract.arguments].rules.citations.push_back(
        {fmt::format("{}: preconditions = {}", judged.name, *are_kept)});
  }
}

}  // namespace equiv::contract
