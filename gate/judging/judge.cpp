#include "gate/judging/judge.h"

#include <future>

#include <fmt/format.h>

#include "core/contract/derive.h"
#include "core/contract/open_state.h"
#include "core/contract/verbs.h"
#include "core/model/layout.h"
#include "core/model/readiness.h"
#include "core/model/text.h"
#include "core/prover/admission.h"
#include "core/system/parallel.h"
#include "gate/changes/ports.h"
#include "gate/judging/dictionary.h"
#include "gate/judging/remedies.h"
#include "harness/fuzzing/fuzzer.h"
#include "harness/fuzzing/seed_corpus.h"
#include "harness/modules/libraries.h"
#include "probe/compile/cross.h"

namespace equiv::gate {
namespace {

using harness::FuzzResult;

// Most proofs are done by then, and nothing need be compiled.
constexpr Seconds kProversHeadStart(0.15);
// Compiling and replaying are not charged to the budget, but they too must end.
constexpr Seconds kOverhead(120);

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

void build_structs_through_api(Case& opened, const EngineOptions& options) {
  const auto is_initialiser = [](const ApiFunction& api_function) {
    return contract::says(api_function.subjects->after.function, contract::Verb::Initialises);
  };
  if (std::ranges::none_of(opened.api_functions, is_initialiser) &&
      std::ranges::none_of(*opened.subjects.before.shapes, &Shape::is_called_private))
    return;
  auto derived = contract::derive(opened.subjects, opened.api_functions, options.rules, contract::Structs::Initialised);
  auto* built = std::get_if<Contract>(&derived);
  if (built != nullptr && built->is_sequence() && built->classes.size() > opened.contract->classes.size())
    opened.open_contract = std::exchange(opened.contract, std::move(*built));
}

std::string why_time_is_up() { return was_interrupted() ? "the run was interrupted" : "the run's time was up"; }

std::string in_words(std::uint64_t calls) {
  if (calls >= 1'000'000) return fmt::format("{:.1f} million calls", static_cast<double>(calls) / 1e6);
  return fmt::format("{} call{}", calls, calls == 1 ? "" : "s");
}

// One of the two efforts, as the other sees it.
class Effort {
 public:
  Deadline until_stopped(const Deadline& deadline) const { return deadline.stopped_by(stop_.get_token()); }
  void finish() { done_.set_value(); }
  void wait_for(Seconds span) const { is_done_.wait_for(span); }
  void stop_within(Seconds grace) {
    wait_for(grace);
    stop_.request_stop();
  }

 private:
  std::stop_source stop_;
  std::promise<void> done_;
  std::shared_future<void> is_done_ = done_.get_future();
};

class Race {
 public:
  Race(const Case& opened, const EngineOptions& options, harness::Executor* executor, const Cache& cache,
       std::function<harness::Dictionary()> mine)
      : case_(opened),
        plain_(opened.plain_contract()),
        options_(options),
        executor_(executor),
        cache_(cache),
        mine_(std::move(mine)),
        deadline_(options.executions ? options.deadline : options.deadline.within(options.budget + kOverhead)) {}

  Verdict run(Stats& stats) {
    parallel_for(2, 2, [&](std::size_t lane) { lane == 0 ? prove(stats) : fuzz(); });
    stats.executions = fuzzed_.executions + confirmed_.executions;
    stats.completions = fuzzed_.completions;
    stats.fuzzing = fuzzed_.searching;

    const bool prover_did_better =
        confirmed_.witness && harness::kinds_above(fuzzed_.witness).contains(confirmed_.witness->kind());
    std::optional<Witness>& witness = (prover_did_better ? confirmed_ : fuzzed_).witness;
    if (witness || !fuzzed_.corpus.empty()) keep_seed_corpus(witness);
    // A replayed witness is a fact, and outranks any proof; but the fact may be about another of its calls.
    const bool is_proved = attempt_.certificate && attempt_.certificate->covers_all_inputs();
    if (witness && !(is_proved && has_other_suspect(*witness))) {
      stats.finding = prover_did_better ? stats.proving : fuzzed_.finding;
      return Verdict::diverges(std::move(*witness));
    }
    if (!is_proved && had_to_run_unconfined()) return Verdict::unknown(*case_.why_not_runnable);
    // A bound may leave out the input that is in doubt.
    if (!is_proved && fuzzed_.obstacle && fuzzed_.obstacle->doubt) attempt_.certificate.reset();
    if (attempt_.certificate) return Verdict::equivalent(std::move(*attempt_.certificate));
    Obstacle obstacle = explain();
    obstacle.remedy = remedy_for(obstacle, case_.subjects, case_.contract ? &*case_.contract : nullptr);
    return Verdict::unknown(std::move(obstacle));
  }

