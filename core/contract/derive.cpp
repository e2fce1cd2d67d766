#include "core/contract/derive.h"

#include <algorithm>

#include "core/contract/api.h"
#include "core/contract/facts.h"
#include "core/contract/rule_applier.h"
#include "core/model/text.h"

namespace equiv::contract {
namespace {

// One that cannot be described is left as the program starts it, and is not compared.
void add_public_globals(const Both<Subject>& subjects, FormBuilder& forms, Contract& contract) {
  for (const PublicGlobal& global : subjects.after.public_globals) {
    const auto earlier = std::ranges::find(subjects.before.public_globals, global.symbol, &PublicGlobal::symbol);
    if (earlier == subjects.before.public_globals.end()) continue;
    if (const auto form = forms.pointer_free({earlier->type, global.type}))
      contract.globals.push_back({global.name, global.symbol, *form});
  }
}

void add_standard_input(const Both<Subject>& subjects, FormBuilder& forms, Contract& contract) {
  const auto uses_any = [&](std::string_view symbols) {
    const auto is_among = [&](const std::string& symbol) { return is_listed(symbol, symbols); };
    return std::ranges::any_of(subjects.before.system_symbols, is_among) ||
           std::ranges::any_of(subjects.after.system_symbols, is_among);
  };
  const bool uses_stdio = uses_any("stdin getchar getchar_unlocked scanf __isoc99_scanf __isoc23_scanf");
  // They are one stream, which two of equiv's could not imitate.
  if (uses_stdio == uses_any("_ZSt3cin")) return;
  contract.globals.push_back(
      {uses_stdio ? "stdin" : "std::cin", "", forms.stream(uses_stdio ? "FILE" : "std::basic_istream<char>")});
}

// The shapes are those of the function's own unit, so a type that only another throws is known by its name alone.
void add_exceptions(const Both<Subject>& subjects, FormBuilder& forms, Contract& contract) {
  if (!subjects.after.system_symbols.contains("__cxa_throw")) return;
  const ShapeTable& was = *subjects.before.shapes;
  const ShapeTable& is = *subjects.after.shapes;
  for (ShapeId id = 0; id < is.size(); ++id) {
    const auto earlier = is[id].is_thrown ? std::ranges::find(was, is[id].name, &Shape::name) : was.end();
    if (earlier == was.end()) continue;
    if (const auto form = forms.thrown({subjects.before.type(earlier - was.begin()), subjects.after.type(id)}))
      contract.thrown.push_back(*form);
  }
}

// With no allocator beside it, a callback that frees is one that is told of an element's end, and that is behaviour.
void pair_allocators(Contract& contract) {
  const auto allocates = [](const Form& form) { return or_default(form.get_if<domain::Callback>()).allocates(); };
  if (std::ranges::any_of(contract.forms, allocates)) return;
  for (Form& form : contract.forms) {
    auto* callback = form.get_if<domain::Callback>();
    if (callback != nullptr && callback->service == domain::CallbackPurpose::Frees)
      callback->service = domain::CallbackPurpose::None;
  }
}

}  // namespace

std::variant<Obstacle, Contract> derive(const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions,
                                        const Rules& rules, StructConstruction structs) try {
  Contract contract = assemble_api(subjects, api_functions, rules, structs);
  contract.compares_errno = subjects.before.sets_errno || subjects.after.sets_errno;
  const OpaqueStructs none;
  FormBuilder forms(subjects, none, contract);
  const Function& function = subjects.after.function;
  if (function.kind == Function::Kind::Variable) {
    const auto type = for_both([&](Side side) { return subjects[side].type(subjects[side].function.result); });
    if (type.after->is<layout::Object>()) refuse_type("its value", type.after);
    contract.globals.push_back({function.name, function.symbol, forms.output(type, "its value"), /*is_input=*/false});
  } else {
    add_public_globals(subjects, forms, contract);
    add_standard_input(subjects, forms, contract);
    add_exceptions(subjects, forms, contract);
  }
  RuleApplier applier(rules, function, contract);
  for (const Contract::Global& global : contract.globals) applier.apply_tolerance(global.form, contract.arguments);
  for (const FormId thrown : contract.thrown) applier.apply_tolerance(thrown, contract.arguments);
  contract = without_unused_forms(std::move(contract));
  pair_allocators(contract);
  settle_facts(function, rules, contract);
  return contract;
} catch (const ObstacleError& blocked) {
  return blocked.obstacle();
}

}  // namespace equiv::contract
