#include "core/prover/admission.h"

#include <algorithm>
#include <array>
#include <set>

#include <llvm/Support/Regex.h>

#include "core/prover/rungs.h"
#include "core/prover/smt/solver.h"
#include "core/prover/symbolic/abi.h"
#include "core/prover/symbolic/globals.h"
#include "core/prover/symbolic/inputs.h"

namespace equiv::prover {
namespace {

constexpr Seconds kTimeForVerdict{3};
constexpr Seconds kTimeForFurtherLimits{1};
constexpr std::uint64_t kElementsOfCutBuffer = 4;

// The prover's messages name the project's functions and variables. One that no pattern fits is a kind of its own, as
// each library function without a model should be.
std::string without_names(std::string detail) {
  static constexpr std::array<std::pair<const char*, const char*>, 7> kRewordings{{
      {"^.* is a (string|buffer|linked structure)", "an input is a \\1"},
      {"^(there is too much data in) .*", "\\1 an input or the result"},
      {"^(a loop|the recursion) in .* (has no fixed)", "\\1 \\2"},
      {"^it (uses|indexes) .*, which is", "it \\1 something that is"},
      {"what .* is taken", "what an input is taken"},
      {"^it tests .* for null", "it tests an input for null"},
      {"^.* (runs too long|takes a variable|takes the address|may return no|is called with|has several)",
       "a function \\1"},
  }};
  for (const auto& [pattern, replacement] : kRewordings) detail = llvm::Regex(pattern).sub(replacement, detail);
  return detail;
}

void add(const Obstacle& obstacle, std::vector<Limit>& limits) {
  std::string kind = without_names(obstacle.detail);
  if (std::ranges::count(limits, kind, &Limit::kind) == 0) limits.push_back({obstacle, std::move(kind)});
}

std::optional<Obstacle> obstacle_to_filling(const Contract& contract) try {
  TermPool pool;
  Both<Machine> machines{Machine(pool), Machine(pool)};
  const Inputs inputs(contract, machines);
  return std::nullopt;
} catch (const Blocked& blocked) {
  return blocked.obstacle();
}

// Every pointer leads to a few elements, and no other member depends on it.
Contract with_inputs_cut_down(Contract contract) {
  for (Form& form : contract.forms) {
    for (Form::Member& member : form.members) member.role = Form::Member::Role::Free;
    if (form.kind != Form::Kind::Pointer || form.is_output_only) continue;
    if (form.extent == Form::Extent::One || form.extent == Form::Extent::Counted) continue;
    form.extent = Form::Extent::Counted;
    form.count = kElementsOfCutBuffer;
    form.is_terminated = false;
  }
  return contract;
}

// What one version meets that has no model, on any input that can be shown to get there.
std::vector<Obstacle> doubts_on_the_way(const Both<Subject>& subjects, const Both<Program>& programs,
                                        const Contract& whole) {
  const bool must_cut = obstacle_to_filling(whole).has_value();
  const Contract contract = must_cut ? with_inputs_cut_down(whole) : whole;
  const Deadline deadline = Deadline().within(kTimeForFurtherLimits);
  TermPool pool;
  Both<Machine> machines{Machine(pool), Machine(pool)};
  try {
    const Inputs inputs(contract, machines);
    // To run off the end of what was cut down is no doubt about the function.
    for (const SharedBlock& shared : inputs.shared_blocks()) {
      if (must_cut) machines.after.block(shared.id).kind = Block::Kind::Global;
    }
    const Globals globals(subjects, programs, inputs.public_globals(), machines);
    const auto cut_short = [](const std::string&, Term) { return Answer::Unsat; };
    call_with_frame(machines.after, *llvm::cast<llvm::Function>(programs.after.root), contract, Side::New,
                    inputs.frame(),
                    {globals.addresses(Side::New), cut_short, deadline, subjects.after.undefined_symbols});
  } catch (const Blocked&) {  // NOLINT(bugprone-empty-catch): the doubts up to there stand
  }

  std::vector<Doubt> open = machines.after.events().doubts;
  std::erase_if(open, [](const Doubt& doubt) { return doubt.is_silent_fault; });
  std::vector<Obstacle> obstacles;
  while (!open.empty()) {
    Term any = pool.truth(false);
    for (const Doubt& doubt : open) any |= doubt.when;
    Inquiry inquiry("unmodelled", "does it do something that has no model?", any);
    inquiry.try_guesses(deadline);
    if (inquiry.settle(deadline) != Answer::Sat) break;
    const auto met =
        std::ranges::find_if(open, [&](const Doubt& doubt) { return inquiry.model().satisfies(doubt.when); });
    obstacles.push_back({Reason::NoProof, met->why});
    std::erase_if(open, [&](const Doubt& doubt) { return doubt.why == obstacles.back().detail; });
  }
  return obstacles;
}

std::optional<Obstacle> obstacle_to_proving(const Problem& problem) try {
  Attempt attempt = prove_by_unrolling(problem);
  // The prover as a whole also refuses what the code does not show.
  if (attempt.certificate) attempt = prove(problem.subjects, problem.contract, Deadline().within(kTimeForVerdict));
  return attempt.certificate ? std::nullopt : std::optional(attempt.obstacle);
} catch (const Blocked& blocked) {
  return blocked.obstacle();
}

}  // namespace

bool can_unroll(const Contract& contract) {
  std::set<FormId> seen;
  for (std::vector<FormId> pending{contract.arguments, contract.result}; !pending.empty();) {
    const FormId id = pending.back();
    pending.pop_back();
    const Form& form = contract[id];
    if (!seen.insert(id).second) continue;
    if (form.kind == Form::Kind::Callback && form.family == Family::None && form.service == Form::Service::None)
      continue;
    const bool is_context = form.kind == Form::Kind::Pointer && form.extent == Form::Extent::Handle;
    const bool is_returned_array = form.kind == Form::Kind::Pointer && id == contract.result;
    if (form.kind > Form::Kind::Retyped || form.is_spent || (form.is_input && !is_context && !is_returned_array)) {
      return false;
    }
    for (const Form::Member& member : form.members) pending.push_back(member.form);
    if (form.kind == Form::Kind::Array || form.kind == Form::Kind::Pointer) pending.push_back(form.element);
  }
  return true;
}

std::vector<Limit> limits_on_inputs(const Contract& contract) {
  std::vector<Limit> limits;
  Contract rest = contract;
  for (const Form::Member& member : contract[contract.arguments].members) {
    // A length or an end is asked about by way of its buffer.
    if (member.role == Form::Member::Role::Length || member.role == Form::Member::Role::End) continue;
    Form::Member alone = member;
    alone.role = Form::Member::Role::Free;
    rest.forms[rest.arguments].members = {alone};
    if (const auto obstacle = obstacle_to_filling(rest)) add(*obstacle, limits);
  }
  return limits;
}

std::vector<Limit> limits_on_proving(const Both<Subject>& subjects, const Contract& contract) {
  std::vector<Limit> limits = limits_on_inputs(contract);
  try {
    const Deadline deadline = Deadline().within(kTimeForVerdict);
    const Both<Program> programs = for_both([&](Side side) { return load_program(subjects[side], deadline); });
    if (limits.empty()) {
      const std::optional<Obstacle> first = obstacle_to_proving({subjects, programs, &contract, deadline});
      if (!first) return {};
      add(*first, limits);
    }
    if (!llvm::isa<llvm::Function>(programs.after.root)) return limits;
    for (const Obstacle& doubt : doubts_on_the_way(subjects, programs, contract)) add(doubt, limits);
  } catch (const Blocked& blocked) {
    add(blocked.obstacle(), limits);
  } catch (const std::exception& error) {
    add({Reason::InternalError, std::string("the prover failed: ") + error.what()}, limits);
  }
  return limits;
}

}  // namespace equiv::prover
