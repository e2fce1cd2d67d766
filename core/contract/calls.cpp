#include "core/contract/calls.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/contract/api_verbs.h"
#include "core/contract/defaults.h"
#include "core/contract/facts.h"
#include "core/contract/grids.h"
#include "core/contract/retyping.h"
#include "core/contract/rule_applier.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

void require_callable(const Function& function) {
  if (function.kind == Function::Kind::Template && !function.signature.starts_with("template "))
    throw ObstacleError(Reason::UnsupportedFunction, "there is no code to run until a caller uses it");
  if (function.kind == Function::Kind::Template) {
    throw ObstacleError(Reason::UnsupportedFunction, "it has no code until a caller instantiates it",
                        fmt::format("[templates]\ninstantiate = [{}]", c_literal(function.name + "<...>")));
  }
  if (function.kind == Function::Kind::Initialiser)
    throw ObstacleError(Reason::UnsupportedFunction, "it runs before or after main");
  if (function.kind == Function::Kind::Variable) return;
  if (function.is_variadic && function.parameters.empty())
    throw ObstacleError(Reason::UnsupportedFunction, "it takes a variable number of arguments");
  if (function.callee.empty())
    throw ObstacleError(Reason::UnsupportedFunction, "only a derived class can construct its class");
  if (function.is_guarded && function.is_public)
    throw ObstacleError(Reason::UnsupportedFunction, "only its class, or one derived from it, can call it");
}

std::vector<ParameterOrField> parameter_slots(const Both<Subject>& subjects) {
  const auto& [before, after] = subjects;
  if (before.function.parameters.size() > after.function.parameters.size())
    throw ObstacleError(Reason::SignatureChanged, "it was " + before.function.signature);
  const auto offsets =
      for_both([&](Side side) { return frame_offsets(subjects[side].function, *subjects[side].shapes); });
  std::vector<ParameterOrField> slots;
  for (std::size_t i = 0; i < before.function.parameters.size(); ++i) {
    const Parameter& was = before.function.parameters[i];
    const Parameter& is = after.function.parameters[i];
    slots.push_back({.name = parameter_name(after.function, i),
                     .old_name = was.name,
                     .type = {before.type(was.shape), after.type(is.shape)},
                     .use = {was.use, is.use},
                     .bit_offset = {offsets.before[i] * 8, offsets.after[i] * 8},
                     .declared_count = {was.declared_count, is.declared_count},
                     .comments = was.comments});
  }
  return slots;
}

bool has_changed(const Both<Type>& type) {
  if (!type.before->is_same_kind(*type.after) || is_retyped(type)) return true;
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
    throw ObstacleError(
        Reason::SignatureChanged,
        fmt::format("it was {}, and its parameter {} may now mean something else", before.function.signature, i + 1));
  }
  if (is_internal && !result.before->is_same_kind(*result.after)) {
    throw ObstacleError(Reason::SignatureChanged,
                        fmt::format("its result was {} and is now {}", result.before->name, result.after->name));
  }
}

Operation::Kind kind_of(const Function& function) {
  if (function.role == Function::Role::Constructor) return Operation::Kind::Construct;
  if (function.role == Function::Role::Destructor) return Operation::Kind::Destruct;
  return function.has_receiver() ? Operation::Kind::Method : Operation::Kind::Call;
}

Operation::Phase phase_of(const Function& function) {
  if (says(function, ApiVerb::Initialises)) return Operation::Phase::Opens;
  return function.parameters.empty() && says(function, ApiVerb::Destroys) ? Operation::Phase::Closes
                                                                          : Operation::Phase::During;
}

// To assign an object to itself is allowed, although the code may never compare the two.
void allow_self_assignment(const Function& function, domain::Record& frame, const std::vector<Form>& forms) {
  if (function.callee != "operator=" || frame.members.size() != 2) return;
  const Form& target = forms[frame.members[0].form];
  const Form& source = forms[frame.members[1].form];
  if (source.is_passed(ObjectPassing::Lent) && target.is<domain::Object>() &&
      source.as<domain::Object>().class_id == target.as<domain::Object>().class_id)
    frame.members[1].role = Role::MayAlias;
}

