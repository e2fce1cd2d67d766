#include "gate/intent/trail.h"

namespace equiv::gate::intent {

using probe::Node;

Trails::Trails(const Both<const probe::Program*>& programs, const std::vector<Acceptance>& entries)
    : own_code_(programs) {
  for (const Acceptance& entry : entries) entries_.emplace(entry.function, &entry);
}

const Acceptance* Trails::entry_for(const NodePair& nodes) {
  const NodePair defined =
      for_both([&](Side side) { return nodes[side]->variant_of != nullptr ? nodes[side]->variant_of : nodes[side]; });
  if (defined.before->definition == nullptr || defined.after->definition == nullptr) return nullptr;
  for (auto [entry, end] = entries_.equal_range(defined.after->definition->function.name); entry != end; ++entry) {
    if (entry->second->covers(stamps_of(defined))) return entry->second;
  }
  return nullptr;
}

const Acceptance* Trails::accepted_cause_of(const NodePair& caller) {
  if (entries_.empty()) return nullptr;
  const Acceptance* nearest = nullptr;
  std::vector<NodePair> queue{caller};
  std::set<std::pair<const Node*, const Node*>> seen{{caller.before, caller.after}};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const NodePair nodes = queue[next];
    if (const Acceptance* entry = entry_for(nodes)) {
      if (nearest == nullptr) nearest = entry;
      continue;
    }
    if (own_code_.differs(nodes)) return nullptr;
    for (std::size_t i = 0; i < nodes.after->successors.size(); ++i) {
      const NodePair callee{nodes.before->successors[i], nodes.after->successors[i]};
      if (seen.emplace(callee.before, callee.after).second) queue.push_back(callee);
    }
  }
  return nearest;
}

}  // namespace equiv::gate::intent
