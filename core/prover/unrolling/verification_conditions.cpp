#include "core/prover/unrolling/verification_conditions.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "core/prover/smt/solver.h"
#include "core/prover/smt/sweep.h"

namespace equiv::prover {
namespace {

// Once a proof is out of the question, a search for a better witness must leave time to replay one.
constexpr Seconds kTimeAfterASetback{2};

constexpr const char* kHandsOverNull =
    "the new version may hand a null pointer and no bytes to memcpy or its kin, which is undefined";

enum class Kind { Divergence, Doubt, UnderFault, State, Reservation };

// One way for the proof to fail, and the search for an input on which it does.
struct VerificationCondition {
  Kind kind;
  std::string complaint;
  SolverQuery search;
  bool is_replayable = false;  // the query's model is an input that can be run
  bool is_likely = false;      // and could be a witness

  bool is_upheld() const { return search.answer() == Answer::Sat; }
};

// Where nobody states the size of a buffer, the old version shows how much of it callers must supply.
Term reaches_further(const Block& before, const Block& after, TermPool& pool) {
  Term further = pool.truth(false);
  if (!before.reach || !after.reach) return further;
  Term old_reaches = further;
  auto earlier = before.reach->rbegin();
  for (const auto& [end, when] : llvm::reverse(*after.reach)) {
    for (; earlier != before.reach->rend() && earlier->first >= end; ++earlier) old_reaches |= earlier->second;
    further |= when & ~old_reaches;
  }
  return further;
}

// By offset, the inputs on which a byte of the block is read after a call of outside code. Such a call is logged as an
// access to the trace.
std::map<std::uint64_t, Term> late_reads_of(BlockId id, const SymbolicState& machine) {
  const Term never = machine.pool().truth(false);
  std::map<std::uint64_t, Term> reads;
  Term has_called = never;
  for (const InputAccess& access : machine.events().accesses) {
    if (access.block == kTraceBlock) has_called |= access.when;
    for (std::uint64_t offset = access.begin; access.block == id && offset < access.end; ++offset)
      reads.try_emplace(offset, never).first->second |= has_called & access.when;
  }
  return reads;
}

// The model keeps a const string as it is, though its owner may change it from a callback.
Term moves_read_across_call(BlockId id, const Both<SymbolicState>& machines) {
  Term moves = machines.before.pool().truth(false);
  const auto reads = for_both([&](Side side) { return late_reads_of(id, machines[side]); });
  for (const auto& [offset, when] : reads.before) {
    if (reads.after.contains(offset)) moves |= when ^ reads.after.at(offset);
  }
  return moves;
}

class ConditionChecker {
 public:
  ConditionChecker(Encoding& encoding, const std::vector<Bound>& bounds, Deadline deadline)
      : encoding_(encoding), bounds_(bounds), deadline_(std::move(deadline)) {}

  ProofAttempt run() && {
    doubt_new_ways();
    add_conditions();
    check_conditions();
    return std::ranges::any_of(conditions_, &VerificationCondition::is_upheld) ? report_failure() : certify();
  }

