// Rung 2. Both versions are executed on the same symbolic inputs, and each way for them to disagree is one query.
#include <fmt/format.h>

#include "core/prover/rungs.h"
#include "core/prover/smt/solver.h"
#include "core/prover/smt/sweep.h"
#include "core/prover/symbolic/abi.h"
#include "core/prover/symbolic/globals.h"
#include "core/prover/symbolic/outcomes.h"

namespace equiv::prover {
namespace {

// For all the limits on one version's loops and recursion.
constexpr Seconds kTimeForGuesses{2};
constexpr Seconds kTimeForLemmas{2};
// Once a proof is out of the question, a search for a better witness must leave time to replay one.
constexpr Seconds kTimeAfterASetback{2};

// How one version's run ends, as conditions on the inputs.
struct Summary {
  Events events;
  Term returns;
  Term faults;
  Term is_doubted;

  Summary() = default;
  Summary(Events noted, Term leaks) : events(std::move(noted)) {
    returns = ~(events.aborts | events.exits);
    faults = events.crashes | events.overflows | (returns & ~events.is_abandoned & leaks);
    is_doubted = faults.like(0);
    for (Doubt& doubt : events.doubts) {
      if (doubt.is_silent_fault) doubt.when &= ~faults;
      is_doubted |= doubt.when;
    }
  }
};

// One way for the proof to fail, and the search for an input on which it does.
struct Objection {
  enum class Kind { Divergence, Doubt, UnderFault, State };

  Kind kind;
  std::string complaint;
  Inquiry inquiry;
  bool is_replayable = false;  // the inquiry's model is a valid input

  bool is_upheld() const { return inquiry.answer() == Answer::Sat; }
};

class Unrolling {
 public:
  explicit Unrolling(const Problem& problem)
      : problem_(problem),
        deadline_(problem.deadline),
        machines_{Machine(pool_), Machine(pool_)},
        inputs_(*problem.contract, machines_),
        globals_(problem.subjects, problem.programs, inputs_.public_globals(), machines_) {}

  Attempt run() && {
    const Both<BlockId> results = for_both([&](Side side) { return encode(side); });
    const OutcomeComparison outcomes(*problem_.contract, inputs_, results, machines_);
    summaries_ = for_both([&](Side side) { return Summary(machines_[side].events(), outcomes.leaks(side)); });
    raise_objections(outcomes.agree());
    hear_objections();
    return std::ranges::any_of(objections_, &Objection::is_upheld) ? report_failure() : certify();
  }

 private:
  BlockId encode(Side side) {
    const Deadline for_guesses = deadline_.within(kTimeForGuesses);
    const auto check_guess = [&](const std::string& guess, Term counterexample) {
      Inquiry inquiry(fmt::format("{}-limit-{}", name_of(side), ++guesses_), "is it ever untrue that " + guess + '?',
                      inputs_.is_meaningful() & counterexample);
      inquiry.try_guesses(deadline_);
      if (inquiry.settle(for_guesses) == Answer::Unsat) {
        ledger_.discharge(ledger_.guess(fmt::format("in the {} version, {}", name_of(side), guess)), inquiry.query());
      }
      return inquiry.answer();
    };
    return call_with_frame(machines_[side], *llvm::cast<llvm::Function>(problem_.programs[side].root),
                           *problem_.contract, side, inputs_.frame(),
                           {globals_.addresses(side), check_guess, deadline_});
  }

