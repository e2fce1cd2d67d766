// Names that two units of one library or program both define. Each unit compiles, and looks right on its own. But
// the linker refuses two strong definitions, and of two inline ones it silently keeps one, for the callers of both:
//
//   a.cpp   struct Less { bool operator()(int a, int b) { return a < b; } };
//   b.cpp   struct Less { bool operator()(int a, int b) { return a > b; } };
//
// One header's inline function is no clash, however many units compile it. Nor are two copies that do the same.
#pragma once

#include <vector>

#include "core/model/side.h"
#include "probe/program/graph.h"
#include "probe/tree/identifier_index.h"

namespace equiv::probe {

struct DuplicateSymbol {
  const Node* first = nullptr;
  const Node* second = nullptr;

  bool breaks_link() const;
};

// The files that may give a second definition to an inline function, a variable or a class that is new in its unit.
Paths possible_rivals(const Both<const Graph*>& graphs, const IdentifierIndex& identifiers);

// Those of the new version, but for the ones that the old version had just so.
std::vector<DuplicateSymbol> new_clashes(const Both<const Graph*>& graphs,
                                         const Both<const CompileCommands*>& commands);

// Those of the old version that linked, and that the new one does not have just so.
std::vector<DuplicateSymbol> ended_clashes(const Both<const Graph*>& graphs,
                                           const Both<const CompileCommands*>& commands);

}  // namespace equiv::probe
