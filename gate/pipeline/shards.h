// Divides a run among its shards, by edit.
#pragma once

#include "gate/results/report.h"

namespace equiv::gate {

// The ids of the results that fall to other shards. It depends on the sources alone, so every shard finds the same.
std::set<std::size_t> left_to_others(const Shard& shard, const Report& report);

// `config` is the text of the equiv.toml in force.
void cut_to_shard(const Shard& shard, const std::set<std::size_t>& elsewhere, std::string_view config, Report& report);

}  // namespace equiv::gate