  std::vector<Value> corpus() && { return std::move(fuzzed_.corpus); }

 private:
  bool has_other_suspect(const Witness& witness) const { return !other_suspects(case_, witness).empty(); }

  bool lacks_sandbox() const { return case_.why_not_runnable && case_.why_not_runnable->reason == Reason::NoSandbox; }

  bool had_to_run_unconfined() const { return lacks_sandbox() && (options_.fuzzes || !attempt_.candidates.empty()); }

  void keep_seed_corpus(const std::optional<Witness>& witness) const {
    harness::SeedCorpus seed_corpus = harness::recall_seed_corpus(cache_, case_.subjects, executor_->inputs());
    if (witness) seed_corpus.witnesses.insert(seed_corpus.witnesses.begin(), witness->input());
    if (!fuzzed_.corpus.empty()) seed_corpus.corpus = fuzzed_.corpus;
    harness::keep_seed_corpus(cache_, case_.subjects, executor_->inputs(), std::move(seed_corpus));
  }

  FuzzResult shown(FuzzResult result) const {
    if (!result.witness || can_be_shown(result.witness->kind(), case_.subjects)) return result;
    const Witness::Account& account = result.witness->account();
    const Side faulty = result.witness->kind() == Divergence::NewFault ? Side::New : Side::Old;
    result.obstacle = {Reason::DiffersUnderFault,
                       fmt::format("with {}, the {} version {}; the other is IR, which may have lost that fault",
                                   account.input, name_of(faulty), account.outcomes[faulty])};
    result.witness.reset();
    return result;
  }

  // How long the other effort gets to find a more telling witness than this.
  Seconds grace_after(const Witness& witness) const {
    if (has_other_suspect(witness)) return options_.budget / 2;
    return witness.kind() == Divergence::Result ? Seconds::zero() : options_.budget / 10;
  }

  void prove(Stats& stats) {
    const Deadline deadline = proving_.until_stopped(deadline_);
    if (options_.proves) {
      const Stopwatch stopwatch;
      attempt_ = attempt_proof(case_, options_, deadline);
      stats.proving = stopwatch.elapsed();
    }
    if (attempt_.certificate && attempt_.certificate->covers_all_inputs()) fuzzing_.stop_within(Seconds::zero());
    if (executor_ && case_.open_contract) replay_filled_structs(deadline);
    if (executor_ && !attempt_.candidates.empty())
      confirmed_ = shown(harness::Fuzzer(*executor_).confirm(attempt_.candidates, deadline));
    if (executor_ && !attempt_.candidates.empty() && !confirmed_.witness && !confirmed_.obstacle) name_unseen_calls();
    if (executor_ && !attempt_.candidates.empty() && !confirmed_.witness) heed_rules(deadline);
    // To the prover, each call of a comparator counts.
    if (attempt_.are_candidates_tentative || (plain_ && std::ranges::any_of(plain_->forms, &Form::is_comparator)))
      excuse_replay();
    if (executor_ && attempt_.doubtful && !confirmed_.witness) replay_doubtful(*attempt_.doubtful, deadline);
    proving_.finish();
    if (confirmed_.witness && !options_.executions) fuzzing_.stop_within(grace_after(*confirmed_.witness));
  }

  // The prover fills freely what the fuzzer builds through the API, so its candidates are no more than doubtful.
  void replay_filled_structs(const Deadline& deadline) {
    const std::vector<Candidate> candidates = std::exchange(attempt_.candidates, {});
    attempt_.doubtful.reset();
    if (candidates.empty()) return;
    const std::unique_ptr<harness::Executor> executor = executor_->under(*case_.open_contract);
    if (const std::optional<Witness> shown = harness::Fuzzer(*executor).confirm(candidates, deadline).witness) {
      confirmed_.obstacle =
          obstacle_of({shown->account().input, shown->account().outcomes,
                       "the library initialises that struct, and none of its calls led there"},
                      executor->function_name(), "preconditions = false  # if callers set its fields");
    }
  }

