#include "gate/results/report.h"

#include <algorithm>
#include <tuple>

namespace equiv::gate {

std::size_t Report::count(std::string_view verdict) const {
  return std::ranges::count(results, verdict, [](const Result& result) { return result.verdict.name(); });
}

std::vector<const Result*> in_reading_order(const Report& report) {
  std::vector<const Result*> ordered;
  for (const Result& result : report.results) ordered.push_back(&result);
  std::ranges::stable_sort(ordered, {}, [](const Result* result) {
    return std::tuple(result->verdict.witness() == nullptr, result->verdict.obstacle() == nullptr, !result->is_public(),
                      result->file, result->function ? result->function->line : 0);
  });
  return ordered;
}

}  // namespace equiv::gate