  void raise_objections(Term values_agree) {
    using enum Objection::Kind;
    const auto& [before, after] = summaries_;
    const Events& a = before.events;
    const Events& b = after.events;
    const Term is_followed = ~(a.is_abandoned | b.is_abandoned);
    const Term both_return = before.returns & after.returns;
    const Term differ = (a.aborts ^ b.aborts) | (a.exits ^ b.exits) | (a.exits & ~equal(a.exit_status, b.exit_status)) |
                        (both_return & ~values_agree);
    const Term leave_other_state = both_return & ~globals_.is_left_alike();
    const Term both_are_clean = is_followed & ~(before.faults | after.faults);
    const Term both_run_on = is_followed & before.faults & after.faults & ~(a.crashes | b.crashes);

    // An overflow agrees with any crash but one that follows an overflow. Uninitialised data in the outcome may go
    // unseen in a run, so it agrees with no crash.
    const auto outlives = [](const Summary& survivor, const Events& rival) {
      return survivor.faults & ~survivor.events.crashes & rival.crashes &
             (rival.overflows | ~survivor.events.overflows);
    };

    const auto raise = [&](Objection::Kind kind, const char* name, const std::string& event, Term goal) {
      goal &= inputs_.is_meaningful();
      objections_.push_back({kind, "there is an input on which " + event,
                             Inquiry(name, fmt::format("is there an input on which {}?", event), goal)});
    };
    raise(Doubt, "unmodelled", "either version does something that has no model", before.is_doubted | after.is_doubted);
    raise(Divergence, "result", "the outcomes differ", both_are_clean & differ);
    raise(Divergence, "new-fault", "only the new version faults", is_followed & ~before.faults & after.faults);
    raise(Divergence, "fixed-fault", "only the old version faults", is_followed & before.faults & ~after.faults);
    raise(UnderFault, "under-fault", "both versions fault and then go on differently",
          (both_run_on & (differ | leave_other_state)) | (is_followed & (outlives(before, b) | outlives(after, a))));
    raise(State, "state", "the versions leave their private state different", both_are_clean & leave_other_state);
    finishes_ = inputs_.is_meaningful() & inputs_.is_valid() & both_are_clean;
  }

  // Round by round, so that a hard question does not keep an easy one waiting.
  void hear_objections() {
    for (Objection& objection : objections_) {
      objection.inquiry.try_guesses(deadline_);
      examine(objection);
    }
    simplify_objections();
    const auto needs_hearing = [&](const Objection& objection) { return is_worth_hearing(objection); };
    while (std::ranges::any_of(objections_, needs_hearing) && !deadline_.passed()) {
      for (Objection& objection : objections_) {
        if (!is_worth_hearing(objection)) continue;

        objection.inquiry.run_round(deadline_);
        examine(objection);
      }
    }
  }

  void simplify_objections() {
    std::vector<Objection*> open;
    std::vector<Term> goals;
    for (Objection& objection : objections_) {
      if (!is_worth_hearing(objection)) continue;
      open.push_back(&objection);
      goals.push_back(objection.inquiry.goal());
    }
    Swept swept = sweep(goals, deadline_.within(std::min(kTimeForLemmas, deadline_.remaining() / 4)));
    if (swept.lemmas.empty()) return;
    for (Query& lemma : swept.lemmas) {
      ledger_.discharge(ledger_.guess("two operands of a multiplication or a division are equal"), std::move(lemma));
    }
    for (const auto& [objection, goal] : llvm::zip_equal(open, swept.goals)) {
      const Query& query = objection->inquiry.query();
      objection->inquiry = Inquiry(query.name, query.question, goal);
      examine(*objection);
    }
  }

  // Once one objection stands, only a more telling witness is of any use.
  bool is_worth_hearing(const Objection& objection) const {
    if (!objection.inquiry.is_open()) return false;
    if (std::ranges::none_of(objections_, &Objection::is_upheld)) return true;
    return objection.kind == Objection::Kind::Divergence &&
           std::none_of(objections_.data(), &objection, [](const Objection& earlier) { return earlier.is_replayable; });
  }

  // A model that no caller could supply is no witness, so the question is put again more narrowly.
  void examine(Objection& objection) {
    if (!objection.is_upheld()) return;
    const auto narrowed = [&](Term condition) {
      const Query& query = objection.inquiry.query();
      Inquiry inquiry(query.name, query.question, objection.inquiry.goal() & condition);
      inquiry.try_guesses(deadline_);
      return inquiry;
    };
    for (Restriction* broken = nullptr; (broken = inputs_.first_broken_by(objection.inquiry.model())) != nullptr;) {
      broken->is_needed = true;
      objection.inquiry = narrowed(broken->holds);
      if (!objection.is_upheld()) return;
    }
    deadline_ = deadline_.within(std::min(kTimeAfterASetback, deadline_.remaining() / 2));
    if (objection.kind == Objection::Kind::Doubt || objection.kind == Objection::Kind::State) return;
    if (!objection.inquiry.model().satisfies(globals_.is_initial())) {
      Inquiry from_the_start = narrowed(inputs_.is_valid() & globals_.is_initial());
      if (from_the_start.settle(deadline_) != Answer::Sat) {
        objection.complaint += ", given a private state that earlier calls may or may not bring about";
        return;
      }
      objection.inquiry = std::move(from_the_start);
    }
    objection.is_replayable = true;
  }

