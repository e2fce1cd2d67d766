// Reaches the verdict on one pair of functions. The prover and the fuzzer run side by side, and whichever settles the
// matter stops the other.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/model/contract.h"
#include "core/model/subject.h"
#include "core/prover/prover.h"
#include "core/verdict/verdict.h"
#include "gate/judging/dictionary.h"
#include "gate/judging/engine_options.h"
#include "gate/results/result.h"
#include "harness/execution/executor.h"

namespace equiv::gate {

struct Case {
  Both<Subject> subjects;
  std::vector<ApiFunction> api_functions;
  std::optional<Contract> contract;
  // Where that one builds a struct through the API, a proof is about this one, which fills it freely.
  std::optional<Contract> open_contract;
  std::optional<Obstacle> why_not_runnable;
  bool is_in_doubt = false;  // the code may not be what the project builds, so it is not proved either

  // The contract for one call, if its values are of the kinds that the prover knows.
  std::optional<Contract> plain_contract() const;
};

// What can be done with a pair, and why not more. `equiv probe` asks this too, of a function and itself.
Case admit(Both<Subject> subjects, std::vector<ApiFunction> api_functions, const EngineOptions& options);

// The prover's part alone, which runs none of the code. `equiv verify` repeats it.
prover::Attempt attempt_proof(const Case& opened, const EngineOptions& options, const Deadline& deadline);

// The other functions in the witness that the change can affect.
std::vector<std::string> other_suspects(const Case& judged, const Witness& witness);

// Those of the user's rules that the verdict rests on.
std::vector<std::string> rules_behind(const Case& judged, const Verdict& verdict);

harness::Isolation isolation_of(const EngineOptions& options);

// For a function that the run had no time to look at.
Verdict timed_out_verdict();

struct Judgement {
  Verdict verdict;
  std::unique_ptr<harness::Executor>
      executor;               // that ran the code, for whoever wants to know more; there is one with a witness
  std::vector<Value> corpus;  // the inputs that the fuzzer built on
};

class Judge {
 public:
  Judge(const EngineOptions& options, const Cache& cache, TestFiles tests)
      : options_(options), cache_(cache), builder_(cache, options.link_flags), tests_(std::move(tests)) {}

  // These may be called from several threads at once. Every case must be opened before the first is decided, so that a
  // file is compiled once for all its functions.
  Case open(Both<Subject> subjects, std::vector<ApiFunction> api_functions);
  Judgement decide(const Case& opened, Stats& stats);
  // Null if the code cannot be run. Nothing is built until it is used.
  std::unique_ptr<harness::Executor> executor_for(const Case& opened);

 private:
  const EngineOptions& options_;
  const Cache& cache_;
  harness::ModuleBuilder builder_;
  TestFiles tests_;
  std::mutex mutex_;
  Literals witnessed_;  // the values of the witnesses so far, which steer the fuzzing of later functions
};

}  // namespace equiv::gate
