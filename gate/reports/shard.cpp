#include "gate/reports/shard.h"

#include <numeric>

#include "gate/report.h"

namespace equiv::gate {

std::vector<std::size_t> schedule(Report& report, const Shard&) {
  std::vector<std::size_t> turns(report.results.size());
  std::iota(turns.begin(), turns.end(), 0);
  return turns;
}

}  // namespace equiv::gate
