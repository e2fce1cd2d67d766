// A pair of functions, with what can be done to them: which inputs they take, and whether they can be run or proved.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/contract.h"
#include "core/model/subject.h"
#include "core/prover/prover.h"
#include "core/verdict/verdict.h"
#include "gate/judging/engine_options.h"
#include "harness/execution/executor.h"

namespace equiv::gate {

struct FunctionPair {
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
FunctionPair admit(Both<Subject> subjects, std::vector<ApiFunction> api_functions, const EngineOptions& options);

// The prover's part alone, which runs none of the code. `equiv verify` repeats it.
prover::ProofAttempt attempt_proof(const FunctionPair& opened, const EngineOptions& options, const Deadline& deadline,
                                   const Cache* lemmas = nullptr);

// The other functions in the witness that the change can affect.
std::vector<std::string> other_suspects(const FunctionPair& judged, const Witness& witness);

// Those of the user's rules that the verdict rests on.
std::vector<std::string> rules_behind(const FunctionPair& judged, const Verdict& verdict);

harness::Isolation isolation_of(const EngineOptions& options);

}  // namespace equiv::gate
