#include "gate/judging/remedies.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/libc.h"
#include "core/model/rules.h"

namespace equiv::gate {
namespace {

constexpr std::string_view kLibraries = "[build]\nlibraries = [\"...\"]";

std::string type_table(const std::string& name, bool is_input) {
  return fmt::format("[[type]]\nname = {}\n{}observe = [\"...\"]", toml_string(name),
                     is_input ? "make = \"...\"\n" : "");
}

// The name under which a [[type]] would cover it; empty if none would.
std::string class_in(const Type& type) {
  if (!type->alias().empty()) return type->alias();
  const Type target = type->is<layout::Pointer>() ? type.element() : type;
  return TypeRule{.name = target->name}.matches(*target) ? target->name : "";
}

bool may_be_buffer(const Type& type) {
  return type->is<layout::Pointer>() && !type->is_reference() && class_in(type).empty() &&
         !type.element()->is_standard();
}

std::string way_to_make(const Subject& subject, const RemedyTarget& culprit) {
  const Function& function = subject.function;
  std::vector<std::string> sizes;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const std::string name = parameter_name(function, i);
    if (culprit.kind != RemedyTarget::Kind::Parameters || std::ranges::count(culprit.names, name) == 0) continue;
    const Parameter& parameter = function.parameters[i];
    const Type type = subject.type(parameter.shape);
    if (const std::string stated = class_in(type); !stated.empty()) return type_table(stated, /*is_input=*/true);
    if (may_be_buffer(type) && !parameter.use.has(Use::Freed) && !parameter.use.has(Use::Rewound))
      sizes.push_back(name + " = \"...\"");
  }
  if (!sizes.empty())
    return function_table(
        function.name, fmt::format("sizes = {{ {} }}  # a parameter, a count or \"string\"", fmt::join(sizes, ", ")));
  const std::string result = class_in(subject.type(function.result));
  return culprit.kind == RemedyTarget::Kind::Result && !result.empty() ? type_table(result, /*is_input=*/false) : "";
}

std::string way_to_define(const Both<Subject>& subjects, const RemedyTarget& culprit) {
  for (const Import& import : subjects.after.imports) {
    const Function& external = import.function;
    const bool can_be_stub = !external.is_variadic && !import.shapes->at(external.result).is<layout::Pointer>();
    if (import.may_have_code && can_be_stub && culprit.names == std::vector{external.symbol})
      return function_table(external.name, "pure = true  # if its result depends on its arguments alone");
  }
  return std::string(kLibraries);
}

// Whatever of its outcome could be the part that varies.
std::string things_to_ignore(const Subject& subject, const Contract& contract) {
  std::vector<std::string> words;
  const auto add = [&](const std::string& path, const Form* form) {
    if (form->is<domain::Pointer>()) form = &contract[form->element()];
    const bool is_record = form->is<domain::Record>();
    if (!is_record && !form->is<domain::Hidden, domain::Object>()) words.push_back(toml_string(path));
    for (const domain::Member& member : or_default(form->get_if<domain::Record>()).members)
      words.push_back(toml_string(path + '.' + member.name));
  };
  add(std::string(kResultPath), &contract[contract.result]);
  for (const domain::Member& member : contract[contract.arguments].members()) {
    const Form& form = contract[member.form];
    if (form.is<domain::Pointer>() && form.is_writable()) add(member.name, &form);
  }
  if (std::ranges::any_of(subject.system_symbols, libc::may_print))
    words.insert(words.end(), {"\"stdout\"", "\"stderr\""});
  if (subject.system_symbols.contains("__cxa_throw")) words.emplace_back("\"exception-text\"");
  if (contract.compares_errno) words.emplace_back("\"errno\"");
  if (words.empty()) return "";
  return function_table(subject.function.name,
                        fmt::format("ignore = [{}]  # keep only what varies", fmt::join(words, ", ")));
}

std::string way_to_build(const RemedyTarget& culprit) {
  if (culprit.kind == RemedyTarget::Kind::Requirement) return "";
  return culprit.kind == RemedyTarget::Kind::Libraries ? std::string(kLibraries) : "[build]\nflags = [\"...\"]";
}

}  // namespace

std::string narrower_inputs(const Subject& subject) {
  const Function& function = subject.function;
  if (function.parameters.empty()) return "";
  std::vector<std::string> ranges;
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    if (subject.type(function.parameters[i].shape)->is<layout::Integer, layout::Float>())
      ranges.push_back(parameter_name(function, i) + " = [..., ...]");
  }
  return function_table(function.name, ranges.empty() ? "requires = [\"...\"]"
                                                      : fmt::format("ranges = {{ {} }}  # or requires = [\"...\"]",
                                                                    fmt::join(ranges, ", ")));
}

std::string remedy_for(const Obstacle& obstacle, const Both<Subject>& subjects, const Contract* contract) {
  if (!obstacle.remedy.empty()) return obstacle.remedy;
  switch (obstacle.reason) {
    case Reason::NeedsObject:
    case Reason::UnsupportedType: return way_to_make(subjects.after, obstacle.culprit);
    case Reason::SuspectedHang:
    case Reason::DiffersUnderFault: return narrower_inputs(subjects.after);
    case Reason::Nondeterministic: return contract != nullptr ? things_to_ignore(subjects.after, *contract) : "";
    case Reason::UndefinedSymbol: return way_to_define(subjects, obstacle.culprit);
    case Reason::BuildFailed: return way_to_build(obstacle.culprit);
    default: return "";
  }
}

}  // namespace equiv::gate
