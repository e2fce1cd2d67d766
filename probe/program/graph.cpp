#include "probe/program/graph.h"

#include <algorithm>
#include <ranges>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SCCIterator.h>

#include "core/model/text.h"
#include "core/system/digest.h"

template <>
struct llvm::GraphTraits<const equiv::probe::Node*> {
  using NodeRef = const equiv::probe::Node*;
  using ChildIteratorType = std::vector<NodeRef>::const_iterator;

  static NodeRef getEntryNode(NodeRef node) { return node; }
  static ChildIteratorType child_begin(NodeRef node) { return node->successors.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->successors.end(); }
};

namespace equiv::probe {
namespace {

using Linkage = Symbol::Linkage;

// Covers the node and its successors, all of which have their fingerprints unless they are in a cycle with it.
std::string digest_in_cycle(const Node& node) {
  Digest digest;
  // A flag that Clang cannot honour leaves no mark on the code.
  const std::optional<Obstacle>& doubt = node.index->unit.doubt;
  if (doubt && doubt->reason == Reason::UnsupportedFlag && node.symbol->name != kStartUpSymbol)
    digest.add(doubt->detail);
  digest.add(node.symbol->digest).add(node.definition != nullptr && node.definition->has_folded_fault ? "faults" : "");
  const auto add = [&](const Node& target) {
    if (&target == &node) return digest.add("itself");
    return digest.add(target.fingerprint.empty() ? target.identity() : target.fingerprint);
  };
  for (const auto& [reference, targets] : node.links) {
    digest.add(targets.empty() ? reference->name : "");
    for (const Node* target : targets) {
      if (!reference->is_only_called && !target->symbol->is_anonymous) digest.add(target->identity());
      add(*target);
    }
  }
  for (const Node* target : node.unnamed) add(*target);
  return digest.hex();
}

// The functions whose addresses are taken, by the calls that can reach them.
class IndirectTargets {
 public:
  void add_taken_by(const Node& holder) {
    for (const auto& [reference, targets] : holder.links) {
      if (reference->is_only_called) continue;
      const auto slots = holder.symbol->slots.find(reference->name);
      for (const Node* target : targets) {
        const auto add = [&](Kind kind, const std::string& slot) {
          targets_[{kind, target->symbol->call_type, slot}].emplace(target->identity(), target);
        };
        add(Kind::Either, "");
        if (slots == holder.symbol->slots.end()) {
          add(Kind::Plain, "");
        } else {
          for (const std::string& slot : slots->second) add(Kind::Virtual, slot);
        }
      }
    }
  }

  void add_reached_by(Node& caller) {
    ByIdentity reached;
    for (Symbol::IndirectCall call : caller.symbol->indirect_calls) {
      // C can only make a virtual call by hand, as it does to use a COM object.
      if (caller.index->unit.language == Language::C) call.kind = Kind::Either;
      reached.insert(targets_[call].begin(), targets_[call].end());
    }
    std::ranges::copy(std::views::values(reached), std::back_inserter(caller.unnamed));
  }

 private:
  using Kind = Symbol::IndirectCall::Kind;
  using ByIdentity = std::map<std::string, const Node*>;  // so that their order is the same in both versions

