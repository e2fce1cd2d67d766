#include "harness/modules/link_plan.h"

#include <algorithm>

namespace equiv::harness {
namespace {

void absorb(const Subject& subject, Subject& whole) {
  for (const auto& unit : subject.units) {
    if (std::ranges::count(whole.units, unit) == 0) whole.units.push_back(unit);
  }
  whole.system_symbols.insert(subject.system_symbols.begin(), subject.system_symbols.end());
  whole.imports.insert(whole.imports.end(), subject.imports.begin(), subject.imports.end());
  whole.has_mutable_globals |= subject.has_mutable_globals;
  whole.has_assembly |= subject.has_assembly;
}

class Drafter {
 public:
  Drafter(const Subject& judged, const Contract& contract, Side side)
      : contract_(contract), side_(side), plan_{.whole = judged} {}

  void add_call(const Subject& subject, FormId arguments, FormId result, bool is_essential) {
    if (!is_essential) absorb(subject, plan_.whole);
    const Unit& unit = *subject.units.front();
    plan_.exports.operations.push_back(
        plan_.parts.emplace_back(LinkPlan::Part{&unit, thunk_for(subject), is_essential}).fragment.name);
    // A mistake in one is the user's to hear of, even in another function's sequences.
    for (const std::string& requirement : contract_[arguments].rules.requirements) {
      plan_.parts.push_back({&unit, check_for(subject, contract_[arguments], requirement), /*is_essential=*/true});
      plan_.exports.requirements[plan_.exports.operations.size() - 1].push_back(plan_.parts.back().fragment.name);
    }
    add_glue(unit, arguments, is_essential);
    add_glue(unit, result, is_essential);
  }

  // The runner does it itself, but the fields' types need their glue.
  void add_field_access(const Operation& operation, const Subject* user) {
    plan_.exports.operations.emplace_back();
    if (user == nullptr) return;
    absorb(*user, plan_.whole);
    const Unit* unit = user->units.front().get();
    add_glue(*unit, operation.arguments, /*is_essential=*/false);
    add_glue(*unit, operation.result, /*is_essential=*/false);
  }

  LinkPlan finish() && {
    for (const Contract::Stub& stub : contract_.stubs) {
      const std::vector<Import>& imports = plan_.whole.imports;
      const auto import =
          std::ranges::find(imports, stub.symbol, [](const Import& one) { return one.function.symbol; });
      if (import == imports.end()) continue;
      add_glue(*import->unit, stub.form, /*is_essential=*/true, /*is_stub=*/true);
      plan_.aliases[stub.symbol] = trampoline_symbol(plan_.exports.forms.at(stub.form), 0);
    }
    for (std::size_t i = 0; i < contract_.globals.size(); ++i) {
      if (contract_.globals[i].symbol.empty()) continue;
      plan_.aliases[global_symbol(i)] = contract_.globals[i].symbol;
      add_glue(*plan_.whole.units.front(), contract_.globals[i].form, /*is_essential=*/true);
    }
    for (const FormId thrown : contract_.thrown) add_glue(*plan_.whole.units.front(), thrown, /*is_essential=*/false);
    return std::move(plan_);
  }

 private:
  void add_glue(const Unit& unit, FormId root, bool is_essential, bool is_stub = false) {
    for (const FormId form : contract_.parts_of(root)) {
      for (DriverSource& fragment : glue_for(contract_, form, side_, unit.language, is_stub && form == root)) {
        plan_.exports.forms[form] = fragment.name;
        plan_.parts.push_back({&unit, std::move(fragment), is_essential});
      }
    }
  }

  const Contract& contract_;
  Side side_;
  LinkPlan plan_;
};

}  // namespace

LinkPlan link_plan_of(const Both<Subject>& subjects, const std::vector<ApiFunction>& api_functions,
                      const Contract& contract, Side side) {
  Drafter drafter(subjects[side], contract, side);
  drafter.add_call(subjects[side], contract.arguments, contract.result, /*is_essential=*/true);
  std::map<std::string_view, const Subject*> by_symbol{{subjects[side].function.symbol, &subjects[side]}};
  for (const ApiFunction& api_function : api_functions)
    by_symbol.emplace((*api_function.subjects)[side].function.symbol, &(*api_function.subjects)[side]);
  for (std::size_t i = 1; i < contract.operations.size(); ++i) {
    const Operation& operation = contract.operations[i];
    const auto found = by_symbol.find(operation.symbol[side]);
    const Subject* subject = found != by_symbol.end() ? found->second : nullptr;
    if (subject == nullptr || operation.accesses_fields()) {
      drafter.add_field_access(operation, subject);
    } else {
      drafter.add_call(*subject, operation.arguments, operation.result, /*is_essential=*/false);
    }
  }
  return std::move(drafter).finish();
}

Contract narrowed_to(const Value& input, Contract contract) {
  for (std::size_t i = 1; i < contract.operations.size(); ++i) {
    if (std::ranges::count(input.items[kArguments].items, i, &Value::bits) == 0)
      contract.operations[i] = {
          .arguments = contract.arguments, .result = contract.result, .phase = contract.operations[i].phase};
  }
  return without_unused_forms(std::move(contract));
}

}  // namespace equiv::harness
