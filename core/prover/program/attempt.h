// The result of an attempt at a proof, and the hints that the user may give for one.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/model/obstacle.h"
#include "core/system/cache.h"
#include "core/verdict/ledger.h"
#include "core/verdict/witness.h"

namespace equiv::prover {

// An input on which the versions differ, and that a caller could pass but may never.
struct DoubtfulCandidate {
  Candidate candidate;
  std::string why;
  std::string setting;  // the rule that settles it
};

struct ProofAttempt {
  std::optional<Certificate> certificate;
  // A solver's models, the most telling kind of divergence first. They count for nothing until replayed.
  std::vector<Candidate> candidates;
  // Why there is no certificate. With Reason::DiffersUnderFault, the one candidate is the input that shows it.
  Obstacle obstacle;
  // The candidates rest on more than an input holds, such as what an unknown function returns, and may well not replay.
  bool are_candidates_tentative = false;
  std::optional<DoubtfulCandidate> doubtful;
};

// What the user proposes, none of which is trusted; and what earlier proofs left.
struct Hints {
  // Between the variables of two loops in the function of that name.
  std::function<std::vector<std::string>(const std::string& function)> relations_of;
  std::optional<std::uint64_t> bound;  // on lengths and trip counts, for a bounded proof
  const Cache* lemmas = nullptr;       // where lemmas are kept from one run to the next, if anywhere
};

// A certificate, or the gap in the ledger.
ProofAttempt seal(ProofLedger ledger);

}  // namespace equiv::prover
