// The last rung. Runs that go on too long are cut off, and the versions are compared on all the others. The bound is
// then the fewest limits on inputs that a solver can show to keep every run from being cut off. If there need be none,
// the proof is for all inputs.
#include <fmt/format.h>

#include "core/prover/smt/solver.h"
#include "core/prover/unrolling/blind_spots.h"
#include "core/prover/unrolling/verification_conditions.h"

namespace equiv::prover {
namespace {

constexpr std::uint64_t kSmallestBound = 4;
constexpr std::uint64_t kFirstBound = 8;
constexpr std::uint64_t kUsualBound = 16;
// Tried only where a smaller bound has a blind spot (unrolling/blind_spots.h).
constexpr std::uint64_t kLargestBound = 64;
constexpr std::uint64_t kLargestStatedBound = kLargestBlock;

constexpr Seconds kTimeToDropABound{0.5};
constexpr double kShareToDropABound = 0.05;  // of the time that is left, if that is more
// What twice the bound is expected to cost.
constexpr double kGrowthOfTime = 4;

// Those on the inputs that decide how far some run goes.
std::vector<Bound> relevant_bounds(const Encoding& encoding) {
  std::vector<Term> causes;
  for (const UnwindCutoff& cut : encoding.cuts()) llvm::append_range(causes, cut.causes);
  causes = subterms(causes);
  std::erase_if(causes, [](Term term) { return !term.is(Op::Variable); });
  std::vector<Bound> bounds = encoding.inputs.bounds();
  std::erase_if(bounds, [&](const Bound& bound) {
    return llvm::none_of(subterms(bound.holds), [&](Term term) { return llvm::is_contained(causes, term); });
  });
  return bounds;
}

SolverQuery ask_if_cut(const Encoding& encoding, const std::vector<Bound>& bounds, const Deadline& deadline,
                       Seconds patience = Seconds::max()) {
  Term goal = encoding.inputs.is_meaningful() & encoding.is_cut;
  for (const Bound& bound : bounds) goal &= bound.holds;
  return solve("bound", "is there an input within the bound on which a run is cut off?", goal, deadline, patience);
}

void raise_unwind_limits(const Encoding& encoding, const Model& model, UnwindLimits& unwind_limits) {
  std::set<std::string> sites;
  for (const Side side : kSides) {
    // What is noted after the first means nothing.
    const std::vector<UnwindCutoff>& cuts = encoding.summaries[side].events.cuts;
    const auto first = std::ranges::find_if(cuts, [&](const UnwindCutoff& cut) { return model.satisfies(cut.when); });
    if (first != cuts.end()) sites.insert(first->site);
  }
  for (const std::string& site : sites) {
    if (!unwind_limits.raise(site)) give_up("no bound on its inputs limits " + site.substr(0, site.find('\n')));
  }
}

// Enters the proof that what is left suffices.
void drop_needless_bounds(Encoding& encoding, std::vector<Bound>& bounds, Query suffices, const Deadline& deadline) {
  for (std::size_t next = 0; next < bounds.size();) {
    std::vector<Bound> fewer = bounds;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(next));
    const Seconds patience = std::max(kTimeToDropABound, deadline.remaining() * kShareToDropABound);
    const SolverQuery solver_query = ask_if_cut(encoding, fewer, deadline, patience);
    if (solver_query.answer() == Answer::Unsat) {
      bounds = std::move(fewer);
      suffices = solver_query.query();
    } else {
      ++next;
    }
  }
  encoding.ledger.discharge(encoding.ledger.guess("within the bound, both versions were followed to their ends"),
                            std::move(suffices));
}

bool has_nothing_unbounded(const Encoding& encoding) {
  const auto varies = [](const Block& block) { return block.extent.exists() && block.kind != Block::Kind::Unknown; };
  return encoding.is_cut.is_false() && std::ranges::none_of(encoding.machines.before.blocks(), varies) &&
         std::ranges::none_of(encoding.machines.after.blocks(), varies);
}

// What came of one bound.
struct Trial {
  enum class Kind { Proved, Blind, TooHard, Final };

