// Makes the report of a run into that of one of its shards.
#pragma once

#include "gate/results/report.h"

namespace equiv::gate {

// `elsewhere` has the ids of the results that fall to other shards. `config` is the text of the equiv.toml in force.
void cut_to_shard(const Shard& shard, const std::set<std::size_t>& elsewhere, std::string_view config, Report& report);

}  // namespace equiv::gate
