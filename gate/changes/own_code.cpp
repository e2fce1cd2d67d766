#include "gate/changes/own_code.h"

#include <algorithm>

#include "core/model/layout.h"

namespace equiv::gate {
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

OwnCode::OwnCode(const Both<const probe::Program*>& programs)
    : moved_members_(moved_members(for_both([&](Side side) { return units_of(programs[side]->units()); }))) {}

bool OwnCode::differs(const NodePair& nodes) const {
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

}  // namespace equiv::gate
