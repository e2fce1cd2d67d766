// Decides which files of a tree are translation units and with which flags, and indexes each, through the cache.
//
// The units are the library's sources, the headers that none of them includes, and the vendored sources that they
// call. A source that another one includes is no unit.
#pragma once

#include <memory>
#include <vector>

#include "core/model/flags.h"
#include "core/system/cache.h"
#include "core/system/parallel.h"
#include "probe/includes.h"
#include "probe/tree.h"
#include "probe/unit_index.h"

namespace equiv::probe {

using UnitIndexes = std::vector<std::shared_ptr<const UnitIndex>>;

class Indexer {
 public:
  Indexer(Flags flags, const Cache& cache, unsigned jobs) : flags_(std::move(flags)), cache_(cache), jobs_(jobs) {}

  // A unit that is the same in two trees gives the same object for both.
  UnitIndexes index(const Tree& tree);

 private:
  class Pass;

  Flags flags_;
  const Cache& cache_;
  unsigned jobs_;
  Once<std::shared_ptr<const UnitIndex>> indexed_;
};

}  // namespace equiv::probe
