#include "gate/reports/edit_group.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace equiv::gate::reports {
namespace {

// Where no edit is known, the cause's name has to do.
std::string key_of(const Result& result, const std::set<std::string>& causes) {
  if (result.edit) return "edit " + std::to_string(*result.edit);
  const std::string& name = result.cause.chain.empty() ? result.function.name : result.cause.chain.back();
  return causes.contains(name) ? "cause " + name : "result " + std::to_string(result.id);
}

}  // namespace

std::vector<EditGroup> findings_of(const Report& report) {
  std::set<std::string> causes;
  std::map<const Result*, Weight> weights;
  for (const Result& result : report.results) {
    if (!result.cause.chain.empty()) causes.insert(result.cause.chain.back());
    weights[&result] = weight_of(result, report);
  }
  const auto rank = [&](const Result* result) {
    const Weight weight = weights.at(result);
    return std::tuple(weight != Weight::Diverges, weight != Weight::Undecided, result->verdict != VerdictKind::Diverges,
                      result->verdict != VerdictKind::Unknown, !result->function.is_public);
  };
  std::vector<const Result*> ordered = report.in_reading_order();
  std::ranges::stable_sort(ordered, {}, rank);

  std::vector<EditGroup> findings;
  std::map<std::string, std::size_t> positions;
  for (const Result* result : ordered) {
    const auto [position, is_new] = positions.try_emplace(key_of(*result, causes), findings.size());
    if (is_new) findings.push_back({.edit = report.edit(result->edit), .weight = weights.at(result)});
    findings[position->second].results.push_back(result);
  }
  // Among equals, the one that is nearest to the edit tells it best.
  for (EditGroup& finding : findings) {
    std::ranges::stable_sort(finding.results, {},
                             [&](const Result* result) { return std::pair(rank(result), result->cause.chain.size()); });
  }
  return findings;
}

}  // namespace equiv::gate::reports