  void replay_doubtful(const prover::DoubtfulCandidate& doubtful, const Deadline& deadline) {
    const std::unique_ptr<harness::Executor> executor = executor_->under(with_doubtful_inputs(*case_.contract));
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
    const Value input = executor_->inputs().from_single_call(candidate.input);
    return executor_->inputs().accepts(input) &&
           executor_->call(harness::Build::Address, {Side::New, input}, deadline).back().was_called();
  } catch (const Blocked&) {
    return false;
  }

  void fuzz() {
    const Deadline deadline = fuzzing_.until_stopped(deadline_);
    if (executor_ && options_.fuzzes) proving_.wait_for(kProversHeadStart);
    if (executor_ && options_.fuzzes && !deadline.passed()) {
      std::set<Divergence> wanted = harness::kinds_above(std::nullopt);
      std::erase_if(wanted, [&](Divergence kind) { return !can_be_shown(kind, case_.subjects); });
      // What earlier runs found would make this one depend on them.
      const harness::SeedCorpus seed_corpus =
          options_.executions ? harness::SeedCorpus()
                              : harness::recall_seed_corpus(cache_, case_.subjects, executor_->inputs());
      const double seconds = options_.executions
                                 ? static_cast<double>(*options_.executions) / harness::kNominalExecutionsPerSecond
                                 : options_.budget.count();
      fuzzed_ = shown(harness::Fuzzer(*executor_)
                          .fuzz({.dictionary = mine_(),
                                 .seeds = seed_corpus.witnesses,
                                 .wanted = wanted,
                                 .seed = options_.seed,
                                 .seconds = seconds,
                                 .linger_seconds = seconds / 10,
                                 .patience_seconds = options_.executions ? 0 : seconds / 2,
                                 .is_repeatable = options_.executions.has_value()},
                                deadline, seed_corpus.corpus));
    }
    fuzzing_.finish();
    if (fuzzed_.witness && (!options_.executions || grace_after(*fuzzed_.witness) == Seconds::zero()))
      proving_.stop_within(2 * grace_after(*fuzzed_.witness));
  }

  Obstacle explain() const {
    const std::string not_proved = attempt_.obstacle.detail.empty() ? "" : "; not proved: " + attempt_.obstacle.detail;
    if (attempt_.obstacle.reason == Reason::DiffersUnderFault) {
      const Value input = executor_ && !attempt_.candidates.empty()
                              ? executor_->inputs().from_single_call(attempt_.candidates.front().input)
                              : Value();
      const bool can_show = executor_ && executor_->inputs().accepts(input);
      return {Reason::DiffersUnderFault,
              attempt_.obstacle.detail + (can_show ? ", as with " + executor_->inputs().print(input) : "")};
    }
    if (case_.why_not_runnable && !lacks_sandbox()) {
      Obstacle obstacle = *case_.why_not_runnable;
      if (case_.contract) obstacle.detail += not_proved;
      return obstacle;
    }
    if (options_.deadline.passed()) return {Reason::Timeout, why_time_is_up() + " before it was decided"};
    if (confirmed_.obstacle && confirmed_.obstacle->doubt) return *confirmed_.obstacle;
    if (fuzzed_.obstacle) return *fuzzed_.obstacle;
    if (confirmed_.obstacle) return *confirmed_.obstacle;
    const bool has_never_ended = options_.fuzzes && fuzzed_.completions == 0;
    return {Reason::NoProof, fuzz_in_words() + (options_.proves ? not_proved : "; the prover was switched off"),
            has_never_ended ? narrower_inputs(case_.subjects.after) : attempt_.obstacle.remedy};
  }

  std::string fuzz_in_words() const {
    if (!options_.fuzzes) return "the fuzzer was switched off";
    if (fuzzed_.completions > 0) return "no difference in " + in_words(fuzzed_.executions);
    return fmt::format("in {}, the two versions never both came to a defined end", in_words(fuzzed_.executions));
  }