  Kind kind = Kind::Final;
  ProofAttempt attempt;
};

Trial judge(Encoding& encoding, const std::vector<Bound>& bounds, const Deadline& deadline) {
  ProofAttempt attempt = check_conditions(encoding, bounds, deadline);
  if (!attempt.certificate || bounds.empty()) return {Trial::Kind::Final, std::move(attempt)};
  const std::optional<std::string> spot = find_blind_spot(encoding, bounds, deadline);
  if (!spot) return {Trial::Kind::Proved, std::move(attempt)};
  give_up_if_passed(deadline);
  const std::string why = fmt::format("the versions agree where {}, but a larger input may {}",
                                      attempt.certificate->record().bound.value_or(""), *spot);
  return {Trial::Kind::Blind, {.obstacle = {Reason::NoProof, why}}};
}

Trial try_bound(const ProofProblem& whole, std::uint64_t bound, const Deadline& deadline) try {
  ProofProblem problem = whole;
  problem.deadline = deadline;
  for (UnwindLimits unwind_limits(bound);;) {
    const auto encoded =
        encode(problem, &unwind_limits,
               "both versions were unrolled as far as the inputs take them, and no input tells them apart");
    Encoding& encoding = *encoded;
    if (has_nothing_unbounded(encoding)) return {Trial::Kind::Final, {.obstacle = {Reason::NoProof, ""}}};
    std::vector<Bound> bounds = relevant_bounds(encoding);
    const SolverQuery is_cut = ask_if_cut(encoding, bounds, deadline);
    if (is_cut.answer() == Answer::Unknown) give_up("no solver could show that a bound limits its loops");
    if (is_cut.answer() == Answer::Unsat) {
      drop_needless_bounds(encoding, bounds, is_cut.query(), deadline);
      encoding.ledger.note_reach(bound);
      return judge(encoding, bounds, deadline);
    }
    raise_unwind_limits(encoding, is_cut.model(), unwind_limits);
  }
} catch (const ObstacleError& blocked) {
  return {Trial::Kind::TooHard, {.obstacle = blocked.obstacle()}};
}

// A larger bound is worth more, and one that finds a difference overrules a smaller that found none.
ProofAttempt search_for_bound(const ProofProblem& problem) {
  const Deadline& deadline = problem.deadline;
  Stopwatch stopwatch;
  Trial best = try_bound(problem, kFirstBound, deadline.within(deadline.remaining() * 0.6));
  if (best.kind == Trial::Kind::TooHard && !deadline.passed()) {
    Trial smaller = try_bound(problem, kSmallestBound, deadline);
    return std::move((smaller.kind == Trial::Kind::TooHard ? best : smaller).attempt);
  }
  for (std::uint64_t bound = 2 * kFirstBound; best.kind == Trial::Kind::Proved || best.kind == Trial::Kind::Blind;
       bound *= 2) {
    const std::uint64_t most = best.kind == Trial::Kind::Blind ? kLargestBound : kUsualBound;
    if (bound > most || stopwatch.elapsed() * kGrowthOfTime > deadline.remaining()) break;
    stopwatch = {};
    Trial larger = try_bound(problem, bound, deadline.within(deadline.remaining() / 2));
    if (larger.kind == Trial::Kind::TooHard) break;
    best = std::move(larger);
  }
  return std::move(best.attempt);
}

}  // namespace

ProofAttempt prove_within_bound(const ProofProblem& problem) {
  require_two_functions(problem);
  if (!problem.hints.bound) return search_for_bound(problem);
  if (*problem.hints.bound > kLargestStatedBound)
    give_up(fmt::format("a bound can be at most {}", kLargestStatedBound));
  return try_bound(problem, *problem.hints.bound, problem.deadline).attempt;
}

}  // namespace equiv::prover
