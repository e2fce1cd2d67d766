#include "gate/results/result.h"

#include <algorithm>

#include <fmt/format.h>

namespace equiv::gate {

FunctionRef reference_to(const Function& function) {
  return {function.name, function.signature, function.file, function.line, function.is_public, function.symbol};
}

std::string_view name_of(VerdictKind verdict) {
  if (verdict == VerdictKind::Diverges) return "DIVERGES";
  return verdict == VerdictKind::Equivalent ? "EQUIVALENT" : "UNKNOWN";
}

Result::Doubt doubt_from(const Obstacle& obstacle) {
  return {std::string(name_of(obstacle.reason)), obstacle.detail, std::string(advice_for(obstacle.reason)),
          obstacle.remedy, obstacle.doubt};
}

std::string calls_in_words(std::uint64_t calls) {
  if (calls >= 1'000'000) return fmt::format("{:.1f} million calls", static_cast<double>(calls) / 1e6);
  return fmt::format("{} call{}", calls, calls == 1 ? "" : "s");
}

std::size_t count(const std::vector<const Result*>& results, VerdictKind verdict) {
  return std::ranges::count(results, verdict, &Result::verdict);
}

}  // namespace equiv::gate
