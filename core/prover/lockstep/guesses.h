// Candidate loop invariants: relations that might hold between the states of the two versions' loops whenever they
// begin an iteration together. None is trusted until invariants.h has proved it.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "core/model/side.h"
#include "core/prover/lockstep/trace.h"

namespace equiv::prover::lockstep {

struct CandidateInvariant {
  std::string text;
  Term is_broken;  // in terms of the loops' variables
  // Of a guess that a variable has some value, which can then stand in for it.
  Term variable;
  Term value;
  Term fallback;           // where a weaker guess is broken, which is tried if this one is dropped
  bool is_stated = false;  // by the user
};

// Two loops, without the variables that no trip changes.
struct LoopPair {
  Both<Loop> loops;
  Variable trips;  // a count of them, which neither version keeps
  // Whether a term depends on no variable of a loop that begins later; and on none of these loops either.
  std::function<bool(Term)> is_known_at_head;
  std::function<bool(Term)> is_known_on_entry;
};

// Each variable equals its likeliest partner. For the everyday edit, no more is needed.
std::vector<CandidateInvariant> equalities(const LoopPair& pair);

// Sums, differences, progressions and bounds. `results` are pairs of terms that have to come out equal in the end.
std::vector<CandidateInvariant> relations(const LoopPair& pair, llvm::ArrayRef<Both<Term>> results);

// What each trip adds to the variable; nothing unless that is a constant.
std::optional<Term> step_of(const Variable& variable);

}  // namespace equiv::prover::lockstep
