#include "gate/changes/change_graph.h"

#include <algorithm>
#include <unordered_set>

#include <llvm/ADT/STLExtras.h>

#include "gate/changes/float_environment.h"
#include "gate/changes/own_code.h"

namespace equiv::gate {
namespace {

using probe::Node;

// The pairs of nodes below the affected functions of one analysis. Below an edited node the two versions' successors
// do not pair up, so each stands alone, with null for its partner.
class PairGraph {
 public:
  using Ids = std::multimap<std::tuple<Side, std::string_view, std::string_view, std::string_view>, std::size_t>;

  PairGraph(const Analysis& analysis, const Ids& ids, bool has_layout_edits)
      : ids_(ids), own_code_(analysis.programs()), follows_all_(has_layout_edits || own_code_.have_members_moved()) {
    for (const Side side : kSides) {
      for (const Node& node : analysis.programs()[side]->graph().nodes()) fingerprints_[side].insert(node.fingerprint);
    }
  }

  static Ids::key_type key_of(const Node& node, Side side) {
    return {side, node.definition->function.file, node.definition->function.symbol, node.fingerprint};
  }

  ChangeGraph::Vertex vertex_of(const NodePair& nodes, std::size_t id) {
    ChangeGraph::Vertex vertex;
    std::vector<Pair*> queue{&pair_of(nodes)};
    queue.front()->visitor = id;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      Pair& pair = expanded(*queue[next]);
      vertex.is_edited |= pair.is_edited;
      for (const Side side : kSides) {
        if (pair.nodes[side] == nullptr) continue;
        vertex.has_doubtful_flags |= pair.nodes[side]->index->unit.doubt.has_value();
        if (pair.is_edited) vertex.edited_code[side].push_back(pair.nodes[side]);
      }
      for (Pair* successor : pair.successors) {
        if (std::exchange(successor->visitor, id) == id) continue;
        if (successor->functions.empty()) queue.push_back(successor);
        vertex.callees.insert(vertex.callees.end(), successor->functions.begin(), successor->functions.end());
      }
    }
    std::erase(vertex.callees, id);
    std::ranges::sort(vertex.callees);
    vertex.callees.erase(std::ranges::unique(vertex.callees).begin(), vertex.callees.end());
    return vertex;
  }

 private:
  struct Pair {
    NodePair nodes;
    std::vector<std::size_t> functions;  // the affected ones that it is
    std::vector<Pair*> successors;
    bool is_expanded = false;
    bool is_edited = false;
    std::optional<std::size_t> visitor;
  };

  std::set<std::size_t> functions_at(const Node& node, Side side) const {
    std::set<std::size_t> functions;
    if (node.definition == nullptr) return functions;
    for (auto [entry, end] = ids_.equal_range(key_of(node, side)); entry != end; ++entry)
      functions.insert(entry->second);
    return functions;
  }

  Pair& pair_of(const NodePair& nodes) {
    const auto [entry, is_new] = pairs_.try_emplace({nodes.before, nodes.after}, Pair{nodes});
    if (!is_new) return entry->second;
    const auto found = for_both([&](Side side) {
      const Side present = nodes[side] != nullptr ? side : other(side);
      return functions_at(*nodes[present], present);
    });
    std::ranges::set_intersection(found.before, found.after, std::back_inserter(entry->second.functions));
    return entry->second;
  }

  Pair& expanded(Pair& pair) {
    if (std::exchange(pair.is_expanded, true)) return pair;
    const auto [was, is] = pair.nodes;
    pair.is_edited = was == nullptr || is == nullptr || own_code_.differs(pair.nodes);
    for (std::size_t i = 0; !pair.is_edited && i < is->successors.size(); ++i) {
      if (follows_all_ || was->successors[i]->fingerprint != is->successors[i]->fingerprint)
        pair.successors.push_back(&pair_of({was->successors[i], is->successors[i]}));
    }
    for (const Side side : kSides) {
      if (!pair.is_edited || pair.nodes[side] == nullptr) continue;
      for (const Node* successor : pair.nodes[side]->successors) {
        NodePair alone{nullptr, nullptr};
        alone[side] = successor;
        if (follows_all_ || !fingerprints_[other(side)].contains(successor->fingerprint))
          pair.successors.push_back(&pair_of(alone));
      }
    }
    return pair;
  }

  const Ids& ids_;
  OwnCode own_code_;
  bool follows_all_;
  Both<std::unordered_set<std::string_view>> fingerprints_;
  std::map<std::pair<const Node*, const Node*>, Pair> pairs_;
};

}  // namespace

ChangeGraph::ChangeGraph(std::span<const AnalysedPair> origins) {
  PairGraph::Ids ids;
  bool has_layout_edits = false;
  for (std::size_t id = 0; id < origins.size(); ++id) {
    const NodePair& nodes = origins[id].nodes;
    for (const Side side : kSides) ids.emplace(PairGraph::key_of(*nodes[side], side), id);
    has_layout_edits |= nodes.before->fingerprint == nodes.after->fingerprint;
  }
  std::map<const Analysis*, PairGraph> graphs;
  for (const auto& [analysis, nodes] : origins) {
    PairGraph& graph = graphs.try_emplace(analysis, *analysis, ids, has_layout_edits).first->second;
    vertices_.push_back(graph.vertex_of(nodes, vertices_.size()));
  }
  for (std::size_t id = 0; id < size(); ++id) {
    for (const std::size_t callee : vertices_[id].callees) vertices_[callee].callers.push_back(id);
  }
  // A callee's proof says nothing of rounding modes and flags, so its code counts as the caller's own.
  for (const auto& [id, code] : edits_under_float_environment(*this, origins)) {
    vertices_[id].is_edited = true;
    for (const Side side : kSides) llvm::append_range(vertices_[id].edited_code[side], code[side]);
  }
  find_ways_to_edits();
}

// A function that leads to no edit is listed for a reason that the graph does not show, and so answers for itself.
void ChangeGraph::find_ways_to_edits() {
  toward_edit_.assign(size(), size());
  std::vector<std::size_t> queue;
  for (std::size_t id = 0; id < size(); ++id) {
    if (vertices_[id].is_edited) queue.push_back(toward_edit_[id] = id);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const std::size_t caller : vertices_[queue[next]].callers) {
      if (toward_edit_[caller] != size()) continue;
      toward_edit_[caller] = queue[next];
      queue.push_back(caller);
    }
  }
  for (std::size_t id = 0; id < size(); ++id) {
    if (toward_edit_[id] == size()) vertices_[toward_edit_[id] = id].is_edited = true;
  }
}

std::vector<std::size_t> ChangeGraph::way_to_edit(std::size_t function) const {
  std::vector<std::size_t> way{function};
  while (toward_edit_[way.back()] != way.back()) way.push_back(toward_edit_[way.back()]);
  return way;
}

std::vector<std::size_t> ChangeGraph::closure(std::vector<std::size_t> functions,
                                              std::vector<std::size_t> Vertex::* edges,
                                              const std::function<bool(std::size_t)>& is_closed) const {
  std::vector<bool> is_seen(size());
  const auto is_passed_over = [&](std::size_t function) {
    if (is_seen[function] || (is_closed && is_closed(function))) return true;
    is_seen[function] = true;
    return false;
  };
  std::erase_if(functions, is_passed_over);
  for (std::size_t next = 0; next < functions.size(); ++next)
    std::ranges::remove_copy_if(vertices_[functions[next]].*edges, std::back_inserter(functions), is_passed_over);
  return functions;
}

}  // namespace equiv::gate
