// The call graph among the affected functions. Code that has no result of its own, such as a table, a library's
// template or a file that was not selected, counts as part of each function that reaches it.
#pragma once

#include <span>
#include <vector>

#include "gate/changes/analysis.h"

namespace equiv::gate {

class ChangeGraph {
 public:
  struct Vertex {
    std::vector<std::size_t> callers;
    std::vector<std::size_t> callees;
    // False if it is the same code in both versions but for those callees, and so behaves alike wherever they do.
    bool is_edited = false;
    Both<std::vector<const probe::Node*>> edited_code;  // its own and what counts as such, where that may differ
    bool has_doubtful_flags = false;                    // then even the same code may not be what the project builds
  };

  // Functions are known by their positions among the origins.
  explicit ChangeGraph(std::span<const AnalysedPair> origins);

  std::size_t size() const { return vertices_.size(); }
  const Vertex& operator[](std::size_t function) const { return vertices_[function]; }

  // The callees from a function down to the nearest edited one, starting with itself.
  std::vector<std::size_t> way_to_edit(std::size_t function) const;

  // These functions and all that they reach by that kind of edge, nearest first. It leaves out those that are
  // `closed`, and goes no further through them.
  std::vector<std::size_t> closure(std::vector<std::size_t> functions, std::vector<std::size_t> Vertex::* edges,
                                   const std::function<bool(std::size_t)>& is_closed = {}) const;

 private:
  void find_ways_to_edits();

  std::vector<Vertex> vertices_;
  std::vector<std::size_t> toward_edit_;  // a callee; itself if it is edited
};

}  // namespace equiv::gate
