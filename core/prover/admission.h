// Whether a rewritten version of a function could be proved equal to it. Equal code can always be proved, so this is
// about the solver's rung: the function is put through that rung against itself, which meets every limit of the
// prover while leaving the solvers almost nothing to do.
//
// The rung stops at its first obstacle. To find the others, unbounded inputs are then cut down and loops cut short.
// What lies beyond something with no model, on the same path, stays unseen.
#pragma once

#include <string>
#include <vector>

#include "core/model/contract.h"
#include "core/model/subject.h"

namespace equiv::prover {

struct Limit {
  Obstacle obstacle;
  std::string kind;  // the obstacle's detail without the project's names, so that functions can be counted by it
};

// Whether the judged function takes and returns only what the unrolling rungs can describe: C's own kinds of data, and
// callbacks.
bool can_unroll(const Contract& contract);

// None if the function is admissible. `subjects` holds it twice. Safe to call from several threads at once.
std::vector<Limit> limits_on_proving(const Both<Subject>& subjects, const Contract& contract);

// Those among them that the inputs alone show.
std::vector<Limit> limits_on_inputs(const Contract& contract);

}  // namespace equiv::prover
