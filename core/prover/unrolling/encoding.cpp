#include "core/prover/unrolling/encoding.h"

#include <fmt/format.h>

#include "core/ir/canonical.h"
#include "core/ir/unspecified.h"
#include "core/model/layout.h"
#include "core/prover/smt/solver.h"
#include "core/prover/symbolic/abi.h"
#include "core/prover/symbolic/outcomes.h"
#include "core/prover/unrolling/in_place.h"
#include "core/prover/unrolling/overlaps.h"

namespace equiv::prover {
namespace {

// For all the limits on one version's loops and recursion.
constexpr Seconds kWorkForGuesses{2};

Summary summary_of(const SymbolicState& machine, const OutcomeComparison& outcomes, Side side) {
  Summary summary{.events = machine.events(), .lost_blocks = outcomes.lost_blocks(side)};
  Events& events = summary.events;
  summary.returns = ~(events.aborts | events.exits);
  summary.faults = events.crashes | events.overflows | (summary.returns & ~events.is_abandoned & outcomes.leaks(side));
  summary.is_doubted = machine.pool().truth(false);
  for (Doubt& doubt : events.doubts) {
    if (doubt.is_silent_fault) doubt.when &= ~summary.faults;
    summary.is_doubted |= doubt.when;
  }
  summary.trace = ite(summary.returns, machine.trace(), events.last_trace);
  summary.error_number = machine.error_number();
  return summary;
}

bool takes_and_gives_integers(const ProofProblem& problem) {
  const Contract& contract = *problem.contract;
  const auto is_integer = [&](FormId id) {
    const Form& form = contract[id];
    return form.is<domain::Bool, domain::Integer, domain::Enum>() && form.rules.citations.empty() &&
           !is_renumbered(form);
  };
  const auto types = for_both([&](Side side) { return ir::call_type(*problem.programs[side].root->getValueType()); });
  return types.same() && contract.globals.empty() && is_integer(contract.result) &&
         llvm::all_of(contract[contract.arguments].members(), [&](const domain::Member& parameter) {
           return parameter.role != domain::Member::Role::Added && is_integer(parameter.form);
         });
}

}  // namespace

Encoding::Encoding(const ProofProblem& problem, const UnwindLimits* unwind_limits, const std::vector<Alias>& aliases,
                   std::string method)
    : machines{SymbolicState(pool, unwind_limits), SymbolicState(pool, unwind_limits)},
      inputs(*problem.contract, aliases, machines),
      globals(problem.subjects, problem.programs, inputs.public_globals(), machines),
      ledger(std::move(method)),
      has_only_integers(takes_and_gives_integers(problem)) {
  const Both<BlockId> results = for_both([&](Side side) { return execute(problem, side); });
  // The trace holds the bits that outside code is handed, which must mean the same in both versions.
  if (!machines.after.events().last_call.is_zero() && names_moved_member(problem.subjects)) {
    give_up("it calls outside code, and a field or an enumerator has moved");
  }
  const OutcomeComparison outcomes(*problem.contract, inputs, results, machines);
  summaries = for_both([&](Side side) { return summary_of(machines[side], outcomes, side); });
  values_agree = outcomes.agree();
  overlaps = overlaps_that_matter(*this, problem);
  const Events& a = summaries.before.events;
  const Events& b = summaries.after.events;
  endings_differ = (a.aborts ^ b.aborts) | (a.exits ^ b.exits) | (a.exits & ~equal(a.exit_status, b.exit_status));
  is_cut = any_holds(pool, cuts(), &UnwindCutoff::when);
  const Term old_faults = summaries.before.faults & ~summaries.before.events.is_abandoned;
  for (const UnlikelyInputs& unlikely : inputs.unlikely())
    inputs.restrict_to(~(unlikely.when & old_faults), "no caller makes the old version fault where " + unlikely.why);
  if (!aliases.empty()) {
    inputs.restrict_to(old_works_in_place(*this, *problem.contract, results.before),
                       "two arguments are one object only where the old version does in place what it does on copies");
  }
}

std::unique_ptr<Encoding> encode(const ProofProblem& problem, const UnwindLimits* unwind_limits,
                                 const std::string& method) {
  auto apart = std::make_unique<Encoding>(problem, unwind_limits, std::vector<Alias>(), method);
  const std::vector<Alias> aliases = aliases_that_matter(*apart, *problem.contract);
  return aliases.empty() ? std::move(apart) : std::make_unique<Encoding>(problem, unwind_limits, aliases, method);
}

BlockId Encoding::execute(const ProofProblem& problem, Side side) {
  machines[side].is_errno_named =
      llvm::any_of(kSides, [&](Side any) { return names_errno(*problem.programs[any].module); });
  Seconds patience = kWorkForGuesses;
  const auto check_guess = [&](const std::string& guess, Term counterexample) {
    const SolverQuery solver_query =
        solve(fmt::format("{}-limit-{}", name_of(side), ++guesses_), "is it ever untrue that " + guess + '?',
              inputs.is_meaningful() & counterexample, problem.deadline, patience);
    patience -= solver_query.wasted();
    if (solver_query.answer() == Answer::Unsat) {
      ledger.discharge(ledger.guess(fmt::format("in the {} version, {}", name_of(side), guess)), solver_query.query());
    }
    return solver_query.answer();
  };
  return call_with_frame(
      machines[side], *llvm::cast<llvm::Function>(problem.programs[side].root), *problem.contract, side, inputs.frame(),
      {globals.addresses(side), check_guess, problem.deadline, problem.subjects[side].undefined_symbols,
       machines[side].unwind_limits() != nullptr ? &coverage[side] : nullptr});
}

void require_two_functions(const ProofProblem& problem) {
  if (problem.contract == nullptr) give_up("its code has changed, and the prover takes only plain values");
  for (const Side side : kSides) {
    if (!llvm::isa<llvm::Function>(problem.programs[side].root)) give_up("it is a function in one version only");
    if (!ir::other_readings_of(llvm::cast<llvm::Function>(*problem.programs[side].root)).empty())
      give_up("GCC or an optimised build reads it otherwise than Clang does here");
  }
  if ((*problem.contract)[problem.contract->arguments].as<domain::Record>().count > 0)
    give_up("a default argument has changed");
}

}  // namespace equiv::prover
