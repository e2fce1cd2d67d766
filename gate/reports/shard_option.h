// Shards as users and reports write them.
#pragma once

#include <string>

#include "gate/reports/shard.h"

namespace equiv::gate::reports {

inline constexpr unsigned kMostShards = 100'000;

inline bool is_valid(const Shard& shard) {
  return 1 <= shard.index && shard.index <= shard.count && shard.count <= kMostShards;
}

// From "2/8". Throws a SetupError for anything else.
Shard parse_shard(const std::string& text);

}  // namespace equiv::gate::reports
