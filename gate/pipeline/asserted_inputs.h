// An edit to an assertion is judged with and without NDEBUG, and the second judgement must raise no false alarm. An
// input that fails an assertion of the old version is not a valid one, even where that assertion is compiled out. And
// where the build compiles assertions out, no caller sees one fail.
#pragma once

#include "gate/evidence/recording.h"
#include "gate/judging/judge.h"

namespace equiv::gate {

// The verdict itself, unless its witness is such an input: then one with another witness, or UNKNOWN.
Verdict heeding_assertions(Verdict verdict, const FunctionPair& judged, const AnalysedPair& origin,
                           harness::Executor& executor, const EngineOptions& options, const Cache& cache);

}  // namespace equiv::gate
