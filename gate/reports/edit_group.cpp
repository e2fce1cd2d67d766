#include "gate/reports/edit_group.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace equiv::gate::reports {
namespace {

// Where no edit is known, the cause's name has to do.
std::string key_of(const Entry& entry, const std::set<std::string>& causes) {
  if (entry.edit) return "edit " + std::to_string(*entry.edit);
  const std::string& name = entry.cause_chain.empty() ? entry.function.name : entry.cause_chain.back();
  return causes.contains(name) ? "cause " + name : "result " + std::to_string(entry.id);
}

}  // namespace

std::vector<EditGroup> findings_of(const Document& document) {
  std::set<std::string> causes;
  std::map<const Entry*, Weight> weights;
  for (const Entry& entry : document.entries) {
    if (!entry.cause_chain.empty()) causes.insert(entry.cause_chain.back());
    weights[&entry] = weight_of(entry, document);
  }
  const auto rank = [&](const Entry* entry) {
    return std::tuple(weights.at(entry), entry->verdict, !entry->function.is_public);
  };
  std::vector<const Entry*> ordered = document.in_reading_order();
  std::ranges::stable_sort(ordered, {}, rank);

  std::vector<EditGroup> findings;
  std::map<std::string, std::size_t> positions;
  for (const Entry* entry : ordered) {
    const auto [position, is_new] = positions.try_emplace(key_of(*entry, causes), findings.size());
    if (is_new) findings.push_back({.edit = document.edit(entry->edit), .weight = weights.at(entry)});
    findings[position->second].entries.push_back(entry);
  }
  // Among equals, the one that is nearest to the edit tells it best.
  for (EditGroup& finding : findings) {
    std::ranges::stable_sort(finding.entries, {},
                             [&](const Entry* entry) { return std::pair(rank(entry), entry->cause_chain.size()); });
  }
  return findings;
}

}  // namespace equiv::gate::reports
