// Most code takes an enum for one of its enumerators. Some expects other values too, as from a wire or as an id:
//
//   switch (op) { case GET: ...; case PUT: ...; default: return -1; }   // GET and PUT are all that there is
//   if (static_cast<int>(port) < 1024)                                  // true of every enumerator
//
// Such an enum is open, and a value with no name is then a likely input. An assert says the opposite.
#pragma once

#include "probe/ast/context.h"

namespace equiv::probe {

void note_open_enums(const Context& context, const clang::Stmt* body, Definition& definition);

}  // namespace equiv::probe
