#include "core/contract/derive.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/contract/defaults.h"
#include "core/contract/forms.h"
#include "core/contract/retyping.h"

namespace equiv::contract {
namespace {

void require_callable(const Function& function) {
  switch (function.kind) {
    case Function::Kind::Method:
      throw Blocked(Reason::NeedsObject, "it is a member function, and equiv does not build objects");
    case Function::Kind::Template:
      throw Blocked(Reason::UnsupportedFunction, "it has no code until a caller instantiates it");
    case Function::Kind::Initialiser: throw Blocked(Reason::UnsupportedFunction, "it runs before or after main");
    case Function::Kind::Variable: return;
    case Function::Kind::Free: break;
  }
  if (function.is_variadic) throw Blocked(Reason::UnsupportedFunction, "it takes a variable number of arguments");
  if (function.is_friend) throw Blocked(Reason::UnsupportedFunction, "it is an operator or a friend");
}

std::vector<Slot> parameter_slots(const Both<Subject>& subjects) {
  const auto& [before, after] = subjects;
  if (before.function.parameters.size() > after.function.parameters.size()) {
    throw Blocked(Reason::SignatureChanged, fmt::format("it was {}", before.function.signature));
  }
  const auto offsets =
      for_both([&](Side side) { return frame_offsets(subjects[side].function, *subjects[side].shapes); });
  std::vector<Slot> slots;
  for (std::size_t i = 0; i < before.function.parameters.size(); ++i) {
    const Parameter& was = before.function.parameters[i];
    const Parameter& is = after.function.parameters[i];
    const std::string name = is.name.empty() ? fmt::format("argument{}", i + 1) : is.name;
    slots.push_back({.name = name,
                     .old_name = was.name,
                     .type = {before.type(was.shape), after.type(is.shape)},
                     .use = {was.use, is.use},
                     .bit_offset = {offsets.before[i] * 8, offsets.after[i] * 8},
                     .declared_count = std::max(was.declared_count, is.declared_count)});
  }
  return slots;
}

bool has_changed(const Both<Type>& type) {
  if (type.before->kind != type.after->kind || is_retyped(type)) return true;
  return point_to_bytes(type) && type.before.element()->name != type.after.element()->name;
}

// Types often convert by chance. A function whose callers are all in the project is rewritten together with them, so
// there a new name for a parameter, or a new kind of result, may well be a new meaning.
void require_same_purposes(const Both<Subject>& subjects, const Both<Type>& result) {
  const auto& [before, after] = subjects;
  const std::vector<Parameter>& was = before.function.parameters;
  const std::vector<Parameter>& is = after.function.parameters;
  const bool is_internal = !before.function.is_public || !after.function.is_public;
  bool is_rewritten = was.size() != is.size() || has_changed(result);
  for (std::size_t i = 0; i < was.size(); ++i)
    is_rewritten |= has_changed({before.type(was[i].shape), after.type(is[i].shape)});
  if (!is_rewritten) return;

  for (std::size_t i = 0; i < was.size(); ++i) {
    const auto has = [](const std::vector<Parameter>& parameters, const std::string& name) {
      return !name.empty() && std::ranges::count(parameters, name, &Parameter::name) > 0;
    };
    if (was[i].name == is[i].name || !(is_internal || has(is, was[i].name) || has(was, is[i].name))) continue;
    throw Blocked(Reason::SignatureChanged, fmt::format("it was {}, and its parameter {} may now mean something else",
                                                        before.function.signature, i + 1));
  }
  if (is_internal && result.before->kind != result.after->kind) {
    throw Blocked(Reason::SignatureChanged,
                  fmt::format("its result was {} and is now {}", result.before->name, result.after->name));
  }
}

// One that cannot be described is left as the program starts it, and is not compared.
void add_public_globals(const Both<Subject>& subjects, FormBuilder& forms, Contract& contract) {
  for (const PublicGlobal& global : subjects.after.public_globals) {
    const auto earlier = std::ranges::find(subjects.before.public_globals, global.symbol, &PublicGlobal::symbol);
    if (earlier == subjects.before.public_globals.end()) continue;
    if (const auto form = forms.pointer_free({earlier->type, global.type}))
      contract.globals.push_back({global.name, global.symbol, *form});
  }
}

Contract build(const Both<Subject>& subjects) {
  for (const Side side : kSides) require_callable(subjects[side].function);
  const Function& function = subjects.after.function;
  if (function.kind != subjects.before.function.kind)
    throw Blocked(Reason::SignatureChanged, "it was " + subjects.before.function.signature);
  const auto result = for_both([&](Side side) { return subjects[side].type(subjects[side].function.result); });

  Contract contract{.compares_errno = subjects.before.sets_errno || subjects.after.sets_errno};
  FormBuilder forms(subjects, contract.forms);
  const std::vector<Slot> parameters = parameter_slots(subjects);
  require_same_purposes(subjects, result);
  contract.arguments = forms.arguments(parameters);
  add_defaults(subjects, contract.arguments, contract.forms);
  if (function.kind == Function::Kind::Variable) {
    contract.result = forms.hidden();
    contract.globals.push_back({function.name, function.symbol, forms.output(result, "its value"), /*is_input=*/false});
  } else {
    contract.result = forms.output(result, "its result");
    add_public_globals(subjects, forms, contract);
  }
  return contract;
}

}  // namespace

std::variant<Obstacle, Contract> derive(const Both<Subject>& subjects) {
  try {
    return build(subjects);
  } catch (const Blocked& blocked) {
    return blocked.obstacle();
  }
}

}  // namespace equiv::contract
