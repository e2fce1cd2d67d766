// One of the parts into which --shard divides a run.
#pragma once

#include <string>

namespace equiv::gate {

struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

inline constexpr unsigned kMostShards = 100'000;

inline bool is_valid(const Shard& shard) {
  return 1 <= shard.index && shard.index <= shard.count && shard.count <= kMostShards;
}

// From "2/8". Throws a SetupError for anything else.
Shard parse_shard(const std::string& text);

}  // namespace equiv::gate
