// A normal form for sums. A solver that works bit by bit is slow to see that `(v + 4 * i + 4) - v` is `4 * (i + 1)`,
// and loops over arrays are made of little else.
#pragma once

#include "core/prover/smt/term.h"

namespace equiv::prover::lockstep {

// The term's operands are in normal form already.
Term with_sums_in_order(Term term);

}  // namespace equiv::prover::lockstep
