// All the runs that have come to one point of the code: the condition under which they do, and their memory.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/prover/semantics/path_condition.h"
#include "core/prover/symbolic/memory.h"

namespace equiv::prover {

class Path : public PathCondition {
 public:
  using PathCondition::decided;
  using PathCondition::PathCondition;

  Scalar decided(const Scalar& value) const {
    return {decided(value.bits), decided(value.unset), decided(value.block)};
  }

  Term absorb(const Path& other, const std::vector<Block>& blocks);

  // The blocks that are not as they began. Paths share contents until one of them writes.
  std::map<BlockId, std::shared_ptr<Contents>> changed;
};

}  // namespace equiv::prover
