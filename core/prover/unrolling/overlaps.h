// Unrolling gives each pointer and each global a block of its own, but callers' memory may overlap:
//
//   set(get())        an argument points at a global
//   v.push(v[0])      or into memory that another argument leads to
//   shift(p, p + 1)   or a little way into another
//
// A version that reads nothing through one block after writing it through the other cannot tell, and so supports that
// overlap. The new version must support each that the old one does. Only facts rule an overlap out: types, `restrict`,
// a rule, and a private global whose address never escapes. Arguments that are one object are left to in_place.h.
#pragma once

#include "core/prover/unrolling/encoding.h"

namespace equiv::prover {

// The inputs on which the versions may differ if two blocks overlap.
std::vector<Doubt> overlaps_that_matter(const Encoding& encoding, const ProofProblem& problem);

}  // namespace equiv::prover
