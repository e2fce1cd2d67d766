// Fuzzes a pair of functions for a witness. It starts the runner process and has what that finds replayed. When the
// runner dies, or its findings do not replay, it is started again with the corpus that it had.
#pragma once

#include <optional>

#include "core/verdict/witness.h"
#include "harness/execution/executor.h"
#include "harness/fuzzing/coverage.h"
#include "harness/replay/replayer.h"

namespace equiv::harness {

struct FuzzResult {
  std::optional<Witness> witness;    // of the most telling kind that was found
  std::optional<Obstacle> obstacle;  // something seen on the way that the user should hear of
  std::uint64_t executions = 0;
  std::uint64_t completions = 0;  // those in which both versions came to a defined end
  Seconds searching{};            // without building and replaying
  Seconds finding{};              // of that, the part before the witness was first met
  std::vector<Value> corpus;      // the inputs that the fuzzer built on, the latest first
  Both<Coverage> coverage;
  std::map<std::size_t, Value> of_others;  // candidates for other functions, by their operations
};

class Fuzzer {
 public:
  explicit Fuzzer(Executor& executor) : executor_(executor), replayer_(executor) {}

  // The plan's seconds start when the modules are built. The deadline holds for everything.
  FuzzResult fuzz(FuzzPlan plan, const Deadline& deadline, const std::vector<Value>& corpus = {}) const;

  // Shrinks someone else's candidates, and replays them.
  FuzzResult confirm(const std::vector<Candidate>& candidates, const Deadline& deadline) const;
  // The same for whole inputs, where a candidate is a single call.
  FuzzResult confirm_inputs(const std::vector<Value>& inputs, const Deadline& deadline) const;

 private:
  void search(FuzzPlan plan, const fs::path& folder, const Deadline& deadline, FuzzResult& result) const;
  bool agrees_in_replay(const Value& input, const Deadline& deadline) const;
  bool try_input(const Value& input, const Deadline& deadline, FuzzResult& result) const;

  Executor& executor_;
  Replayer replayer_;
};

// The kinds of divergence that would say more than this witness; all, if there is none.
std::set<Divergence> kinds_above(const std::optional<Witness>& witness);

}  // namespace equiv::harness
