#include "core/prover/prover.h"

#include <array>

#include <fmt/format.h>

#include "core/model/layout.h"
#include "core/prover/compilers/compilers.h"
#include "core/prover/foreign.h"
#include "core/prover/limitations.h"
#include "core/prover/rungs/rungs.h"

namespace equiv::prover {
namespace {

// Whoever states a relation and no bound asks for all inputs, and is to hear why that failed.
ProofAttempt fall_back_on_a_bound(const ProofProblem& problem) {
  const Hints& hints = problem.hints;
  if (!hints.bound && hints.relations_of && !hints.relations_of(problem.subjects.after.function.name).empty())
    give_up("");
  return prove_within_bound(problem);
}

struct Rung {
  ProofAttempt (*prove)(const ProofProblem&) = nullptr;
  double share = 1;         // of the time that is left, if a contract lets later rungs use the rest
  bool is_in_step = false;  // so it takes changed code that runs without being named, and only a plain contract
  bool needs_contract = false;
  bool keeps_operations = false;  // it proves nothing unless both versions do the same ones
  bool explains = false;          // why it fails is worth telling

  bool unrolls() const { return !is_in_step && !keeps_operations; }
};

// Cheapest first.
constexpr std::array kLadder{
    Rung{.prove = prove_same_code, .keeps_operations = true},
    Rung{.prove = fast_pass_in_step, .share = 0.5, .is_in_step = true, .needs_contract = true},
    Rung{.prove = prove_by_unrolling, .share = 0.5, .needs_contract = true, .explains = true},
    Rung{.prove = prove_in_step, .share = 0.7, .is_in_step = true, .explains = true},
    Rung{.prove = fall_back_on_a_bound, .needs_contract = true, .explains = true},
};

bool has_moved_member(const Both<Subject>& subjects) {
  const auto units_of = [&](Side side) {
    std::vector<const Unit*> units;
    for (const auto& unit : subjects[side].changed_unnamed_code.units) units.push_back(unit.get());
    return units;
  };
  return !moved_members(for_both(units_of)).empty();
}

ProofAttempt try_rung(const Rung& rung, ProofProblem problem) try {
  if (problem.contract != nullptr) {
    problem.deadline = problem.deadline.within(problem.deadline.remaining() * rung.share);
    if (rung.is_in_step && !is_plain(*problem.contract)) problem.contract = nullptr;
  }
  if (rung.keeps_operations) return rung.prove(problem);
  // The others rearrange the code that they visit, and add to it.
  const Both<LinkedModule> copies = for_both([&](Side side) { return copy_of(problem.programs[side]); });
  return rung.prove({problem.subjects, copies, problem.contract, problem.deadline, problem.hints});
} catch (const ObstacleError& blocked) {
  return {.obstacle = blocked.obstacle()};
}

ProofAttempt climb(const ProofProblem& problem, llvm::function_ref<bool(const Rung&)> is_allowed) {
  const bool sees_all_code = problem.programs.after.unnamed.empty();
  std::vector<std::string> reasons;
  for (const Rung& rung : kLadder) {
    if ((!rung.is_in_step && !sees_all_code) || (rung.needs_contract && problem.contract == nullptr)) continue;
    if (!is_allowed(rung)) continue;
    ProofAttempt attempt = try_rung(rung, problem);
    if (attempt.certificate) require_known_semantics(problem.subjects, problem.programs, rung.keeps_operations);
    if (attempt.certificate || !attempt.candidates.empty() || attempt.doubtful ||
        attempt.obstacle.reason != Reason::NoProof)
      return attempt;
    if (rung.explains && !attempt.obstacle.detail.empty() && !llvm::is_contained(reasons, attempt.obstacle.detail))
      reasons.push_back(attempt.obstacle.detail);
  }
  // A changed setting says more than what the rungs made of it.
  require_known_semantics(problem.subjects, problem.programs, /*has_same_operations=*/true);
  return {.obstacle = {Reason::NoProof, fmt::format("{}", fmt::join(reasons, "; "))}};
}

ProofAttempt prove_for_any_compiler(const ProofProblem& problem) {
  require_same_readings(problem.programs);
  const std::optional<std::string> promise = new_promise(problem.programs);
  const StackGrowth stack = stack_growth(problem.programs);
  // Only unrolling shows that a recursion is shallow.
  ProofAttempt attempt = climb(problem, [&](const Rung& rung) { return rung.unrolls() || !stack.has_new_recursion; });
  if (!attempt.certificate) {
    if (stack.has_new_recursion && attempt.obstacle.reason == Reason::NoProof)
      attempt.obstacle.detail = "the new version has a new recursion, which may run out of stack";
    return attempt;
  }
  if (promise) give_up(*promise);
  if (stack.of_frames) give_up(*stack.of_frames);
  if (const std::set<std::string> callees = require_same_order(problem.programs, problem.deadline); !callees.empty()) {
    // No rung inlines a weak function. Unrolling cannot do without.
    for (const Side side : kSides) {
      for (llvm::Function& function : *problem.programs[side].module) {
        if (!function.isDeclaration() && callees.contains(function.getName().str()))
          function.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
      }
    }
    attempt = climb(problem, [](const Rung& rung) { return !rung.unrolls(); });
    if (!attempt.certificate) give_up("the versions agree in Clang's order of evaluation, but may rest on that order");
  }
  if (stack.is_deeper) attempt.certificate->keep_from_callers();
  return attempt;
}

}  // namespace

void require_behaviour_in_ir(const Both<Subject>& subjects) {
  for (const Side side : kSides) {
    const Subject& subject = subjects[side];
    if (!subject.ambiguous_symbols.empty())
      throw BlockedBy(*subject.ambiguous_symbols.begin(), "has several definitions");
    if (subject.has_folded_fault) give_up("the compiler folded undefined arithmetic on constants");
    if (subject.function.kind == Function::Kind::Template) give_up("a template has no code until it is used");
  }
  if (subjects.before.unnamed_code != subjects.after.unnamed_code &&
      (subjects.after.changed_unnamed_code.entries.empty() || has_moved_member(subjects))) {
    give_up("the versions may call other code through a pointer or a virtual call, or to initialise their globals");
  }
  if (leads_to_other_numbers(for_both([&](Side side) { return subjects[side].type(subjects[side].function.result); })))
    give_up("the pointer that it returns leads to numbers of another type");
  // Private state is compared by its bytes.
  if (subjects.after.has_private_state && names_moved_member(subjects))
    give_up("the layout of data that it may keep has changed");
}

ProofAttempt prove(const Both<Subject>& subjects, const Contract* contract, const Deadline& deadline,
                   const Hints& hints) try {
  require_behaviour_in_ir(subjects);
  const Both<LinkedModule> programs = for_both([&](Side side) { return load_program(subjects[side], deadline); });
  if (is_foreign(*programs.before.module) || is_foreign(*programs.after.module)) {
    admit_foreign(subjects, programs);
    contract = nullptr;  // it lays values out as this machine does
  }
  return prove_for_any_compiler(
      {subjects, programs, contract != nullptr && can_unroll(*contract) ? contract : nullptr, deadline, hints});
} catch (const ObstacleError& blocked) {
  return {.obstacle = blocked.obstacle()};
} catch (const std::exception& error) {
  return {.obstacle = {Reason::InternalError, std::string("the prover failed: ") + error.what()}};
}

}  // namespace equiv::prover
