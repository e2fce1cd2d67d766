// A proof follows Clang's order of evaluation, and GCC has another. That matters where two operands conflict: one
// changes what the other reads or changes.
//
//   hi = next(p); lo = next(p); return join(hi, lo);    is not    return join(next(p), next(p));
//
// So both versions must have the same conflicts. One that the edit leaves as it was need cost no proof, but the proof
// must not rest on how it comes out.
#pragma once

#include <set>

#include "core/prover/program/linked_module.h"

namespace equiv::prover {

// Throws Blocked otherwise. Returns the names of the callees whose order plainly matters in both versions, since they
// change a variable that another operand names, or are called by two operands. A proof must not look into them.
std::set<std::string> require_same_order(const Both<LinkedModule>& programs, const Deadline& deadline);

}  // namespace equiv::prover
