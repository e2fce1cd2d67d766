// The condition under which runs come to one point of the code. Paths split at a branch and merge where the branches
// meet, so their number stays small and their terms grow.
#pragma once

#include <vector>

#include "core/prover/smt/term.h"

namespace equiv::prover {

class PathCondition {
 public:
  explicit PathCondition(TermPool& pool) : steps_{{pool.truth(true), pool.truth(true)}} {}

  Term condition() const { return steps_.back().so_far; }
  bool is_dead() const { return condition().is_false(); }
  void assume(Term fact);
  void end() { assume(condition().like(0)); }

  // The term without the choices that this path has already made.
  Term decided(Term term) const;

  // Takes in a path that no run shares with this one. Returns a condition that holds on that one and not on this.
  Term absorb(const PathCondition& other);

 private:
  struct Step {
    Term fact;
    Term so_far;

    bool operator==(const Step&) const = default;
  };

  Term facts_from(std::size_t first) const;

  std::vector<Step> steps_;
};

}  // namespace equiv::prover
