#include "core/contract/status_codes.h"

#include <algorithm>

#include "core/contract/conventions.h"
#include "core/model/layout.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

using Enumerators = std::vector<layout::Enumerator>;

constexpr std::string_view kStatusWords = "err errno errnum errcode error errors status rc";

bool is_status(const Parameter& parameter, const Function& function) {
  return has_word(parameter.name, kStatusWords) ||
         (has_word(parameter.name, "code result") && has_word(function.name, "err* status strerror"));
}

// Those of the enum in the order of their values, less one that only counts the others.
Enumerators codes_of(const std::string& type, const Subject& subject) {
  Enumerators codes;
  for (const auto& [member, value] : subject.units.front()->member_values) {
    if (member.starts_with(type + '.')) codes.push_back({member.substr(type.size() + 1), value});
  }
  std::ranges::sort(codes, {}, [](const layout::Enumerator& code) { return static_cast<std::int64_t>(code.value); });
  // C89 allows no comma after the last, so a list that a macro makes ends with a dummy.
  if (!codes.empty() && has_word(codes.back().name, "dummy")) codes.pop_back();
  if (!codes.empty() && only_counts(codes.back(), codes)) codes.pop_back();
  return codes;
}

Enumerators added_codes(const Both<Subject>& subjects) {
  std::set<std::string> types;
  for (const std::string& member : subjects.after.members_named) {
    if (has_word(member, kStatusWords)) types.insert(member.substr(0, member.rfind('.')));
  }
  Enumerators added;
  for (const std::string& type : types) {
    const Enumerators old = codes_of(type, subjects.before);
    std::ranges::copy_if(codes_of(type, subjects.after), std::back_inserter(added), [&](const auto& code) {
      return !old.empty() && std::ranges::count(old, code.value, &layout::Enumerator::value) == 0 &&
             std::ranges::count(old, code.name, &layout::Enumerator::name) == 0;
    });
  }
  return added;
}

}  // namespace

std::vector<InputFact> facts_of_status_codes(const Both<Subject>& subjects, const Form& frame) {
  const Function& function = subjects.before.function;
  std::vector<InputFact> facts;
  for (std::size_t i = 0; i < std::min(function.parameters.size(), frame.members().size()); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (!subjects.before.type(parameter.shape)->is<layout::Integer>() || !is_status(parameter, function)) continue;
    for (const layout::Enumerator& code : added_codes(subjects)) {
      for (const double sign : {1, -1}) {
        const Operand added{.number = sign * static_cast<double>(static_cast<std::int64_t>(code.value)),
                            .name = (sign < 0 ? "-" : "") + code.name + ", which the old version lacks"};
        facts.push_back({Claim::Unequal, {member_of(frame, i), added}, Source::Name, parameter.name});
      }
    }
  }
  return facts;
}

}  // namespace equiv::contract