 private:
  // What a run would not show, but a careful caller would mind.
  void doubt_new_ways() {
    const auto& [before, after] = summaries_;
    const Term both_are_clean =
        ~(before.faults | after.faults | before.events.is_abandoned | after.events.is_abandoned);
    const Term both_return = before.returns & after.returns;
    const auto doubt = [&](Term when, const std::string& why) {
      reservations_.push_back({both_are_clean & when, why});
    };
    doubt(both_return & unsigned_less(before.lost_blocks, after.lost_blocks), "the new version may leak memory");
    doubt(before.events.moves_between_inputs & ~after.events.moves_between_inputs,
          "only the old version uses memmove between its arguments, which may overlap");
    for (const Doubt& overlap : encoding_.overlaps) doubt(overlap.when, overlap.why);
    const auto rejects =
        for_both([&](Side side) { return summaries_[side].faults | summaries_[side].events.fails_assert; });
    const Term agree_by_fault = rejects.before & rejects.after & (before.faults | after.faults);
    reservations_.push_back({agree_by_fault & ~equal(before.events.last_call, after.events.last_call),
                             "both versions can fault, but after different calls, which may never return"});
    reservations_.push_back({(before.events.overruns & rejects.after) | (rejects.before & after.events.overruns),
                             "both versions can go beyond a buffer, so it may be longer than its length says"});
    doubt(after.events.hands_over_null & ~before.events.hands_over_null, kHandsOverNull);
    for (const SharedBlock& shared : inputs_.shared_blocks()) {
      const Block& was = encoding_.machines.before.block(shared.id);
      const Block& block = encoding_.machines.after.block(shared.id);
      doubt(reaches_further(was, block, encoding_.pool),
            fmt::format("the new version may reach further into {}, whose size nobody states", block.name));
      if (was.is_read_first.is_false()) {
        doubt(block.is_read_first & was.is_written,
              fmt::format("the new version reads {}, which callers may leave uninitialised", block.name));
      }
      if (!llvm::is_contained(encoding_.machines.before.exposed, shared.id)) {
        doubt(moves_read_across_call(shared.id, encoding_.machines),
              fmt::format("only one version reads {} after a call, in which outside code may change it", block.name));
      }
      doubt(block.is_written & ~was.is_written,
            fmt::format("the new version may write to {} where the old does not, and callers may pass read-only memory",
                        block.name));
      if (block.is_handed_empty.exists()) {
        doubt(block.is_handed_empty & ~(was.is_handed_empty | was.is_written | was.is_read_first), kHandsOverNull);
      }
      if (!block.is_used.exists()) continue;
      doubt(block.is_used & ~was.is_used,
            fmt::format("the new version may read {} where the old does not, and callers may pass null", block.name));
    }
  }

  void add_conditions() {
    using enum Kind;
    const auto& [before, after] = summaries_;
    const Events& a = before.events;
    const Events& b = after.events;
    const Term is_followed = ~(a.is_abandoned | b.is_abandoned);
    const Term both_return = before.returns & after.returns;
    const Term differ = encoding_.endings_differ | ~equal(before.trace, after.trace) |
                        (both_return & ~(encoding_.values_agree & equal(before.error_number, after.error_number)));
    const Term leave_other_state = both_return & ~globals_.is_left_alike();
    // How often memory is asked for is no behaviour, so a failure that only one version meets need only be survived.
    const Term is_comparable = is_followed & ~(a.runs_out_of_memory ^ b.runs_out_of_memory);
    const Term both_are_clean = is_comparable & ~(before.faults | after.faults);
    const Term both_run_on = is_comparable & before.faults & after.faults & ~(a.crashes | b.crashes);

    // An overflow agrees with any crash but one that follows an overflow. Uninitialised data in the outcome may go
    // unseen in a run, so it agrees with no crash.
    const auto outlives = [](const Summary& survivor, const Events& rival) {
      return survivor.faults & ~survivor.events.crashes & rival.crashes &
             (rival.overflows | ~survivor.events.overflows);
    };

    const auto raise = [&](Kind kind, const char* name, const std::string& event, Term goal) {
      goal &= inputs_.is_meaningful() & ~encoding_.is_cut;
      conditions_.push_back({kind, "there is an input on which " + event,
                             SolverQuery(name, fmt::format("is there an input on which {}?", event), goal)});
    };
    raise(Doubt, "unmodelled", "either version does something that has no model", before.is_doubted | after.is_doubted);
    raise(Divergence, "result", "the outcomes differ", both_are_clean & differ);
    raise(Divergence, "new-fault", "only the new version faults",
          is_followed & ~(before.faults | a.fails_assert) & after.faults);
    raise(Divergence, "fixed-fault", "only the old version faults",
          is_comparable & before.faults & ~(after.faults | b.fails_assert));
    raise(UnderFault, "under-fault", "both versions fault and then go on differently",
          (both_run_on & (differ | leave_other_state)) | (is_followed & (outlives(before, b) | outlives(after, a))));
    raise(State, "state", "the versions leave their private state different", both_are_clean & leave_other_state);
    const Term has_reservation = any_holds(encoding_.pool, reservations_, &prover::Doubt::when);
    if (!has_reservation.is_false()) raise(Reservation, "careless", "the new version is less careful", has_reservation);
    finishes_ = inputs_.is_meaningful() & inputs_.is_possible() & both_are_clean;
    for (const Bound& bound : bounds_) finishes_ &= bound.holds;
  }

