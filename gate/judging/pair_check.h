// What the engines have found about one pair of functions, turn by turn, and the verdict that follows from it.
#pragma once

#include <mutex>
#include <stop_token>

#include "gate/judging/finding.h"
#include "gate/judging/judge.h"
#include "harness/fuzzing/fuzzer.h"

namespace equiv::gate {

// Why a run ended before its work did.
std::string why_time_is_up();

// A proof, a replay and a search may take their turns at the same time.
class PairCheck {
 public:
  // Both must outlive it.
  PairCheck(Judge& judge, const FunctionPair& opened);

  void take(const EngineTurn& turn, std::stop_token stop);

  FunctionStatus status() const;
  Finding finding() const;

  // Null if the code cannot be run.
  harness::Executor* executor() const { return executor_.get(); }

  // Differences that its searches found in other functions since the last call, by the new symbols of those.
  std::map<std::string, Value> take_differences_of_others();
  // One that another function's search found in this one, to be replayed in its next turn for that.
  void offer(const Value& input, const Contract& contract);

 private:
  void prove(const EngineTurn& turn, const Deadline& deadline);
  void replay(const Deadline& deadline);
  void fuzz(const EngineTurn& turn, const Deadline& deadline);
  harness::FuzzPlan plan_for(const EngineTurn& turn) const;
  void announce();
  void share_inputs();

  const std::optional<Witness>& best_witness() const;
  Verdict verdict() const;
  Obstacle explain() const;
  std::string search_in_words() const;

  Judge& judge_;
  const EngineOptions& options_;
  const FunctionPair& case_;
  const std::unique_ptr<harness::Executor> executor_;
  std::once_flag is_announced_;

  mutable std::recursive_mutex mutex_;  // for all below
  FunctionStatus status_;
  prover::ProofAttempt attempt_;
  harness::FuzzResult replayed_;     // of counterexamples
  harness::FuzzResult fuzzed_;       // in all turns
  std::set<std::size_t> passed_on_;  // operations
  std::vector<Value> offered_;
  std::uint64_t searches_ = 0;
  std::optional<Obstacle> failure_;
  bool was_cut_short_ = false;  // by the end of the run
};

}  // namespace equiv::gate
