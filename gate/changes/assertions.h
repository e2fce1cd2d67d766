// A project is built both with and without NDEBUG, whichever its build does by default. For most edits that makes no
// difference, and one analysis is enough. This finds the edits for which it may:
//
//   int ok = advance(p); assert(ok);   ->   assert(advance(p));
#pragma once

#include "gate/changes/analysis.h"

namespace equiv::gate {

bool defines_ndebug(const Flags& flags);

// Whether the old version of what the change reaches has assertions, and NDEBUG turns them off.
bool has_assertions_off(const Analysis& analysis);

// Whether the change edits an assertion, a function that one calls, or code under an #if on NDEBUG. The project's own
// macros count as assert and NDEBUG do, where they are defined by way of those.
bool edits_assertions(const Analysis& analysis);

}  // namespace equiv::gate
