// All the runs that have come to one point of the code: the condition under which they do, and their memory.
// Paths split at a branch and merge where the branches meet, so their number stays small and their terms grow.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/prover/symbolic/memory.h"

namespace equiv::prover {

class Path {
 public:
  explicit Path(TermPool& pool) : steps_{{pool.truth(true), pool.truth(true)}} {}

  Term condition() const { return steps_.back().so_far; }
  bool is_dead() const { return condition().is_false(); }
  void assume(Term fact);
  void end() { assume(condition().like(0)); }

  // The term without the choices that this path has already made.
  Term decided(Term term) const;
  Scalar decided(const Scalar& value) const {
    return {decided(value.bits), decided(value.unset), decided(value.block)};
  }

  // Takes in a path that no run shares with this one. Returns a condition that holds on that one and not on this.
  Term absorb(const Path& other, const std::vector<Block>& blocks);

  // The blocks that are not as they began. Paths share contents until one of them writes.
  std::map<BlockId, std::shared_ptr<Contents>> changed;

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
