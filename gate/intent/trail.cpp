#include "gate/intent/trail.h"

#include <algorithm>

#include "core/model/layout.h"

namespace equiv::gate::intent {
namespace {

using probe::Node;

// Whether both refer to as many things in the same way. A callee counts by what it does, and all else by name too.
bool are_alike(const Node::Link& was, const Node::Link& is) {
  if (was.targets.empty() && is.targets.empty()) return was.reference->name == is.reference->name;
  return std::ranges::equal(was.targets, is.targets, [&](const Node* a, const Node* b) {
    return is.reference->is_only_called || (a->symbol->is_anonymous && b->symbol->is_anonymous) ||
           a->identity() == b->identity();
  });
}

// What a fingerprint covers besides the IR.
std::pair<bool, std::string> marks_on(const Node& node) {
  const std::optional<Obstacle>& doubt = node.index->unit.doubt;
  return {node.definition != nullptr && node.definition->has_folded_fault, doubt ? doubt->detail : ""};
}

}  // namespace

Trails::Trails(const Both<const probe::Program*>& programs, const std::vector<Acceptance>& entries)
    : moved_members_(moved_members(for_both([&](Side side) { return units_of(programs[side]->units()); }))) {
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
    if (is_edited(nodes)) return nullptr;
    for (std::size_t i = 0; i < nodes.after->successors.size(); ++i) {
      const NodePair callee{nodes.before->successors[i], nodes.after->successors[i]};
      if (seen.emplace(callee.before, callee.after).second) queue.push_back(callee);
    }
  }
  return nearest;
}

// In itself, whatever has become of its callees. If it is not, their successors pair up in order.
bool Trails::is_edited(const NodePair& nodes) const {
  const auto [was, is] = nodes;
  if (was->symbol->digest != is->symbol->digest || marks_on(*was) != marks_on(*is) ||
      !std::ranges::equal(was->links, is->links, are_alike) ||
      !std::ranges::equal(was->unnamed, is->unnamed, {}, &Node::identity, &Node::identity))
    return true;
  if (was->definition == nullptr || is->definition == nullptr) return false;
  const auto has_moved = [&](const std::string& member) { return moved_members_.contains(member); };
  return std::ranges::any_of(was->definition->members_named, has_moved) ||
         std::ranges::any_of(is->definition->members_named, has_moved) ||
         !layouts_agree({&was->definition->function, &is->definition->function}, {shapes_of(*was), shapes_of(*is)});
}

}  // namespace equiv::gate::intent
