// Each way for two encoded versions to disagree is a verification condition, and one query. They range over every input
// on which neither version is cut off, so a bound on one loop leaves the paths without that loop unconstrained.
#pragma once

#include "core/prover/unrolling/encoding.h"

namespace equiv::prover {

// `bounds` must have been shown to keep every run from being cut off. A certificate takes the encoding's ledger.
ProofAttempt check_conditions(Encoding& encoding, const std::vector<Bound>& bounds, const Deadline& deadline);

}  // namespace equiv::prover
