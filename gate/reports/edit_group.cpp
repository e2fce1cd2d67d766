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

// From what says most about an edit to what says least.
auto rank_of(const Result& result, GateEffect weight, const Report& report) {
  const bool is_settled = is_settled_by_proofs(result, report);
  const bool shows_input = result.verdict == VerdictKind::Diverges || result.doubt.input;
  return std::tuple(weight != GateEffect::Diverges, weight != GateEffect::Undecided, is_settled, !result.is_judged(),
                    is_settled && result.verdict != VerdictKind::Equivalent, result.verdict != VerdictKind::Diverges,
                    !shows_input, shows_input && !result.function.is_public, result.cause.chain.size());
}

void give_verdict(EditGroup& group, const Report& report) {
  bool is_open = false;
  bool diverges = false;
  group.is_exercised = true;
  for (const Result* result : group.results) {
    diverges |= result->verdict == VerdictKind::Diverges && result->function.is_public;
    if (is_settled_by_proofs(*result, report)) continue;
    is_open = true;
    group.is_exercised &= result->is_exercised;
  }
  group.verdict = diverges ? VerdictKind::Diverges : (is_open ? VerdictKind::Unknown : VerdictKind::Equivalent);
  group.is_exercised &= group.verdict == VerdictKind::Unknown;
}

}  // namespace

std::vector<EditGroup> findings_of(const Report& report) {
  std::set<std::string> causes;
  std::map<const Result*, GateEffect> weights;
  for (const Result& result : report.results) {
    if (!result.cause.chain.empty()) causes.insert(result.cause.chain.back());
    weights[&result] = weight_of(result, report);
  }
  std::vector<const Result*> ordered = report.in_reading_order();
  std::ranges::stable_sort(ordered, {}, [&](const Result* one) { return rank_of(*one, weights.at(one), report); });

  std::vector<EditGroup> findings;
  std::map<std::string, std::size_t> positions;
  for (const Result* result : ordered) {
    const auto [position, is_new] = positions.try_emplace(key_of(*result, causes), findings.size());
    if (is_new) findings.push_back({.edit = report.edit(result->edit), .weight = weights.at(result)});
    findings[position->second].results.push_back(result);
  }
  for (EditGroup& finding : findings) give_verdict(finding, report);
  return findings;
}

}  // namespace equiv::gate::reports
