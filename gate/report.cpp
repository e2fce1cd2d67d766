#include "gate/report.h"

#include <algorithm>
#include <tuple>

#include "gate/reports/document_of.h"
#include "gate/reports/formats.h"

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

std::string as_text(const Report& report, bool in_colour) {
  return reports::as_text(reports::document_of(report, {}), in_colour);
}

std::string as_json(const Report& report) { return reports::as_json(reports::document_of(report, {})); }

}  // namespace equiv::gate
