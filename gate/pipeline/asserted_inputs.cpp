#include "gate/pipeline/asserted_inputs.h"

#include <algorithm>

#include "core/contract/facts.h"
#include "gate/changes/api_functions.h"
#include "harness/fuzzing/fuzzer.h"
#include "harness/fuzzing/translation.h"

namespace equiv::gate {
namespace {

constexpr Seconds kLongestCheck(120);  // with its builds
constexpr std::uint64_t kDrawsForOtherInputs = 20'000;
constexpr std::size_t kMostOtherInputs = 24;

Verdict doubted(const Witness& witness, const FunctionPair& judged, const std::string& why) {
  const Witness::Account& account = witness.account();
  return Verdict::unknown(obstacle_of({account.input, account.outcomes, why}, judged.subjects.after.function.name,
                                      R"(requires = ["THE ASSERTED CONDITION"])"));
}

Trace trace_of(harness::Executor& executor, Side side, const Value& input, const Deadline& deadline) {
  return executor.call(harness::Build::Plain, {side, input}, deadline);
}

// The same pair of functions, with its assertions on.
class CheckedPair {
 public:
  CheckedPair(const Analysis& analysis, const Both<const probe::Node*>& nodes, const Contract& unchecked_contract,
              const EngineOptions& options, const Cache& cache)
      : unchecked_contract_(unchecked_contract),
        judge_(options, cache, {}),
        case_(judge_.open(probe::subjects_of(analysis.programs(), nodes), ApiFunctions(analysis.programs()).of(nodes))),
        executor_(judge_.executor_for(case_)) {
    if (!executor_) throw ObstacleError(case_.why_not_runnable->reason, case_.why_not_runnable->detail);
  }

  // A project's own assertions may abort, trap, exit or throw. So one has failed if the old version is stopped here,
  // and is not stopped in that way without them.
  bool admits(const Value& input, harness::Executor& unchecked, const Deadline& deadline) {
    const auto own = harness::translate(input, unchecked_contract_, executor_->inputs());
    if (!own || !executor_->inputs().accepts(own->input)) return false;
    const Trace with = trace_of(*executor_, Side::Old, own->input, deadline);
    const auto is_stopped = [](const Outcome& step) { return step.was_called() && step.ending != Ending::Returned; };
    return std::ranges::none_of(with, is_stopped) ||
           std::ranges::equal(with, trace_of(unchecked, Side::Old, input, deadline), {}, &Outcome::ending,
                              &Outcome::ending);
  }

  // Inputs that between them take each path, and so get past the assertions.
  std::vector<Value> inputs_for(const harness::Executor& unchecked, const EngineOptions& options,
                                const Deadline& deadline) {
    const harness::FuzzResult result =
        harness::Fuzzer(*executor_)
            .fuzz({.dictionary = mine_dictionary(case_.subjects, {}, case_.api_functions, {}),
                   .wanted = harness::kinds_above(std::nullopt),
                   .seed = options.seed,
                   .seconds = static_cast<double>(kDrawsForOtherInputs) / harness::kNominalExecutionsPerSecond,
                   .is_repeatable = true},
                  deadline);
    std::vector<Value> inputs;
    for (const Value& input : result.corpus) {
      const auto theirs = harness::translate(input, *case_.contract, unchecked.inputs());
      if (theirs && unchecked.inputs().accepts(theirs->input) && inputs.size() < kMostOtherInputs)
        inputs.push_back(theirs->input);
    }
    return inputs;
  }

 private:
  const Contract& unchecked_contract_;
  Judge judge_;
  FunctionPair case_;
  std::unique_ptr<harness::Executor> executor_;
};

const probe::Node* namesake_of(const probe::Node& node, const probe::Program& program) {
  const Function& wanted = node.definition->function;
  const auto found = std::ranges::find_if(program.entries(), [&](const probe::Node* entry) {
    return entry->definition->function.symbol == wanted.symbol && entry->definition->function.file == wanted.file;
  });
  return found != program.entries().end() ? *found : nullptr;
}

std::optional<Witness> witness_within_assertions(const Witness& first, const FunctionPair& judged,
                                                 const AnalysedPair& origin, harness::Executor& executor,
                                                 const EngineOptions& options, const Cache& cache,
                                                 const Deadline& deadline) {
  const Analysis& analysis = origin.analysis->assertions.checked_in();
  const auto nodes = for_both([&](Side side) { return namesake_of(*origin.nodes[side], *analysis.programs()[side]); });
  if (nodes.before == nullptr || nodes.after == nullptr) return std::nullopt;
  CheckedPair checked(analysis, nodes, *judged.contract, options, cache);
  if (checked.admits(first.input(), executor, deadline)) return first;
  for (const Value& input : checked.inputs_for(executor, options, deadline)) {
    if (!checked.admits(input, executor, deadline)) continue;
    auto replayed = harness::Replayer(executor).replay({input}, deadline);
    if (auto* witness = std::get_if<Witness>(&replayed)) return std::move(*witness);
  }
  return std::nullopt;
}

}  // namespace

Verdict heeding_assertions(Verdict verdict, const FunctionPair& judged, const AnalysedPair& origin,
                           harness::Executor& executor, const EngineOptions& options, const Cache& cache) try {
  const Witness& witness = *verdict.witness();
  const Deadline deadline = options.deadline.within(kLongestCheck);
  if (origin.analysis->assertions.are_forced_on) {
    const auto aborts = [&](Side side) {
      return std::ranges::count(trace_of(executor, side, witness.input(), deadline), Ending::Aborted,
                                &Outcome::ending) > 0;
    };
    if (std::ranges::any_of(kSides, aborts))
      return doubted(witness, judged, "the build defines NDEBUG, so no caller sees an assertion fail");
  }
  if (!origin.analysis->assertions.checked_in ||
      contract::keeps_preconditions(judged.subjects.after.function, options.rules) == false)
    return verdict;
  if (std::optional<Witness> valid =
          witness_within_assertions(witness, judged, origin, executor, options, cache, deadline))
    return Verdict::diverges(std::move(*valid));
  return doubted(witness, judged, "an assertion of the old version may rule that input out");
} catch (const ObstacleError& blocked) {
  return Verdict::unknown(blocked.obstacle());
}

}  // namespace equiv::gate
