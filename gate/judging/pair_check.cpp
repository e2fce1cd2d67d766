#include "gate/judging/pair_check.h"

#include <fmt/format.h>

#include "gate/changes/language_ports.h"
#include "gate/judging/counterexamples.h"
#include "gate/judging/remedies.h"
#include "harness/fuzzing/seed_corpus.h"
#include "harness/fuzzing/translation.h"

namespace equiv::gate {
namespace {

using harness::FuzzResult;
using Proof = FunctionStatus::Proof;

// Compiling and replaying are not charged to the budget, but they too must end.
constexpr Seconds kOverhead(120);
// Each rung of a proof gets a share of the time. Short of this one, none can have run out.
constexpr double kSmallestShareOfRung = 0.125;
constexpr std::uint64_t kSeedsForOneSearch = 1000;  // it takes another each time that its process starts

bool lacks_sandbox(const FunctionPair& opened) {
  return opened.why_not_runnable && opened.why_not_runnable->reason == Reason::NoSandbox;
}

bool ends_searching(const Obstacle& obstacle) {
  return obstacle.reason == Reason::BuildFailed || obstacle.reason == Reason::WorkerFailed ||
         obstacle.reason == Reason::Timeout || obstacle.reason == Reason::BadRule;
}

// `later` went on from the corpus of `all`.
void add(FuzzResult later, FuzzResult& all) {
  if (later.witness && harness::kinds_above(all.witness).contains(later.witness->kind())) {
    all.witness = std::move(later.witness);
    all.finding = all.searching + later.finding;
  }
  if (later.obstacle && !(all.obstacle && all.obstacle->doubt)) all.obstacle = std::move(later.obstacle);
  if (!later.corpus.empty()) all.corpus = std::move(later.corpus);
  for (const Side side : kSides) merge(later.coverage[side], all.coverage[side]);
  all.of_others.merge(later.of_others);
  all.executions += later.executions;
  all.completions += later.completions;
  all.searching += later.searching;
}

}  // namespace

std::string why_time_is_up() { return was_interrupted() ? "the run was interrupted" : "the run's time was up"; }

PairCheck::PairCheck(Judge& judge, const FunctionPair& opened)
    : judge_(judge), options_(judge.options()), case_(opened), executor_(judge.executor_for(opened)) {
  status_.can_run = executor_ != nullptr;
  if (opened.is_in_doubt) status_.proof = Proof::Failed;
}

void PairCheck::take(const EngineTurn& turn, std::stop_token stop) try {
  const Deadline deadline =
      (options_.executions ? options_.deadline : options_.deadline.within(turn.length + kOverhead))
          .stopped_by(std::move(stop));
  if (turn.kind != EngineTurn::Kind::Prove) announce();
  if (turn.kind == EngineTurn::Kind::Prove && !case_.is_in_doubt) prove(turn, deadline);
  if (turn.kind == EngineTurn::Kind::Replay) replay(deadline);
  if (turn.kind == EngineTurn::Kind::Fuzz) fuzz(turn, deadline);
  const std::scoped_lock lock(mutex_);
  was_cut_short_ |= options_.deadline.passed();
} catch (const std::exception& failure) {
  const std::scoped_lock lock(mutex_);
  failure_ = {Reason::InternalError, failure.what()};
  status_ = {.proof = Proof::Failed, .is_opened = true, .can_run = false};
}

void PairCheck::announce() {
  std::call_once(is_announced_, [&] { judge_.announce(case_); });
  const std::scoped_lock lock(mutex_);
  status_.is_opened = true;
}

void PairCheck::prove(const EngineTurn& turn, const Deadline& deadline) {
  const Stopwatch stopwatch;
  prover::ProofAttempt attempt = attempt_proof(case_, options_, deadline.within(turn.length),
                                               options_.uses_earlier_runs() ? &judge_.cache() : nullptr);
  const std::scoped_lock lock(mutex_);
  status_.proving += stopwatch.elapsed();
  status_.has_had_long_proof |= turn.is_long;
  const bool has_found_more = attempt.certificate || has_counterexample(attempt);
  if (has_found_more || (!attempt_.certificate && !deadline.passed())) attempt_ = std::move(attempt);
  status_.has_counterexample = executor_ != nullptr && has_counterexample(attempt_);
  const std::optional<Certificate>& certificate = attempt_.certificate;
  if (certificate && certificate->covers_all_inputs()) {
    status_.proof = certificate->serves_callers() ? Proof::ForCallers : Proof::ForItself;
  } else if (!turn.is_long && !has_counterexample(attempt_) &&
             stopwatch.elapsed() > kSmallestShareOfRung * turn.length) {
    status_.proof = Proof::OutOfTime;
  } else {
    status_.proof = certificate && options_.bound_for(case_.subjects.after.function) ? Proof::Bounded : Proof::Failed;
  }
}

void PairCheck::replay(const Deadline& deadline) {
  std::unique_lock lock(mutex_);
  const std::vector<Value> offered = std::exchange(offered_, {});
  std::optional<prover::ProofAttempt> attempt = status_.has_counterexample ? std::optional(attempt_) : std::nullopt;
  lock.unlock();
  FuzzResult replayed = attempt ? replay_counterexamples(case_, *executor_, *attempt, deadline) : FuzzResult();
  if (!offered.empty())
    add(as_far_as_shown(harness::Fuzzer(*executor_).confirm_inputs(offered, deadline), case_), replayed);
  lock.lock();
  if (attempt) {
    status_.has_counterexample = false;
    attempt_ = std::move(*attempt);
  }
  add(std::move(replayed), replayed_);
  share_inputs();
}

harness::FuzzPlan PairCheck::plan_for(const EngineTurn& turn) const {
  harness::FuzzPlan plan{.dictionary = judge_.dictionary_for(case_),
                         .seed = options_.seed,
                         .seconds = turn.length.count(),
                         .linger_seconds = options_.budget.count() / 10,
                         .are_all_edits_counted = judge_.are_all_edits_counted(),
                         .is_repeatable = options_.executions.has_value()};
  if (options_.executions) {
    plan.seconds = static_cast<double>(*options_.executions) / harness::kNominalExecutionsPerSecond;
    plan.linger_seconds = plan.seconds / 10;
  }
  const std::scoped_lock lock(mutex_);
  // A repeatable search does not depend on when the prover ends.
  plan.wanted = harness::kinds_above(options_.executions ? std::nullopt : best_witness());
  std::erase_if(plan.wanted, [&](Divergence kind) { return !can_be_shown(kind, case_.subjects); });
  plan.seed += searches_ * kSeedsForOneSearch;
  plan.answered = passed_on_;
  return plan;
}

void PairCheck::fuzz(const EngineTurn& turn, const Deadline& deadline) {
  harness::FuzzPlan plan = plan_for(turn);
  std::unique_lock lock(mutex_);
  harness::SeedCorpus start{.corpus = fuzzed_.corpus};
  ++searches_;
  lock.unlock();
  // What earlier runs found would make a repeatable one depend on them.
  if (start.corpus.empty() && !options_.executions)
    start = harness::recall_seed_corpus(judge_.cache(), case_.subjects, executor_->inputs());
  plan.seeds = std::move(start.witnesses);
  FuzzResult result = as_far_as_shown(harness::Fuzzer(*executor_).fuzz(std::move(plan), deadline, start.corpus), case_);
  lock.lock();
  const bool has_failed = result.obstacle && ends_searching(*result.obstacle);
  // Some time must count even for a turn that never began, or it would be given again.
  status_.fuzzing +=
      has_failed || deadline.passed() || !result.of_others.empty() ? result.searching + Seconds(1e-6) : turn.length;
  if (has_failed && deadline.passed() && deadline.remaining() > Seconds::zero()) result.obstacle.reset();  // stopped
  status_.can_run = !result.obstacle || !ends_searching(*result.obstacle);
  add(std::move(result), fuzzed_);
  share_inputs();
}

void PairCheck::share_inputs() {
  const std::optional<Witness>& witness = best_witness();
  if (!witness && fuzzed_.corpus.empty()) return;
  harness::SeedCorpus kept = harness::recall_seed_corpus(judge_.cache(), case_.subjects, executor_->inputs());
  if (witness && std::ranges::count(kept.witnesses, witness->input()) == 0)
    kept.witnesses.insert(kept.witnesses.begin(), witness->input());
  if (witness) judge_.remember(*witness);
  if (!fuzzed_.corpus.empty()) kept.corpus = fuzzed_.corpus;
  harness::keep_seed_corpus(judge_.cache(), case_.subjects, executor_->inputs(), std::move(kept));
}

std::map<std::string, Value> PairCheck::take_differences_of_others() {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, Value> differences;
  for (const auto& [operation, input] : fuzzed_.of_others) {
    if (passed_on_.insert(operation).second) differences[case_.contract->operations.at(operation).symbol.after] = input;
  }
  return differences;
}

void PairCheck::offer(const Value& input, const Contract& contract) {
  const auto own = executor_ ? harness::translate(input, contract, executor_->inputs()) : std::nullopt;
  const std::scoped_lock lock(mutex_);
  if (own && executor_->inputs().accepts(own->input)) offered_.push_back(own->input);
}

const std::optional<Witness>& PairCheck::best_witness() const {
  const bool prover_did_better =
      replayed_.witness && harness::kinds_above(fuzzed_.witness).contains(replayed_.witness->kind());
  return (prover_did_better ? replayed_ : fuzzed_).witness;
}

FunctionStatus PairCheck::status() const {
  const std::scoped_lock lock(mutex_);
  FunctionStatus status = status_;
  for (const Side side : kSides) {
    for (const auto& [name, file] : fuzzed_.coverage[side])
      status.has_run_edit |= std::ranges::any_of(
          file.bodies, [&](const auto& body) { return file.regions.contains(body) && file.regions.at(body); });
  }
  if (const std::optional<Witness>& witness = best_witness(); witness && !failure_) {
    const bool is_its_own = other_suspects(case_, *witness).empty();
    if (status.is_proved() && !is_its_own) return status;
    const bool is_plain = witness->kind() == Divergence::Result && is_its_own;
    status.difference = is_plain ? FunctionStatus::Difference::Final : FunctionStatus::Difference::Weak;
    if (status.is_proved()) status.proof = Proof::Failed;
  }
  return status;
}

Finding PairCheck::finding() const {
  const std::scoped_lock lock(mutex_);
  Stats stats{.executions = fuzzed_.executions + replayed_.executions,
              .completions = fuzzed_.completions,
              .fuzzing = fuzzed_.searching,
              .proving = status_.proving};
  if (best_witness()) stats.finding = &best_witness() == &fuzzed_.witness ? fuzzed_.finding : stats.proving;
  const auto shows_one = [](const FuzzResult& result) {
    return result.witness || !result.of_others.empty() || (result.obstacle && !ends_searching(*result.obstacle));
  };
  const bool has_seen_difference =
      shows_one(fuzzed_) || shows_one(replayed_) || attempt_.obstacle.reason == Reason::DiffersUnderFault;
  return {verdict(), status(), stats, attempt_.obstacle.detail, has_seen_difference, fuzzed_.coverage};
}

Verdict PairCheck::verdict() const {
  if (case_.is_in_doubt) return Verdict::unknown(*case_.why_not_runnable);
  if (failure_) return Verdict::unknown(*failure_);
  // A replayed witness is a fact, and outranks any proof; but the fact may be about another of its calls.
  const std::optional<Witness>& witness = best_witness();
  if (witness && (!status_.is_proved() || other_suspects(case_, *witness).empty())) return Verdict::diverges(*witness);
  if (status_.is_proved()) return Verdict::equivalent(*attempt_.certificate);
  if (lacks_sandbox(case_) && (options_.fuzzes || !attempt_.candidates.empty()))
    return Verdict::unknown(*case_.why_not_runnable);
  // A bound may leave out the input that is in doubt.
  if (attempt_.certificate && !(fuzzed_.obstacle && fuzzed_.obstacle->doubt))
    return Verdict::equivalent(*attempt_.certificate);
  Obstacle obstacle = explain();
  obstacle.remedy = remedy_for(obstacle, case_.subjects, case_.contract ? &*case_.contract : nullptr);
  return Verdict::unknown(std::move(obstacle));
}

Obstacle PairCheck::explain() const {
  const std::string not_proved = attempt_.obstacle.detail.empty() ? "" : "; not proved: " + attempt_.obstacle.detail;
  if (attempt_.obstacle.reason == Reason::DiffersUnderFault) {
    const Value input = executor_ && !attempt_.candidates.empty()
                            ? executor_->inputs().from_single_call(attempt_.candidates.front().input)
                            : Value();
    const bool can_show = executor_ && executor_->inputs().accepts(input);
    return {Reason::DiffersUnderFault,
            attempt_.obstacle.detail + (can_show ? ", as with " + executor_->inputs().print(input) : "")};
  }
  if (case_.why_not_runnable && !lacks_sandbox(case_)) {
    Obstacle obstacle = *case_.why_not_runnable;
    if (case_.contract) obstacle.detail += not_proved;
    return obstacle;
  }
  if (was_cut_short_) return {Reason::Timeout, why_time_is_up() + " before it was decided"};
  if (replayed_.obstacle && replayed_.obstacle->doubt) return *replayed_.obstacle;
  if (fuzzed_.obstacle) return *fuzzed_.obstacle;
  if (replayed_.obstacle) return *replayed_.obstacle;
  const bool has_never_ended = fuzzed_.executions > 0 && fuzzed_.completions == 0;
  return {Reason::NoProof, search_in_words() + (options_.proves ? not_proved : "; the prover was switched off"),
          has_never_ended ? narrower_inputs(case_.subjects.after) : attempt_.obstacle.remedy};
}

std::string PairCheck::search_in_words() const {
  if (!options_.fuzzes) return "the fuzzer was switched off";
  if (fuzzed_.executions == 0) return "it was not fuzzed itself";
  if (fuzzed_.completions > 0) return "no difference in " + calls_in_words(fuzzed_.executions);
  return fmt::format("in {}, the two versions never both came to a defined end", calls_in_words(fuzzed_.executions));
}

}  // namespace equiv::gate
