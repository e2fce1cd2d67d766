// Infers the invariants that relate the states of paired loops, as Houdini does. They start as guesses; any that fails
// to hold when its loops begin, or that an iteration can break, is dropped, until the rest are inductive together.
//
// Loops pair in the order in which they begin. That a relation holds at first may rest only on those of earlier loops,
// so the reasoning is never circular.
#pragma once

#include <set>
#include <variant>

#include "core/prover/lockstep/concrete_simulation.h"
#include "core/prover/lockstep/guesses.h"
#include "core/prover/lockstep/refinement.h"
#include "core/prover/lockstep/substitution.h"
#include "core/prover/lockstep/user_invariants.h"

namespace equiv::prover::lockstep {

class Invariants {
 public:
  // The traces have the same number of loops. `given` holds of every run.
  Invariants(const Both<Trace>& traces, Term given);

  // Adds the guesses that cost more. Returns false if the loop has had them.
  bool enrich(std::size_t loop, llvm::ArrayRef<Both<Term>> results);
  // Returns whether it is about some loop.
  bool propose(const std::string& relation, const Scope& parameters);

  // Drops guesses until the rest hold. Returns the query that shows it, or why there is none.
  std::variant<std::string, Query> settle(Seconds patience, const Deadline& deadline);

  // After settle(): the term with each variable that has a known value replaced, and what else is known.
  Term informed(Term term) { return substitution_(term); }
  Term known() const { return known_; }
  std::vector<std::string> statements() const;
  // The loops on whose variables the term depends, and those that feed them, in order.
  std::vector<std::size_t> loops_behind(Term term) const;
  // Where a trial run fell out of step, which no relation can mend.
  const Checkpoint* unmatched() const { return concrete_simulation_.unmatched(); }
  const LoopPair& pair(std::size_t loop) const { return pairs_[loop]; }

 private:
  struct Candidate : CandidateInvariant {
    std::size_t loop = 0;
    Term is_broken_at_first;
    Term is_broken_next;
    bool is_dropped = false;
  };

  std::set<std::size_t> loops_in(llvm::ArrayRef<Term> terms) const;
  bool is_known_before(std::size_t loop, Term term) const;
  void find_constants(const Both<Trace>& traces);
  void add(std::size_t loop, std::vector<CandidateInvariant> guesses);
  std::vector<Term> breaches();
  std::vector<Term> computed_by(Side side);
  Scope scope_of(std::size_t loop, const Scope& parameters, Term Variable::* moment) const;
  std::string explain_breach(const Candidate& stated, bool is_at_first, Term breach, Seconds patience,
                             const Deadline& deadline);

  Term given_;
  ConcreteSimulation concrete_simulation_;
  std::vector<LoopPair> pairs_;
  llvm::DenseMap<std::uint32_t, std::size_t> owners_;  // the loop of each variable
  Substitution constants_;  // the variables whose values need no solver; only copies are applied
  std::vector<Candidate> candidates_;
  std::vector<bool> is_enriched_;
  Scope parameters_;
  Substitution substitution_;
  Term known_;
};

}  // namespace equiv::prover::lockstep