// A stub is needed wherever either version calls the function, so that to stop calling it is a difference.
void add_stubs(const Both<Subject>& subjects, const Rules& rules, FormBuilder& forms, Contract& contract,
               std::vector<Contract::Stub>& stubs) {
  for (const Side side : kSides) {
    for (const std::string& symbol : subjects[side].undefined_symbols) {
      auto import = for_both([&](Side version) -> const Import* {
        const std::vector<Import>& imports = subjects[version].imports;
        const auto found = std::ranges::find(imports, symbol, [](const Import& one) { return one.function.symbol; });
        return found != imports.end() ? &*found : nullptr;
      });
      if (import[side] == nullptr || subjects[other(side)].suppliers->contains(symbol) ||
          std::ranges::count(stubs, symbol, &Contract::Stub::symbol) > 0)
        continue;
      if (import[other(side)] == nullptr) import[other(side)] = import[side];
      const Function& external = import[side]->function;
      const bool is_stated_pure = is_pure(rules, external);
      if (import[side]->may_have_code && !is_stated_pure) continue;
      try {
        stubs.push_back({external.name, symbol, forms.stub(import)});
        if (is_stated_pure) make_pure(external, contract.forms[stubs.back().form], contract.forms);
      } catch (const ObstacleError&) {  // NOLINT(bugprone-empty-catch): it stays undefined, and only a run needs it
      }
    }
  }
}

}  // namespace

Call pair_call(const Both<Subject>& subjects, const OpaqueStructs& promotions, const Rules& rules, Contract& contract) {
  for (const Side side : kSides) require_callable(subjects[side].function);
  const Function& function = subjects.after.function;
  if (function.kind != subjects.before.function.kind || function.is_variadic != subjects.before.function.is_variadic)
    throw ObstacleError(Reason::SignatureChanged, "it was " + subjects.before.function.signature);
  const auto result = for_both([&](Side side) { return subjects[side].type(subjects[side].function.result); });

  FormBuilder forms(subjects, promotions, contract);
  std::vector<ParameterOrField> parameters = parameter_slots(subjects);
  RuleApplier applier(rules, function, contract);
  applier.state_sizes(parameters);
  const std::set<std::uint32_t> dimensions = state_grids(subjects, parameters);
  require_same_purposes(subjects, result);
  Call call{.subjects = &subjects};
  Operation& operation = call.operation;
  operation.kind = kind_of(function);
  operation.name = function.role == Function::Role::Constructor ? result.after->spelling : function.callee;
  operation.symbol = {subjects.before.function.symbol, function.symbol};
  operation.arguments = forms.arguments(parameters);
  add_defaults(subjects, operation.arguments, contract.forms);
  try {
    operation.result = function.kind == Function::Kind::Variable ? forms.hidden() : forms.output(result, "its result");
  } catch (ObstacleError& blocked) {
    blocked.blame({RemedyTarget::Kind::Result});
    throw;
  }
  applier.apply(operation);
  limit_dimensions(dimensions, operation.arguments, contract);
  add_facts_of_call(subjects, parameters, rules, operation.arguments, contract);
  allow_self_assignment(function, contract.forms[operation.arguments].as<domain::Record>(), contract.forms);
  const std::vector<domain::Member>& members = contract[operation.arguments].members();
  operation.is_observer = members.size() == 1 && contract[members[0].form].is_passed(ObjectPassing::Lent) &&
                          !result.after->is<layout::Void>() && operation.kind != Operation::Kind::Construct;
  operation.only_looks = says(function, ApiVerb::Looks);
  const auto is_index = [&](const domain::Member& member) {
    return contract[member.form].is<domain::Integer>() && member.role == Role::Free;
  };
  operation.trusts_caller = says(function, ApiVerb::Presumes) || std::ranges::any_of(members, is_index);
  if (objects_of(contract, operation).are_none()) operation.phase = phase_of(function);
  add_stubs(subjects, rules, forms, contract, call.stubs);
  return call;
}

}  // namespace equiv::contract
