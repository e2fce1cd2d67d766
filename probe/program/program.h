// One version of a project, analysed: the interface through which gate/ uses the probe.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/side.h"
#include "core/model/subject.h"
#include "probe/compile/indexer.h"
#include "probe/program/api_index.h"
#include "probe/program/graph.h"
#include "probe/tree/tree.h"

namespace equiv::probe {

// Whether a definition that other files can name is no entry point all the same.
using IsInternal = std::function<bool(const UnitIndex&, const Definition&)>;

class Program {
 public:
  // The tree must outlive it.
  Program(const Tree& tree, const UnitIndexes& units, const IsInternal& is_internal = {});
  // The whole of a tree, as a build compiles it or else by its layout.
  Program(const CompileCommands& commands, Indexer& indexer);
  Program(const Tree& tree, Indexer& indexer);

  const Tree& tree() const { return tree_; }
  const UnitIndexes& units() const { return units_; }
  const Graph& graph() const { return graph_; }

  // What the library itself defines and could be judged. A definition in a header is here once for each unit.
  const std::vector<const Node*>& entries() const { return entries_; }

  const ApiIndex& api_index() const { return api_index_; }

  Subject subject_of(const Node& entry) const;
  Subject subject_of(const Callable& callable) const;
  // Does nothing unless this version has a public global of that name.
  void add_public_global(const std::string& symbol, Subject& subject) const;

  // Whether a unit that compiles reads the file.
  bool compiles(const std::string& path) const { return inactive_lines_.contains(path); }

  // The lines of such a file that every unit skips.
  const std::set<std::uint32_t>& inactive_lines(const std::string& path) const { return inactive_lines_.at(path); }

 private:
  void add_import(const Node& user, const std::string& symbol, Subject& subject) const;

  const Tree& tree_;
  UnitIndexes units_;
  Graph graph_;
  ApiIndex api_index_;
  std::shared_ptr<Suppliers> suppliers_ = std::make_shared<Suppliers>();
  std::vector<const Node*> entries_;
  std::set<std::string> library_built_;
  std::map<std::string, std::set<std::uint32_t>> inactive_lines_;
};

// Each version also gets the public globals that only the other one reaches: to stop writing one is a change too.
Both<Subject> subjects_of(const Both<const Program*>& programs, const Both<const Node*>& entries);

// The table in which the shapes of a node's function are found.
std::shared_ptr<const ShapeTable> shapes_of(const Node& node);

}  // namespace equiv::probe
