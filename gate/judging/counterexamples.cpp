#include "gate/judging/counterexamples.h"

#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/changes/language_ports.h"

namespace equiv::gate {

using harness::FuzzResult;

namespace {

class Replay {
 public:
  Replay(const FunctionPair& opened, harness::Executor& executor, prover::ProofAttempt& attempt)
      : case_(opened), plain_(opened.plain_contract()), executor_(executor), attempt_(attempt) {}

  FuzzResult run(const Deadline& deadline) && {
    if (case_.open_contract) replay_filled_structs(deadline);
    if (!attempt_.candidates.empty())
      confirmed_ = as_far_as_shown(harness::Fuzzer(executor_).confirm(attempt_.candidates, deadline), case_);
    if (!attempt_.candidates.empty() && !confirmed_.witness) heed_rules(deadline);
    // To the prover, each call of a comparator counts.
    if (attempt_.are_candidates_tentative || (plain_ && std::ranges::any_of(plain_->forms, &Form::is_comparator)))
      excuse_replay();
    if (attempt_.doubtful && !confirmed_.witness) replay_doubtful(*attempt_.doubtful, deadline);
    if (!attempt_.candidates.empty() && !confirmed_.witness && !confirmed_.obstacle) name_unseen_calls();
    return std::move(confirmed_);
  }

 private:
  // The prover fills freely what the fuzzer builds through the API, so its candidates are no more than doubtful.
  void replay_filled_structs(const Deadline& deadline) {
    const std::vector<Candidate> candidates = std::exchange(attempt_.candidates, {});
    attempt_.doubtful.reset();
    if (candidates.empty()) return;
    const std::unique_ptr<harness::Executor> executor = executor_.under(*case_.open_contract);
    if (const std::optional<Witness> shown = harness::Fuzzer(*executor).confirm(candidates, deadline).witness) {
      confirmed_.obstacle =
          obstacle_of({shown->account().input, shown->account().outcomes,
                       "the library initialises that struct, and none of its calls led there"},
                      executor->function_name(), "preconditions = false  # if callers set its fields");
    }
  }

  void replay_doubtful(const prover::DoubtfulCandidate& doubtful, const Deadline& deadline) {
    const std::unique_ptr<harness::Executor> executor = executor_.under(with_doubtful_inputs(*case_.contract));
    const std::optional<Witness> shown = harness::Fuzzer(*executor).confirm({doubtful.candidate}, deadline).witness;
    if (shown) {
      confirmed_.obstacle = obstacle_of({shown->account().input, shown->account().outcomes, doubtful.why},
                                        executor->function_name(), doubtful.setting);
    } else if (attempt_.candidates.empty()) {
      attempt_.obstacle.detail += ", where " + doubtful.why;
      attempt_.obstacle.remedy = function_table(executor->function_name(), doubtful.setting);
    }
  }

  // The prover's input replays alike on both versions, so what it has found is something that no run compares.
  void name_unseen_calls() {
    if (attempt_.are_candidates_tentative || attempt_.obstacle.reason != Reason::NoProof) return;
    std::vector<std::string> names;
    std::ranges::set_symmetric_difference(case_.subjects.before.system_symbols, case_.subjects.after.system_symbols,
                                          std::back_inserter(names));
    std::ranges::transform(names, names.begin(), readable_name);
    if (!names.empty())
      attempt_.obstacle.detail +=
          fmt::format(", though no run shows it; only one version uses {}", fmt::join(names, ", "));
  }

  // For a counterexample that a run was not expected to confirm.
  void excuse_replay() {
    if (confirmed_.obstacle && confirmed_.obstacle->reason == Reason::ReplayDisagrees) confirmed_.obstacle.reset();
  }

  // The prover does not take every rule, so its counterexample may be one that the user has already answered.
  void heed_rules(const Deadline& deadline) {
    std::vector<std::string> unheeded = rules_in(*plain_);
    for (const std::string& rule : rules_in(*plain_, /*only_of_proofs=*/true)) std::erase(unheeded, rule);
    if (unheeded.empty()) return;
    excuse_replay();
    if (attempt_.obstacle.reason == Reason::DiffersUnderFault &&
        meets_requirements(attempt_.candidates.front(), deadline))
      return;
    attempt_.obstacle = {Reason::NoProof, fmt::format("the prover works without the rule '{}', and then {}",
                                                      fmt::join(unheeded, "' or '"), attempt_.obstacle.detail)};
  }

  bool meets_requirements(const Candidate& candidate, const Deadline& deadline) try {
    const Value input = executor_.inputs().from_single_call(candidate.input);
    return executor_.inputs().accepts(input) &&
           executor_.call(harness::Build::Address, {Side::New, input}, deadline).back().was_called();
  } catch (const ObstacleError&) {
    return false;
  }

  const FunctionPair& case_;
  const std::optional<Contract> plain_;
  harness::Executor& executor_;
  prover::ProofAttempt& attempt_;
  FuzzResult confirmed_;
};

}  // namespace

bool has_counterexample(const prover::ProofAttempt& attempt) { return !attempt.candidates.empty() || attempt.doubtful; }

FuzzResult replay_counterexamples(const FunctionPair& opened, harness::Executor& executor,
                                  prover::ProofAttempt& attempt, const Deadline& deadline) {
  return Replay(opened, executor, attempt).run(deadline);
}

FuzzResult as_far_as_shown(FuzzResult result, const FunctionPair& opened) {
  if (!result.witness || can_be_shown(result.witness->kind(), opened.subjects)) return result;
  const Witness::Account& account = result.witness->account();
  const Side faulty = result.witness->kind() == Divergence::NewFault ? Side::New : Side::Old;
  result.obstacle = {Reason::DiffersUnderFault,
                     fmt::format("with {}, the {} version {}; the other is IR, which may have lost that fault",
                                 account.input, name_of(faulty), account.outcomes[faulty])};
  result.witness.reset();
  return result;
}

}  // namespace equiv::gate
