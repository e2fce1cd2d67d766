// Proofs about IR for a 32-bit target. The same-code proof honours any data layout, but the other provers model 64-bit
// pointers and the host's C library. Code that neither keeps a pointer in memory nor takes one for a number cannot tell
// how wide one is: each of its runs on a 32-bit machine is also a run with wide pointers and low addresses. So a
// lockstep proof with wide pointers holds for the narrow ones.
#pragma once

#include "core/prover/program/linked_module.h"

namespace equiv::prover {

// Widens the pointers of both if neither can tell. Throws ObstacleError if the IR does not say all that they do.
void admit_foreign(const Both<Subject>& subjects, const Both<LinkedModule>& programs);

}  // namespace equiv::prover
