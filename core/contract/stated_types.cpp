#include "core/contract/stated_types.h"

#include <algorithm>

#include <fmt/format.h>

#include "core/model/expression.h"

namespace equiv::contract {
namespace {

struct Statement {
  const TypeRule* type = nullptr;
  const StatedCall* call = nullptr;
};

std::optional<Statement> statement_for(const Function& function, const Rules& rules) {
  for (const TypeRule& type : rules.types) {
    const auto call = std::ranges::find(type.calls, function.name, &StatedCall::function);
    if (call != type.calls.end()) return Statement{&type, &*call};
  }
  return std::nullopt;
}

std::string text_of(const Statement& statement) {
  const auto& [type, call] = statement;
  return fmt::format("{}: {} {}", type->name, call->makes ? "make" : "observe", call->expression);
}

bool is_class_of(const TypeRule& type, ClassId id, const Contract& contract) {
  return type.matches({.name = contract.classes[id].name});
}

void adopt(const Statement& statement, Operation& operation, Contract& contract) {
  const auto& [type, call] = statement;
  const std::string text = text_of(statement);
  const std::optional<ClassId> made = objects_of(contract, operation).made;
  const auto is_its_class = [&](const Class::Base& base) { return is_class_of(*type, base.id, contract); };
  if (call->makes && !(made && (is_class_of(*type, *made, contract) ||
                                std::ranges::any_of(contract.classes[*made].bases, is_its_class))))
    throw ObstacleError(Reason::BadRule,
                        fmt::format("the rule '{}' gives no {}, nor a pointer to one", text, type->name));
  Form& frame = contract.forms[operation.arguments];
  frame.rules.expression = call->expression;
  frame.rules.citations.push_back({text});
  operation.only_looks = !call->makes;
  operation.is_observer = !call->makes && frame.members().size() == 1 &&
                          contract[frame.members().front().form].is_passed(ObjectPassing::Lent);
}

// Returns false if the operation has no job left.
bool defer_to(const TypeRule& type, Operation& operation, Contract& contract) {
  const auto is_its_class = [&](ClassId id) { return is_class_of(type, id, contract); };
  const Objects objects = objects_of(contract, operation);
  if (std::ranges::none_of(objects.taken, is_its_class))
    return !(type.has_makers() && objects.made && is_its_class(*objects.made));
  if (operation.kind == Operation::Kind::Set) return !type.has_makers();
  if (!type.has_observers()) return true;
  operation.is_observer = false;
  if (objects.made) return true;
  contract.forms[operation.result].rules.is_ignored = true;
  const auto may_change = [&](const domain::Member& member) {
    const Form& form = contract[member.form];
    return form.is<domain::Object>() && (form.is_writable() || !form.is_passed(ObjectPassing::Lent));
  };
  return !operation.only_looks && std::ranges::any_of(contract[operation.arguments].members(), may_change);
}

}  // namespace

void promote_stated_types(const Rules& rules, const Subject& judged,
                          const std::vector<const ApiFunction*>& api_functions, OpaqueStructs& promotions) {
  if (rules.types.empty()) return;
  std::set<const ShapeTable*> tables{judged.shapes.get()};
  for (const ApiFunction* api_function : api_functions) {
    const Subject& subject = api_function->subjects->after;
    tables.insert(subject.shapes.get());
    const auto statement = statement_for(subject.function, rules);
    if (statement && statement->call->makes && uses_variable(statement->call->expression, kSelf))
      promotions.initialisers.insert(subject.function.symbol);
  }
  for (const ShapeTable* shapes : tables) {
    for (const Shape& shape : *shapes) {
      if (std::ranges::any_of(rules.types, [&](const TypeRule& type) { return type.matches(shape); }))
        promotions.records.emplace(shape.alias().empty() ? shape.name : shape.alias(),
                                   "equiv.toml has it as a [[type]]");
    }
  }
}

void refuse_stated_call(const Rules& rules, const Function& wrapper, std::string_view cause) {
  throw ObstacleError(Reason::BadRule, fmt::format("the rule '{}' cannot be used: {}",
                                                   text_of(statement_for(wrapper, rules).value()), cause));
}

void prefer_stated_calls(const Rules& rules, std::vector<Call>& calls, Contract& contract) {
  std::vector<Call> kept;
  for (Call& call : calls) {
    const bool accesses_fields = call.operation.accesses_fields();
    const auto statement = accesses_fields ? std::nullopt : statement_for(call.subjects->after.function, rules);
    if (statement) adopt(*statement, call.operation, contract);
    const auto leaves_it_a_job = [&](const TypeRule& type) { return defer_to(type, call.operation, contract); };
    if (kept.empty() || statement || std::ranges::all_of(rules.types, leaves_it_a_job)) kept.push_back(std::move(call));
  }
  calls = std::move(kept);
}

}  // namespace equiv::contract
