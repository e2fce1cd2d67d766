// Works out what a function does with its pointer parameters, and with the pointer fields that it touches.
//
//   size_t count(const char *s) { const char *p = s; while (*p) p++; return p - s; }     s: Followed, Indexed, Scanned
//
// It follows copies through local variables, and ignores the order of statements on purpose. Whatever it cannot
// follow is marked Escapes, which makes the inputs more generous and so never raises a false alarm.
//
// The uses of a cursor are put on the parameter that lends it, but for those that would be taken to be about the
// parameter's own value, such as NullTested. A method's object is only ever Freed or Stored, or Escapes into a method.
#pragma once

#include "probe/ast/context.h"

namespace equiv::probe {

// The definition's parameters must be there already.
void read_pointer_uses(const Context& context, const clang::FunctionDecl& function, Definition& definition);

}  // namespace equiv::probe
