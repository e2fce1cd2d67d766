#include "gate/changes/patterns.h"

#include <algorithm>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

namespace equiv::gate {
namespace {

using probe::Node;

// The branches that a template leads to, by digest: whether any unit compiles each.
llvm::DenseMap<llvm::StringRef, bool> branches_behind(const std::vector<const Node*>& pattern, Arguments arguments) {
  llvm::DenseMap<llvm::StringRef, bool> branches;
  for (const Node* copy : pattern) {
    llvm::DenseSet<llvm::StringRef> reached;
    for (const Node* node : reach_of(*copy, /*through_indirect_calls=*/false)) reached.insert(node->symbol->name);
    for (const probe::Branch& branch : copy->index->branches) {
      const bool is_settled = arguments == Arguments::Stated && branch.is_of_all_arguments;
      if (!is_settled && reached.contains(branch.pattern)) branches[branch.digest] |= branch.is_compiled;
    }
  }
  return branches;
}

// Macros can give a template another text in each unit, and only one unit's is instantiated.
bool varies_by_unit(const std::vector<const Node*>& pattern) {
  return std::ranges::any_of(pattern,
                             [&](const Node* copy) { return copy->symbol->digest != pattern.front()->symbol->digest; });
}

}  // namespace

bool has_untried_change(const Both<std::vector<const Node*>>& pattern, Arguments arguments) {
  const auto branches = for_both([&](Side side) { return branches_behind(pattern[side], arguments); });
  return std::ranges::any_of(kSides, [&](Side side) {
    return varies_by_unit(pattern[side]) || std::ranges::any_of(branches[side], [&](const auto& branch) {
             return !branch.second && !branches[other(side)].contains(branch.first);
           });
  });
}

}  // namespace equiv::gate
