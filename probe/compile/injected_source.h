// The user's ways to make and observe a type are expressions. Each is wrapped in a static function at the end of a
// unit that knows the type, so that from there on it is a function as any other:
//
//   make = "ring_open(n, 0)"   ->   static struct ring *equiv_stated_make_0_0(int n) { return ring_open(n, 0); }
#pragma once

#include <string>
#include <vector>

#include "core/model/rules.h"
#include "probe/compile/templates.h"

namespace equiv::probe {

// Puts longer units in the place of the hosts, and returns whether it did. Throws a SetupError if the last version
// has the type and cannot compile an expression; where an earlier one cannot, a note says so.
bool append_stated_calls(std::vector<LoadedVersion>& versions, const std::vector<TypeRule>& types, Indexer& indexer,
                         std::vector<std::string>& notes);

// The names of the types that a unit's injected source is for.
std::set<std::string> stated_types_in(const Unit& unit);

}  // namespace equiv::probe
