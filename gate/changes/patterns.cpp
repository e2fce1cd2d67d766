#include "gate/changes/patterns.h"

#include <algorithm>
#include <map>
#include <set>

namespace equiv::gate {
namespace {

using probe::Node;

// Those that it leads to, by digest: whether any unit compiles each.
std::map<std::string_view, bool> branches_behind(const std::vector<const Node*>& pattern, bool has_stated_arguments) {
  std::map<std::string_view, bool> branches;
  for (const Node* copy : pattern) {
    std::set<std::string_view> reached;
    for (const Node* node : reach_of(*copy, /*through_indirect_calls=*/false)) reached.insert(node->symbol->name);
    for (const probe::Branch& branch : copy->index->branches) {
      if (reached.contains(branch.pattern) && !(has_stated_arguments && branch.is_of_all_arguments))
        branches[branch.digest] |= branch.is_compiled;
    }
  }
  return branches;
}

// Macros can give it another text in each unit, and only one unit's is instantiated.
bool varies_by_unit(const std::vector<const Node*>& pattern) {
  return std::ranges::any_of(pattern,
                             [&](const Node* copy) { return copy->symbol->digest != pattern.front()->symbol->digest; });
}

}  // namespace

bool has_untried_change(const Both<std::vector<const Node*>>& pattern, bool has_stated_arguments) {
  const auto branches = for_both([&](Side side) { return branches_behind(pattern[side], has_stated_arguments); });
  return std::ranges::any_of(kSides, [&](Side side) {
    return varies_by_unit(pattern[side]) || std::ranges::any_of(branches[side], [&](const auto& branch) {
             return !branch.second && !branches[other(side)].contains(branch.first);
           });
  });
}

}  // namespace equiv::gate
