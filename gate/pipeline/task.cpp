#include "gate/pipeline/task.h"

#include <fmt/format.h>

#include "gate/emit/emit.h"
#include "gate/evidence/divergence_extent.h"
#include "gate/pipeline/asserted_inputs.h"
#include "gate/pipeline/machine.h"

namespace equiv::gate {

TaskContext::TaskContext(const Analyses& analyses, const Settings& settings, const Cache& cache,
                         const Both<std::string>& versions, const TestFiles& tests, harness::EditedFunctions edited)
    : settings(settings),
      judge(settings.engines, cache, tests, std::move(edited)),
      verdict_cache(cache, settings.engines, settings.evidence.witnesses, tests),
      evidence(settings.evidence.out, versions, settings.compile_flags, {settings.selection, settings.engines}) {
  for (const Analysis& analysis : analyses) api_functions.try_emplace(&analysis, analysis.programs());
}

const FunctionPair& Task::opened() {
  std::call_once(is_opened_, [&] {
    const auto& [analysis, nodes] = origin_;
    case_ = admit(probe::subjects_of(analysis->programs(), nodes), context_.api_functions.at(analysis).of(nodes),
                  context_.settings.engines);
  });
  return *case_;
}

VerdictCache::Question Task::question() {
  return {origin_, edited_text_(), [this]() -> const FunctionPair& { return opened(); }};
}

// Null if an earlier run answers for the turn. One that needs more than that run did starts afresh.
PairCheck* Task::check_for_turn() {
  const std::scoped_lock turn(turn_);
  if (check_) return &*check_;
  if (!std::exchange(is_recalled_, false) && context_.settings.engines.uses_earlier_runs()) {
    if (std::optional<Finding> earlier = context_.verdict_cache.recall(question())) {
      const std::scoped_lock lock(mutex_);
      known_ = std::move(*earlier);
      is_recalled_ = true;
      return nullptr;
    }
  }
  children_lost_ = children_lost();
  return &check_.emplace(context_.judge, opened());
}

void Task::take(const EngineTurn& turn, std::stop_token stop) {
  PairCheck* check = check_for_turn();
  if (check == nullptr) return;
  if (turn.kind == EngineTurn::Kind::Replay) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [input, contract] : std::exchange(incoming_, {})) check->offer(input, *contract);
  }
  check->take(turn, std::move(stop));
  update_finding();
}

void Task::update_finding() {
  const std::scoped_lock turn(turn_);
  Finding now = check_->finding();
  Verdict& verdict = now.verdict;
  if (const Witness* witness = verdict.witness()) {
    if (!vetted_ || vetted_->first != witness->input()) {
      vetted_ = {witness->input(), heeding_assertions(verdict, *case_, origin_, *check_->executor(),
                                                      context_.settings.engines, context_.judge.cache())};
    }
    verdict = vetted_->second;
    if (verdict.witness() == nullptr) now.status.difference = FunctionStatus::Difference::Final;
  }
  now.rules = rules_behind(*case_, verdict);
  const std::scoped_lock lock(mutex_);
  known_ = std::move(now);
  for (auto& [symbol, input] : check_->take_differences_of_others())
    outgoing_[symbol] = {std::move(input), &*case_->contract};
}

Finding Task::known() const {
  const std::scoped_lock lock(mutex_);
  Finding known = known_;
  known.status.has_counterexample |= !incoming_.empty();
  return known;
}

std::map<std::string, Task::Offer> Task::take_offers() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(outgoing_, {});
}

void Task::receive(Offer offer) {
  const std::scoped_lock lock(mutex_);
  incoming_.push_back(std::move(offer));
}

bool Task::may_have_failed_to_run() const {
  // A bounded proof hides the failure of the search beyond its bound.
  const FunctionStatus& status = known_.status;
  return check_ && (may_be_machines_fault(known_.verdict) || (!status.is_proved() && status.fuzzing > Seconds::zero() &&
                                                              known_.stats.executions == 0 && !status.can_run));
}

void Task::finish(bool explores) {
  if (!check_) return;
  const EngineOptions& options = context_.settings.engines;
  if (known_.verdict.witness() != nullptr && explores)
    explore(known_, *case_, *check_->executor(), options, context_.settings.evidence.witnesses);
  if (!options.executions && children_lost() == children_lost_) context_.verdict_cache.keep(question(), known_);
}

std::vector<std::string> Task::state_in(Result& result) {
  const Settings& settings = context_.settings;
  const Verdict& verdict = known_.verdict;
  state(known_, verdict.obstacle() == nullptr ? context_.evidence.write(opened(), origin_, known_) : Flags(), result);
  const Certificate* certificate = verdict.certificate();
  for (const Side side : kSides) {
    if (!settings.explaining.sides[side] || certificate != nullptr) continue;
    result.summaries[side] = explain::summary_of(opened().subjects[side], settings.explaining,
                                                 settings.engines.deadline.within(settings.engines.budget));
  }
  // A proof that is bounded only by a changed type has no reach, and nobody chose its bound.
  if (certificate != nullptr && certificate->record().reach && result.proof.bound)
    result.proof.is_bound_chosen =
        certificate->record().reach == settings.engines.bound_for(opened().subjects.after.function);
  if (verdict.witness() == nullptr) return {};
  result.difference.witnesses.front().other_suspects = other_suspects(opened(), *verdict.witness());
  return settings.evidence.emit_tests.empty() ? std::vector<std::string>() : emit_tests(result);
}

std::vector<std::string> Task::emit_tests(Result& result) {
  context_.judge.announce(opened());
  const std::unique_ptr<harness::Executor> executor = context_.judge.executor_for(opened());
  std::vector<std::string> notes;
  for (std::size_t number = 1; const Witness& witness : known_.witnesses()) {
    try {
      result.difference.tests.push_back(emit_test(opened(), origin_, witness, *executor,
                                                  context_.settings.evidence.emit_tests,
                                                  context_.settings.engines.deadline));
    } catch (const std::exception& failure) {
      notes.push_back(fmt::format("witness {} of {} has no test: {}", number, result.function.name, failure.what()));
    }
    ++number;
  }
  return notes;
}

}  // namespace equiv::gate
