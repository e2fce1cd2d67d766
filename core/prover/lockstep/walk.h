// Follows every path through one version of a function, once, and writes down its Trace.
#pragma once

#include <map>
#include <set>

#include "core/prover/lockstep/trace_builder.h"

namespace equiv::prover::lockstep {

// How a loop is brought into step with its partner.
struct LoopAlignment {
  unsigned peeled = 0;  // trips that are made before it counts as begun
  unsigned stride = 1;  // trips that count as one
  // It counts as two loops: one with that stride for as long as its partner goes on, and then one for the remainder.
  bool is_split = false;
};

struct WalkPlan {
  std::map<std::size_t, LoopAlignment> loop_alignments;  // by the loop's place in the Trace
  // Every loop is unrolled this far, and a run that goes further counts as out of step.
  std::optional<unsigned> most_trips;
  bool unrolls_counted = false;                  // a loop is unrolled for as long as its exit test is a constant
  std::set<const llvm::BasicBlock*> kept_whole;  // the headers of loops that are not
};

// Throws ObstacleError at anything that has no model.
Trace trace_of(TermPool& pool, llvm::Function& function, const TraceContext& setting, const Premises& premises,
               const WalkPlan& plan, const Deadline& deadline);

}  // namespace equiv::prover::lockstep
