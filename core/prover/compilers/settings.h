// Under some settings the IR does not say what shipped code computes: GCC's own pragmas and attributes, -ffast-math,
// and a processor on which GCC fuses a multiplication with an addition in another statement. A function under one of
// them must keep its settings, and may be edited only so that it still does the same operations.
#pragma once

#include "core/prover/program/linked_module.h"

namespace equiv::prover {

// Throws Blocked unless each function whose source another build reads otherwise is in both versions, word for word.
void require_same_readings(const Both<LinkedModule>& programs);

// Throws Blocked otherwise. `has_same_operations` says that the versions are the same code once normalised.
void require_known_semantics(const Both<Subject>& subjects, const Both<LinkedModule>& programs,
                             bool has_same_operations);

}  // namespace equiv::prover
