// Replays what the prover found. The prover takes more inputs than a caller is likely to pass, and not every rule, so
// a counterexample may turn out to be a witness, a doubtful input, or nothing.
#pragma once

#include "gate/judging/function_pair.h"
#include "harness/fuzzing/fuzzer.h"

namespace equiv::gate {

bool has_counterexample(const prover::ProofAttempt& attempt);

// It rewrites the attempt's obstacle where the replay explains it better.
harness::FuzzResult replay_counterexamples(const FunctionPair& opened, harness::Executor& executor,
                                           prover::ProofAttempt& attempt, const Deadline& deadline);

// Turns a witness into an obstacle if one version is IR, which cannot show that kind of divergence.
harness::FuzzResult as_far_as_shown(harness::FuzzResult result, const FunctionPair& opened);

}  // namespace equiv::gate
