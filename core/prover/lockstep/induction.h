// Shows that two traces match: whenever either version comes to a checkpoint, the other comes to one like it at the
// same time. Then, by induction on the checkpoints that a run passes, the versions make the same calls, go round their
// loops together, and either both run for ever or both end alike.
#pragma once

#include <variant>

#include "core/model/side.h"
#include "core/prover/lockstep/trace.h"
#include "core/prover/lockstep/user_invariants.h"
#include "core/system/deadline.h"
#include "core/verdict/ledger.h"

namespace equiv::prover::lockstep {

enum class ProofEffort { FastPass, Full };

struct MatchInput {
  Term given;  // holds of every run
  std::vector<std::string> relations;
  Scope parameters;
  ProofEffort effort = ProofEffort::Full;
  Deadline deadline;
};

struct InductionProof {
  std::vector<std::string> relations;
  Query relations_hold;
  std::vector<Query> matches;
  Query reachability;
  std::vector<std::string> assumptions;
};

struct TraceMismatch {
  std::string why;                      // completes "not proved: ..."
  std::optional<std::size_t> loop;      // the one that seems to be out of step
  std::vector<Both<unsigned>> strides;  // that might bring it into step
  bool needs_split = false;             // one version has more loops than the other
};

std::variant<TraceMismatch, InductionProof> match(const Both<Trace>& traces, const MatchInput& input);

}  // namespace equiv::prover::lockstep
