// The symbols of all of a version's units, linked as a linker would link them, each with a fingerprint.
//
// A fingerprint covers a symbol's own code and the fingerprints of all that it refers to. So two functions with
// equal fingerprints run the same code on the same data, to any depth. A callee counts by content, so renaming a
// helper changes nothing; a variable, or anything whose address is taken, counts by name as well.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "probe/compile/indexer.h"

namespace equiv::probe {

struct Node {
  struct Link {
    const Symbol::Reference* reference = nullptr;
    std::vector<const Node*> targets;  // none if it is not the project's; several if definitions compete
  };

  std::shared_ptr<const UnitIndex> index;
  const Symbol* symbol = nullptr;
  const Definition* definition = nullptr;  // null for what the compiler or a system header wrote
  // A derived class runs a constructor or a destructor by a second symbol. This leads from it to the definition.
  const Node* variant_of = nullptr;
  std::vector<Link> links;
  // Code that can run without being named here: whatever an indirect call may reach, what initialises a variable, or
  // what lies in a section that it walks.
  std::vector<const Node*> unnamed;
  std::vector<const Node*> successors;  // the targets of the links, then the unnamed
  std::string fingerprint;

  // Tells it from every other symbol, and is the same in both versions.
  std::string identity() const;
  std::string readable_name() const;
  // Whether both are the one inline definition, as compiled in two units.
  bool is_copy_of(const Node& other) const;
};

class Graph {
 public:
  explicit Graph(const UnitIndexes& units);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  const std::deque<Node>& nodes() const { return nodes_; }

  // What a name means in a unit.
  std::vector<const Node*> resolve(const UnitIndex& unit, const std::string& name) const;

  // Every definition of a name that other units can see.
  const std::vector<const Node*>& exported(const std::string& name) const;

 private:
  void link();
  void add_unnamed_edges();

  std::deque<Node> nodes_;
  std::map<const UnitIndex*, std::unordered_map<std::string_view, const Node*>> by_unit_;
  std::unordered_map<std::string_view, std::vector<const Node*>> exported_;
};

// The node, and all that it reaches, nearest first. Indirect calls are followed only if asked.
std::vector<const Node*> reach_of(const Node& node, bool through_indirect_calls);
std::vector<const Node*> reach_of(std::vector<const Node*> nodes, bool through_indirect_calls);

}  // namespace equiv::probe
