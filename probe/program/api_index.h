// Which other functions a caller would use around one: those that make, change and look at the objects in its
// signature, and those that share its private globals. It may name too many; the contract chooses among them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "probe/program/graph.h"
#include "probe/tree/tree.h"

namespace equiv::probe {

struct Callable {
  const Function* function = nullptr;
  std::shared_ptr<const UnitIndex> index;
  const Node* node = nullptr;  // null if it has no code of its own
};

struct RelatedApi {
  std::vector<const Callable*> callables;  // the nearest first
  std::set<const Callable*> share_state;
  std::set<std::string> types;
};

// Not for use from several threads.
class ApiIndex {
 public:
  // All that is passed must outlive it.
  ApiIndex(const Tree& tree, const UnitIndexes& units, const Graph& graph);

  // `sharers` are the other version's functions that share its state. Callers still make those calls.
  RelatedApi around(const Node& entry, const std::set<const Callable*>& sharers = {}) const;
  // At least all that is around any of them, at far less cost than one by one.
  std::vector<RelatedApi> around_each(const std::vector<const Node*>& entries) const;

 private:
  using Copies = std::vector<Callable>;  // one for each unit that has the function

  struct Api {
    std::string home;
    std::vector<const Copies*> makers;  // its constructors, and the functions declared with it that return one
    std::vector<const Copies*> users;
    std::vector<const Copies*> finders;  // any others that return one
    std::vector<const Copies*> stated;   // the user's ways to make and observe it
    std::set<std::string> kin;           // its bases, and the classes derived from it
  };

  // The entries are alike in what they may be used with.
  RelatedApi around_all(const std::vector<const Node*>& entries, const std::set<const Callable*>& sharers) const;
  void add(const Copies& copies);
  const std::vector<const Copies*>& sharers_of(const Node& global) const;

  const Graph& graph_;
  std::set<std::string> known_objects_;      // by the user's word or an init function, whatever they look like
  std::map<std::string, Copies> functions_;  // by file and symbol
  std::map<std::string, Api> apis_;          // by type
  mutable std::unordered_multimap<const Node*, const Node*> users_;
  mutable std::map<const Node*, std::vector<const Copies*>> sharers_;
};

}  // namespace equiv::probe
