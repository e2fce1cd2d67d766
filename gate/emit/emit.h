// `--emit-tests`: a witness as a test that needs nothing of equiv, in plain C or for GoogleTest.
//
// The source is a best effort, and is never trusted. It is kept only once it has been built against both versions and
// run in the sandbox, and the old one has passed it and the new one failed.
#pragma once

#include "gate/evidence/recording.h"

namespace equiv::gate {

// Returns the file that it wrote in the folder, or throws why it wrote none.
fs::path emit_test(const FunctionPair& judged, const AnalysedPair& origin, const Witness& witness,
                   harness::Executor& executor, const fs::path& folder, const Deadline& end_of_run);

}  // namespace equiv::gate
