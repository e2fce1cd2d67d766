#include "gate/reports/shard.h"

#include <algorithm>
#include <charconv>
#include <numeric>

#include <fmt/format.h>

#include "gate/report.h"
#include "gate/reports/shard_option.h"

namespace equiv::gate {

// The order depends on the sources alone, so every shard finds the same one. The results are dealt out like cards,
// which gives each shard its part of the edited functions, and of the callers of each.
std::vector<std::size_t> schedule(Report& report, const Shard& shard) {
  std::vector<std::size_t> order(report.results.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t position) {
    const Result& result = report.results[position];
    const bool is_unaffected = result.cause.chain.empty() && result.fingerprints.same();
    return std::pair(is_unaffected, result.cause.chain.size());
  });
  std::vector<std::size_t> turns;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool is_ours = i % shard.count + 1 == shard.index;
    report.results[order[i]].is_in_other_shard = !is_ours;
    if (is_ours) turns.push_back(order[i]);
  }
  return turns;
}

Shard reports::parse_shard(const std::string& text) {
  const auto number = [](std::string_view digits) {
    unsigned value = 0;
    return std::from_chars(digits.begin(), digits.end(), value).ptr == digits.end() ? value : 0;
  };
  const std::size_t slash = text.find('/');
  const Shard shard{number(text.substr(0, slash)), slash == std::string::npos ? 0 : number(text.substr(slash + 1))};
  if (!is_valid(shard))
    throw SetupError(fmt::format("--shard takes I/N, with I from 1 to N and N up to {}, not '{}'", kMostShards, text));
  return shard;
}

}  // namespace equiv::gate
