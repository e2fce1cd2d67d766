#include "gate/edits/chains.h"

#include <algorithm>
#include <set>

namespace equiv::gate {

using probe::Node;

Nodes follow(const Node* start, std::span<const std::string> chain) {
  Nodes ends{start};
  for (const std::string& name : chain) {
    Nodes next;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const probe::Definition* definition = ends[i]->definition;
      for (const Node* callee : ends[i]->successors) {
        // A chain does not name the second function that the compiler makes of a constructor.
        const bool is_variant = definition != nullptr && definition->base_variant == callee->symbol->name;
        if (is_variant && std::ranges::count(ends, callee) == 0) ends.push_back(callee);
        if (callee->readable_name() == name && std::ranges::count(next, callee) == 0) next.push_back(callee);
      }
    }
    ends = std::move(next);
  }
  return ends;
}

Nodes instances_of(const std::string& name, const probe::Program& program) {
  Nodes instances;
  if (!name.starts_with("text of ")) return instances;
  for (const Node& node : program.graph().nodes()) {
    if (node.definition != nullptr && name.starts_with("text of " + node.definition->function.name))
      instances.push_back(&node);
  }
  // Its type follows its name with nothing between, so the longest name that fits is the likeliest.
  std::ranges::stable_sort(instances, std::greater(),
                           [](const Node* node) { return node->definition->function.name.size(); });
  return instances;
}

Nodes nearest_first(Nodes nodes) {
  std::set<const Node*> seen(nodes.begin(), nodes.end());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Node* successor : nodes[i]->successors) {
      if (seen.insert(successor).second) nodes.push_back(successor);
    }
  }
  return nodes;
}

}  // namespace equiv::gate
