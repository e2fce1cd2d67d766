// A rung proves something of Clang's unoptimised IR, but the project ships what GCC or an optimiser makes of its
// source. Each check here withholds a proof that would not carry over, and its file says why.
#pragma once

#include <optional>
#include <set>

#include "core/prover/program/linked_module.h"

namespace equiv::prover {

// order.cpp: throws ObstacleError unless both versions leave the same conflicts to the order of evaluation. Returns the
// names of the callees whose order plainly matters in both, since they change a variable that another operand names, or
// are called by two operands. A proof must not look into them.
std::set<std::string> require_same_order(const Both<LinkedModule>& programs, const Deadline& deadline);

// optimiser_assumptions.cpp: the first promise to the optimiser that is new, in words that complete "not proved: ...".
// The programs must be as they were loaded.
std::optional<std::string> new_promise(const Both<LinkedModule>& programs);

// settings.cpp
// Throws ObstacleError unless each function whose source another build reads otherwise is in both versions, word for
// word.
void require_same_readings(const Both<LinkedModule>& programs);

// Throws ObstacleError if an edit changes a setting that the IR hides, or the operations under one.
// `has_same_operations` says that the versions are the same code once normalised.
void require_known_semantics(const Both<Subject>& subjects, const Both<LinkedModule>& programs,
                             bool has_same_operations);

struct StackGrowth {
  std::optional<std::string> of_frames;  // in words that complete "not proved: ..."
  bool is_deeper = false;                // by enough to matter on top of a caller's frames
  bool has_new_recursion = false;        // harmless only where its depth is shown to be small
};

// stack.cpp: of programs that no pass has touched.
StackGrowth stack_growth(const Both<LinkedModule>& programs);

}  // namespace equiv::prover