  const Case& case_;
  const std::optional<Contract> plain_;
  const EngineOptions& options_;
  harness::Executor* executor_;  // null if the code cannot be run
  const Cache& cache_;
  std::function<harness::Dictionary()> mine_;
  const Deadline deadline_;
  Effort proving_;
  Effort fuzzing_;
  prover::Attempt attempt_;
  FuzzResult confirmed_;  // of the prover's candidates
  FuzzResult fuzzed_;
};

}  // namespace

harness::Isolation isolation_of(const EngineOptions& options) {
  return options.uses_sandbox ? harness::Isolation::Sandbox : harness::Isolation::None;
}

std::optional<Contract> Case::plain_contract() const {
  return contract ? for_one_call(open_contract.value_or(*contract)) : std::nullopt;
}

std::vector<std::string> other_suspects(const Case& judged, const Witness& witness) {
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

std::vector<std::string> rules_behind(const Case& judged, const Verdict& verdict) {
  if (!judged.contract) return {};
  if (const Witness* witness = verdict.witness())
    return rules_in(harness::narrowed_to(witness->input(), *judged.contract));
  const Certificate* certificate = verdict.certificate();
  if (certificate == nullptr) return rules_in(*judged.contract);
  const std::optional<Contract> plain = judged.plain_contract();
  return plain && certificate->record().obeys_rules ? rules_in(*plain, /*only_of_proofs=*/true)
                                                    : std::vector<std::string>();
}

Case admit(Both<Subject> subjects, std::vector<ApiFunction> api_functions, const EngineOptions& options) {
  Case opened{.subjects = std::move(subjects), .api_functions = std::move(api_functions)};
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

prover::Attempt attempt_proof(const Case& opened, const EngineOptions& options, const Deadline& deadline) {
  const Function::Kind kind = opened.subjects.after.function.kind;
  if (kind == Function::Kind::Template || kind == Function::Kind::Initialiser) return {};
  const std::optional<Contract> plain = opened.plain_contract();
  const prover::Hints hints = hints_for(opened.subjects.after.function, options);
  const Deadline limit = deadline.within(options.budget);
  prover::Attempt attempt = prover::prove(opened.subjects, plain ? &*plain : nullptr, limit, hints);
  if (!attempt.certificate && !plain) attempt.certificate = prove_by_fields(opened.subjects, limit, hints);
  return attempt;
}

Verdict timed_out_verdict() { return Verdict::unknown({Reason::Timeout, why_time_is_up() + " before its turn came"}); }

Case Judge::open(Both<Subject> subjects, std::vector<ApiFunction> api_functions) {
  Case opened = admit(std::move(subjects), std::move(api_functions), options_);
  for (const Side side : kSides) {
    if (!opened.why_not_runnable)
      builder_.announce(harness::link_plan_of(opened.subjects, opened.api_functions, *opened.contract, side));
    if (!opened.why_not_runnable && opened.open_contract)
      builder_.announce(harness::link_plan_of(opened.subjects, opened.api_functions, *opened.open_contract, side));
  }
  return opened;
}

std::unique_ptr<harness::Executor> Judge::executor_for(const Case& opened) {
  if (opened.why_not_runnable) return nullptr;
  return std::make_unique<harness::Executor>(builder_, opened.subjects, opened.api_functions, *opened.contract,
                                             isolation_of(options_));
}

Judgement Judge::decide(const Case& opened, Stats& stats) {
  if (opened.is_in_doubt) return {Verdict::unknown(*opened.why_not_runnable)};
  if (options_.deadline.passed()) return {timed_out_verdict()};
  const auto mine = [&] {
    std::unique_lock lock(mutex_);
    const Literals witnessed = options_.executions ? Literals() : witnessed_;
    lock.unlock();
    return mine_dictionary(opened.subjects, tests_, opened.api_functions, witnessed);
  };
  try {
    std::unique_ptr<harness::Executor> executor = executor_for(opened);
    Race race(opened, options_, executor.get(), cache_, mine);
    Verdict verdict = race.run(stats);
    const std::scoped_lock lock(mutex_);
    if (const Witness* witness = verdict.witness()) add_values_of(witness->input(), witnessed_);
    return {std::move(verdict), std::move(executor), std::move(race).corpus()};
  } catch (const std::exception& failure) {
    return {Verdict::unknown({Reason::InternalError, failure.what()})};
  }
}

}  // namespace equiv::gate