  std::map<Symbol::IndirectCall, ByIdentity> targets_;
};

void link_variants(llvm::iterator_range<std::deque<Node>::iterator> unit) {
  std::unordered_map<std::string_view, const Node*> defined;
  for (const Node& node : unit) {
    if (node.definition != nullptr) defined.emplace(node.definition->base_variant, &node);
  }
  for (Node& node : unit) {
    const auto found = defined.find(node.symbol->name);
    if (found != defined.end() && found->second != &node) node.variant_of = found->second;
  }
}

void add_fingerprints(std::deque<Node>& nodes) {
  Node root;
  for (const Node& node : nodes) root.successors.push_back(&node);
  // Cycles come out with callees before callers.
  for (auto cycle = llvm::scc_begin<const Node*>(&root); cycle->front() != &root; ++cycle) {
    std::multimap<std::string, std::pair<const Node*, std::string>> members;
    for (const Node* node : *cycle) members.emplace(node->identity(), std::pair(node, digest_in_cycle(*node)));
    Digest whole;
    for (const auto& [identity, member] : members) whole.add(members.size() > 1 ? identity : "").add(member.second);
    const std::string shared = whole.hex();
    for (const auto& [identity, member] : members) {
      const_cast<Node*>(member.first)->fingerprint = Digest().add(shared).add(member.second).hex();
    }
  }
}

}  // namespace

std::string Node::identity() const {
  return symbol->linkage == Linkage::Private ? index->unit.label + ':' + symbol->name : symbol->name;
}

std::string Node::readable_name() const {
  return definition != nullptr ? definition->function.name : equiv::readable_name(symbol->name);
}

bool Node::is_copy_of(const Node& other) const {
  return symbol->linkage == Linkage::Inline && definition != nullptr && other.definition != nullptr &&
         definition->function.file == other.definition->function.file;
}

Graph::Graph(const UnitIndexes& units) {
  for (const auto& index : units) {
    if (!index->error.empty()) continue;
    std::unordered_map<std::string_view, const Definition*> definitions;
    for (const Definition& definition : index->definitions)
      definitions.emplace(definition.function.symbol, &definition);
    const auto first = static_cast<std::ptrdiff_t>(nodes_.size());
    for (const Symbol& symbol : index->symbols) {
      const Node& node =
          nodes_.emplace_back(Node{.index = index, .symbol = &symbol, .definition = definitions[symbol.name]});
      by_unit_[index.get()].emplace(symbol.name, &node);
      if (symbol.linkage != Linkage::Private) exported_[symbol.name].push_back(&node);
    }
    link_variants({nodes_.begin() + first, nodes_.end()});
  }
  link();
  add_unnamed_edges();
  for (Node& node : nodes_) node.successors.insert(node.successors.end(), node.unnamed.begin(), node.unnamed.end());
  add_fingerprints(nodes_);
}

std::vector<const Node*> Graph::resolve(const UnitIndex& unit, const std::string& name) const {
  const auto& locals = by_unit_.at(&unit);
  if (const auto local = locals.find(name); local != locals.end() && local->second->symbol->linkage != Linkage::Weak) {
    return {local->second};
  }
  // The strongest definitions, without those that merely repeat one another, as a header's do.
  std::vector<const Node*> best;
  const auto is_linked_with_it = [&](const Node* node) {
    return std::ranges::any_of(node->index->targets, [&](std::size_t target) { return unit.targets.contains(target); });
  };
  const bool is_in_own_target = std::ranges::any_of(exported(name), is_linked_with_it);
  for (const Node* node : exported(name)) {
    if (is_in_own_target && !node->index->targets.empty() && !is_linked_with_it(node)) continue;
    if (!best.empty() && node->symbol->outranks(*best.front()->symbol)) best.clear();
    const auto makes_redundant = [&](const Node* other) {
      const bool is_repeat =
          other->symbol->digest == node->symbol->digest &&
          (node->symbol->references.empty() || node->definition == nullptr || other->definition == nullptr ||
           node->definition->function.file == other->definition->function.file);
      return is_repeat || node->is_copy_of(*other) || other->symbol->outranks(*node->symbol);
    };
    if (std::ranges::none_of(best, makes_redundant)) best.push_back(node);
  }
  return best;
}

const std::vector<const Node*>& Graph::exported(const std::string& name) const {
  static const std::vector<const Node*> kNone;
  const auto found = exported_.find(name);
  return found != exported_.end() ? found->second : kNone;
}

void Graph::link() {
  for (Node& node : nodes_) {
    for (const Symbol::Reference& reference : node.symbol->references) {
      const Node::Link& link = node.links.emplace_back(Node::Link{&reference, resolve(*node.index, reference.name)});
      node.successors.insert(node.successors.end(), link.targets.begin(), link.targets.end());
    }
  }
}

void Graph::add_unnamed_edges() {
  IndirectTargets indirect;
  std::map<const Node*, std::vector<const Node*>> initialisers;
  std::map<std::string, std::map<std::string, const Node*>> sections;  // by the symbol at which each starts
  for (const Node& node : nodes_) {
    if (!node.symbol->section.empty()) sections["__start_" + node.symbol->section].emplace(node.identity(), &node);
    indirect.add_taken_by(node);
    if (node.symbol->name != kStartUpSymbol) continue;
    for (const Node* reached : reach_of(node, false)) {
      if (reached->symbol->is_mutable) initialisers[reached].push_back(&node);
    }
  }
  for (Node& node : nodes_) {
    if (const auto found = initialisers.find(&node); found != initialisers.end()) node.unnamed = found->second;
    for (const Node::Link& link : node.links) {
      const auto section = sections.find(link.reference->name);
      if (section != sections.end())
        std::ranges::copy(std::views::values(section->second), std::back_inserter(node.unnamed));
    }
    indirect.add_reached_by(node);
  }
}

std::vector<const Node*> reach_of(const Node& node, bool through_indirect_calls) {
  return reach_of(std::vector{&node}, through_indirect_calls);
}

std::vector<const Node*> reach_of(std::vector<const Node*> nodes, bool through_indirect_calls) {
  std::vector<const Node*> reached = std::move(nodes);
  llvm::DenseSet<const Node*> seen(reached.begin(), reached.end());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const Node& from = *reached[next];
    const auto add = [&](const std::vector<const Node*>& targets) {
      std::ranges::copy_if(targets, std::back_inserter(reached),
                           [&](const Node* target) { return seen.insert(target).second; });
    };
    for (const Node::Link& link : from.links) add(link.targets);
    if (from.variant_of != nullptr) add({from.variant_of});
    if (through_indirect_calls || from.symbol->is_mutable) add(from.unnamed);
  }
  return reached;
}

}  // namespace equiv::probe