  // Round by round, so that a hard question does not keep an easy one waiting.
  void check_conditions() {
    for (VerificationCondition& condition : conditions_) {
      condition.search.try_guesses(deadline_);
      examine(condition);
    }
    simplify_conditions();
    const auto needs_checking = std::bind_front(&ConditionChecker::is_worth_checking, this);
    while (std::ranges::any_of(conditions_, needs_checking) && !deadline_.passed()) {
      for (VerificationCondition& condition : conditions_) {
        if (!is_worth_checking(condition)) continue;
        condition.search.run_round(deadline_);
        examine(condition);
      }
    }
  }

  void simplify_conditions() {
    std::vector<VerificationCondition*> open;
    std::vector<Term> goals;
    for (VerificationCondition& condition : conditions_) {
      if (!is_worth_checking(condition)) continue;
      open.push_back(&condition);
      goals.push_back(condition.search.goal());
    }
    SweepResult swept = sweep(goals, deadline_.within(deadline_.remaining() / 4));
    if (swept.lemmas.empty()) return;
    for (Query& lemma : swept.lemmas) {
      ledger_.discharge(ledger_.guess("two operands of a multiplication or a division are equal"), std::move(lemma));
    }
    for (const auto& [condition, goal] : llvm::zip_equal(open, swept.goals)) {
      condition->search = condition->search.with_goal(goal);
      examine(*condition);
    }
  }

  // Once one condition has a counterexample, only a more telling witness is of any use.
  bool is_worth_checking(const VerificationCondition& condition) const {
    if (!condition.search.is_open()) return false;
    if (std::ranges::none_of(conditions_, &VerificationCondition::is_upheld)) return true;
    return condition.kind == Kind::Divergence &&
           std::none_of(conditions_.data(), &condition,
                        [](const VerificationCondition& earlier) { return earlier.is_likely; });
  }

  // A model that no caller could supply is no witness, so the question is put again more narrowly.
  void examine(VerificationCondition& condition) {
    if (!condition.is_upheld()) return;
    const auto narrowed = [&](Term premise) {
      SolverQuery search = condition.search.with_goal(condition.search.goal() & premise);
      search.try_guesses(deadline_);
      return search;
    };
    for (InputAssumption* broken = nullptr; (broken = inputs_.first_broken_by(condition.search.model())) != nullptr;) {
      broken->is_needed = true;
      condition.search = narrowed(broken->holds);
      if (!condition.is_upheld()) return;
    }
    deadline_ = deadline_.within(std::min(kTimeAfterASetback, deadline_.remaining() / 2));
    if (condition.kind != Kind::Divergence && condition.kind != Kind::UnderFault) return;
    Term wanted = inputs_.is_possible();
    const auto prefer = [&](Term preferred) {
      if (!condition.search.model().satisfies(preferred)) {
        SolverQuery better = narrowed(wanted & preferred);
        if (better.settle(deadline_) != Answer::Sat) return false;
        condition.search = std::move(better);
      }
      wanted &= preferred;
      return true;
    };
    if (!prefer(equal(failing_allocation(encoding_.pool), 0))) {
      condition.complaint += ", when an allocation fails";
      return;
    }
    const bool is_likely = prefer(inputs_.is_likely());
    prefer(~inputs_.has_alias());
    if (!prefer(inputs_.is_short() & inputs_.can_be_replayed())) prefer(inputs_.can_be_replayed());
    if (!condition.search.model().satisfies(inputs_.can_be_replayed())) {
      condition.complaint += ", given a very long buffer, or one that is null or shorter than its length";
      return;
    }
    if (!prefer(globals_.is_initial())) {
      condition.complaint += ", given a private state that earlier calls may or may not bring about";
      return;
    }
    condition.is_replayable = true;
    condition.is_likely = is_likely;
  }

