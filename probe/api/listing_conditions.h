// Some edits to a header matter only if the rest of the project says so: a parameter that gains `const` breaks no call,
// but it does break `table[0] = parse`. A comparison of two headers cannot tell, so it leaves the question here.
#pragma once

#include "probe/api/differences.h"
#include "probe/tree/identifier_index.h"
#include "probe/unit/unit_index.h"

namespace equiv::probe::api {

// `units` are those of the new version.
bool holds(const ListingCondition& proviso, const Both<const Tree*>& trees, const UnitIndexes& units,
           const IdentifierIndex& identifiers);

// Such as {1, {0}, 5}. Nothing says which type it is for.
bool is_positional_list(const Declaration& macro);

}  // namespace equiv::probe::api
