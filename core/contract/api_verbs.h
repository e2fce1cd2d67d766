// What a function's name says that it does to an object. Code shows that memory is freed, but not that a handle is
// finished with, or that a node has gone back to a pool; the name is all that callers have to go by too.
#pragma once

#include <string>

#include "core/model/function.h"

namespace equiv::contract {

enum class ApiVerb {
  Makes,        // its result is the caller's to give away
  Copies,       // it gives another of its argument, or another reference to it
  Initialises,  // init, in so many words
  SetsUp,       // open, create, parse: it initialises, if nothing says so more plainly
  Destroys,
  Finishes,  // it gives the result of all that a context has been fed
  Removes,   // it takes something out of its first object
  Looks,     // it changes nothing, const or not
  Presumes,  // there has to be an element for it to work on
  Exposes,   // its result points into an object's storage, where no terminator need follow
};

bool says(const Function& function, ApiVerb verb);

// The "inflate" of inflateInit and inflate_fast.
std::string leading_word(const Function& function);

}  // namespace equiv::contract
