// Which run judges which function, and when.
#pragma once

#include <cstddef>
#include <vector>

namespace equiv::gate {

struct Report;

struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

// The positions of the results that this run must judge, in the order in which to judge them.
std::vector<std::size_t> schedule(Report& report, const Shard& shard);

}  // namespace equiv::gate
