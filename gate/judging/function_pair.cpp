#include "gate/judging/function_pair.h"

#include "core/contract/api_verbs.h"
#include "core/contract/derive.h"
#include "core/contract/objects_as_structs.h"
#include "core/model/layout.h"
#include "core/model/readiness.h"
#include "core/prover/limitations.h"
#include "harness/modules/libraries.h"
#include "probe/compile/cross.h"

namespace equiv::gate {
namespace {

// A project may declare a library's function or variable for itself. Where no stub can stand in, the library does.
void take_from_libraries(const Contract& contract, const Flags& link_flags, Subject& subject) {
  std::erase_if(subject.undefined_symbols, [&](const std::string& symbol) {
    if (std::ranges::count(contract.stubs, symbol, &Contract::Stub::symbol) > 0 ||
        !harness::is_in_named_library(symbol, subject, link_flags))
      return false;
    subject.system_symbols.insert(symbol);
    return true;
  });
}

prover::Hints hints_for(const Function& function, const EngineOptions& options) {
  const auto relations_of = [&](const std::string& name) {
    const Function named = name == function.name ? function : Function{.name = name};
    std::vector<std::string> relations;
    for (const FunctionRule* rule : options.rules.about(named)) append(relations, rule->relations);
    return relations;
  };
  return {.relations_of = relations_of, .bound = options.bound_for(function)};
}

// The contract for one call, if its values are of the kinds that the prover knows.
std::optional<Contract> for_one_call(Contract contract) {
  if (!prover::can_unroll(contract)) return std::nullopt;
  contract.operations.clear();
  contract.classes.clear();
  contract.stubs.clear();
  std::erase_if(contract.globals, [](const Contract::Global& global) { return global.symbol.empty(); });
  return without_unused_forms(std::move(contract));
}

// Where an object's fields have moved, its bytes cannot be compared, but its fields can.
std::optional<Certificate> prove_by_fields(const Both<Subject>& closed, const Deadline& deadline,
                                           const prover::Hints& hints) {
  if (!names_moved_member(closed)) return std::nullopt;
  const std::optional<Both<Subject>> subjects = contract::with_open_state(closed);
  if (!subjects) return std::nullopt;
  const auto derived = contract::derive(*subjects, {}, {});
  const auto* contract = std::get_if<Contract>(&derived);
  const std::optional<Contract> plain = contract != nullptr ? for_one_call(*contract) : std::nullopt;
  return plain ? prover::prove(*subjects, &*plain, deadline, hints).certificate : std::nullopt;
}

void build_structs_through_api(FunctionPair& opened, const EngineOptions& options) {
  const auto is_initialiser = [](const ApiFunction& api_function) {
    return contract::says(api_function.subjects->after.function, contract::ApiVerb::Initialises);
  };
  if (std::ranges::none_of(opened.api_functions, is_initialiser) &&
      std::ranges::none_of(*opened.subjects.before.shapes, &Shape::is_called_private))
    return;
  auto derived =
      contract::derive(opened.subjects, opened.api_functions, options.rules, contract::StructConstruction::Initialised);
  auto* built = std::get_if<Contract>(&derived);
  if (built != nullptr && built->is_sequence() && built->classes.size() > opened.contract->classes.size())
    opened.open_contract = std::exchange(opened.contract, std::move(*built));
}

}  // namespace

harness::Isolation isolation_of(const EngineOptions& options) {
  return options.uses_sandbox ? harness::Isolation::Sandbox : harness::Isolation::None;
}

std::optional<Contract> FunctionPair::plain_contract() const {
  return contract ? for_one_call(open_contract.value_or(*contract)) : std::nullopt;
}

std::vector<std::string> other_suspects(const FunctionPair& judged, const Witness& witness) {
  std::vector<std::string> names;
  for (const ApiFunction& api_function : judged.api_functions) {
    const Function& function = api_function.subjects->after.function;
    const auto calls_it = [&](const Value& step) {
      const Operation& operation = judged.contract->operations[step.bits];
      return operation.is_affected && operation.symbol.after == function.symbol;
    };
    if (!judged.contract->is_sequence()) break;
    const std::vector<Value>& steps = witness.input().items[kArguments].items;
    const auto step = std::ranges::find_if(steps, calls_it);
    if (step == steps.end()) continue;
    const std::string& stated = (*judged.contract)[judged.contract->operations[step->bits].arguments].rules.expression;
    names.push_back(stated.empty() ? function.name : stated);
  }
  return names;
}

std::vector<std::string> rules_behind(const FunctionPair& judged, const Verdict& verdict) {
  if (!judged.contract) return {};
  if (const Witness* witness = verdict.witness())
    return rules_in(harness::narrowed_to(witness->input(), *judged.contract));
  const Certificate* certificate = verdict.certificate();
  if (certificate == nullptr) return rules_in(*judged.contract);
  const std::optional<Contract> plain = judged.plain_contract();
  return plain && certificate->record().obeys_rules ? rules_in(*plain, /*only_of_proofs=*/true)
                                                    : std::vector<std::string>();
}

FunctionPair admit(Both<Subject> subjects, std::vector<ApiFunction> api_functions, const EngineOptions& options) {
  FunctionPair opened{.subjects = std::move(subjects), .api_functions = std::move(api_functions)};
  opened.why_not_runnable = doubt_about_flags(opened.subjects);
  opened.is_in_doubt = opened.why_not_runnable && !probe::can_be_proved_on_target(opened.subjects);
  if (opened.why_not_runnable) return opened;
  auto derived = contract::derive(opened.subjects, opened.api_functions, options.rules);
  if (auto* obstacle = std::get_if<Obstacle>(&derived)) {
    opened.why_not_runnable = std::move(*obstacle);
    return opened;
  }
  opened.contract = std::get<Contract>(std::move(derived));
  build_structs_through_api(opened, options);
  for (const Side side : kSides) take_from_libraries(*opened.contract, options.link_flags, opened.subjects[side]);
  opened.why_not_runnable = harness::obstacle_to_running(opened.subjects, *opened.contract, isolation_of(options));
  return opened;
}

prover::ProofAttempt attempt_proof(const FunctionPair& opened, const EngineOptions& options, const Deadline& deadline,
                                   const Cache* lemmas) {
  const Function::Kind kind = opened.subjects.after.function.kind;
  if (kind == Function::Kind::Template || kind == Function::Kind::Initialiser) return {};
  const std::optional<Contract> plain = opened.plain_contract();
  prover::Hints hints = hints_for(opened.subjects.after.function, options);
  hints.lemmas = lemmas;
  const Deadline limit = deadline.within(options.budget);
  prover::ProofAttempt attempt = prover::prove(opened.subjects, plain ? &*plain : nullptr, limit, hints);
  if (!attempt.certificate && !plain) attempt.certificate = prove_by_fields(opened.subjects, limit, hints);
  return attempt;
}

}  // namespace equiv::gate