  ProofAttempt report_failure() const {
    const VerificationCondition& first = *std::ranges::find_if(conditions_, &VerificationCondition::is_upheld);
    const Model& model = first.search.model();
    ProofAttempt attempt{.obstacle = {Reason::NoProof, first.complaint}};
    for (const VerificationCondition& condition : conditions_) {
      if (condition.kind != Kind::Divergence || !condition.is_replayable) continue;
      const Model& found = condition.search.model();
      const auto unlikely = std::ranges::find_if(inputs_.unlikely(),
                                                 [&](const UnlikelyInputs& one) { return found.satisfies(one.when); });
      if (unlikely == inputs_.unlikely().end()) {
        attempt.candidates.push_back({inputs_.value_in(found)});
      } else if (!attempt.doubtful) {
        attempt.doubtful = {{inputs_.value_in(found)}, unlikely->why, unlikely->setting};
      }
    }
    attempt.are_candidates_tentative =
        encoding_.machines.before.unwind_limits() != nullptr ||
        !(summaries_.before.events.assumptions.empty() && summaries_.after.events.assumptions.empty() &&
          summaries_.before.error_number == summaries_.after.error_number);
    if (first.kind == Kind::Doubt) {
      const bool is_old = model.satisfies(summaries_.before.is_doubted);
      attempt.obstacle.detail = cause_in(model, (is_old ? summaries_.before : summaries_.after).events.doubts);
    }
    if (first.kind == Kind::Reservation) attempt.obstacle.detail = cause_in(model, reservations_);
    if (first.kind == Kind::UnderFault && first.is_replayable &&
        model.satisfies(summaries_.before.events.overflows & summaries_.after.events.overflows)) {
      attempt.obstacle = {
          Reason::DiffersUnderFault,
          "both versions can overflow in arithmetic, a shift or a conversion, and may then give other results"};
      attempt.candidates = {{inputs_.value_in(model)}};
    }
    return attempt;
  }

  static std::string cause_in(const Model& model, const std::vector<Doubt>& doubts) {
    for (const Doubt& doubt : doubts) {
      if (model.satisfies(doubt.when)) return doubt.why;
    }
    throw std::logic_error("a doubt has no cause");
  }

  ProofAttempt certify() {
    for (const VerificationCondition& condition : conditions_) {
      if (condition.search.answer() != Answer::Unsat) give_up("no solver could rule out that " + condition.complaint);
      ledger_.add_refutation(condition.search.query());
    }
    const SolverQuery reachability =
        solve("reachable", "is there an input on which both versions end without a fault?", finishes_, deadline_);
    if (reachability.answer() == Answer::Unsat)
      give_up(bounds_.empty() ? "it faults on every input" : "no input within the bound ends without a fault");
    ledger_.add_reachability(reachability.query());
    ledger_.obey_rules();
    state_restrictions();

    for (const std::string& assumption : inputs_.assumptions()) ledger_.assume(assumption);
    for (const Side side : kSides) {
      for (const std::string& assumption : summaries_[side].events.assumptions) ledger_.assume(assumption);
    }
    for (const std::string& name : globals_.private_names()) {
      ledger_.assume(fmt::format("{} holds the same value in both versions when the call begins", name));
    }
    if (encoding_.has_only_integers && !ledger_.has_assumptions()) ledger_.serve_callers();
    return seal(std::move(ledger_));
  }

  void state_restrictions() {
    for (const InputAssumption& restriction : inputs_.restrictions()) {
      if (restriction.is_needed) ledger_.assume(restriction.statement);
    }
    if (!bounds_.empty())
      ledger_.bound_to(llvm::join(llvm::map_range(bounds_, std::mem_fn(&Bound::statement)), " and "));
  }

  Encoding& encoding_;
  Inputs& inputs_ = encoding_.inputs;
  const Globals& globals_ = encoding_.globals;
  ProofLedger& ledger_ = encoding_.ledger;
  const Both<Summary>& summaries_ = encoding_.summaries;
  const std::vector<Bound>& bounds_;
  Deadline deadline_;
  std::vector<Doubt> reservations_;
  std::vector<VerificationCondition> conditions_;
  Term finishes_;
};

}  // namespace

ProofAttempt check_conditions(Encoding& encoding, const std::vector<Bound>& bounds, const Deadline& deadline) {
  return ConditionChecker(encoding, bounds, deadline).run();
}

}  // namespace equiv::prover