  Attempt report_failure() const {
    const Objection& first = *std::ranges::find_if(objections_, &Objection::is_upheld);
    const Model& model = first.inquiry.model();
    Attempt attempt{.obstacle = {Reason::NoProof, first.complaint}};
    for (const Objection& objection : objections_) {
      if (objection.kind != Objection::Kind::Divergence || !objection.is_replayable) continue;
      attempt.candidates.push_back({inputs_.value_in(objection.inquiry.model())});
    }
    if (first.kind == Objection::Kind::Doubt) attempt.obstacle.detail = doubt_in(model);
    if (first.kind == Objection::Kind::UnderFault && first.is_replayable &&
        model.satisfies(summaries_.before.events.overflows & summaries_.after.events.overflows)) {
      attempt.obstacle = {Reason::DiffersUnderFault, "both versions can overflow, and their wrapped results differ"};
      attempt.candidates = {{inputs_.value_in(model)}};
    }
    return attempt;
  }

  std::string doubt_in(const Model& model) const {
    const Summary& summary = model.satisfies(summaries_.before.is_doubted) ? summaries_.before : summaries_.after;
    for (const Doubt& doubt : summary.events.doubts) {
      if (model.satisfies(doubt.when)) return doubt.why;
    }
    throw std::logic_error("a doubt has no cause");
  }

  Attempt certify() {
    for (const Objection& objection : objections_) {
      if (objection.inquiry.answer() != Answer::Unsat) give_up("no solver could rule out that " + objection.complaint);
      ledger_.add_refutation(objection.inquiry.query());
    }
    Inquiry reachability("reachable", "is there an input on which both versions end without a fault?", finishes_);
    reachability.try_guesses(deadline_);
    if (reachability.settle(deadline_) == Answer::Unsat) give_up("it faults on every input");
    ledger_.add_reachability(reachability.query());
    ledger_.obey_rules();
    state_restrictions();

    for (const std::string& assumption : inputs_.assumptions()) ledger_.assume(assumption);
    for (const std::string& name : globals_.private_names()) {
      ledger_.assume(fmt::format("{} holds the same value in both versions when the call begins", name));
    }
    return seal(std::move(ledger_));
  }

  void state_restrictions() {
    std::vector<std::string_view> bounds;
    for (const Restriction& restriction : inputs_.restrictions()) {
      if (!restriction.is_needed) continue;
      ledger_.assume(restriction.statement);
      if (restriction.is_bound) bounds.push_back(restriction.statement);
    }
    if (!bounds.empty()) ledger_.bound_to(fmt::format("{}", fmt::join(bounds, " and ")));
  }

  const Problem& problem_;
  Deadline deadline_;
  TermPool pool_;
  Both<Machine> machines_;
  Inputs inputs_;
  Globals globals_;
  ProofLedger ledger_{"both versions were unrolled into formulas, and no input tells them apart"};
  int guesses_ = 0;
  Both<Summary> summaries_;
  std::vector<Objection> objections_;
  Term finishes_;
};

// A variable has one behaviour, its initial value, so the one input that there is will show any difference.
Attempt only_input(const Contract& contract) {
  Value globals;
  globals.items.assign(contract.globals.size(), {.state = Value::State::Absent});
  return {.candidates = {{{.items = {Value(), globals}}}},
          .obstacle = {Reason::NoProof, "its type or initial value has changed"}};
}

}  // namespace

Attempt prove_by_unrolling(const Problem& problem) {
  if (problem.contract == nullptr) give_up("its code has changed, and the prover takes only plain values");
  if (problem.subjects.before.function.kind == Function::Kind::Variable) return only_input(*problem.contract);
  for (const Side side : kSides) {
    if (!llvm::isa<llvm::Function>(problem.programs[side].root)) give_up("it is a function in one version only");
  }
  if ((*problem.contract)[problem.contract->arguments].count > 0) give_up("a default argument has changed");
  return Unrolling(problem).run();
}

}  // namespace equiv::prover
