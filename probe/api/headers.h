// Callers compile a library's public headers themselves, so an edit there can change their programs and no function of
// the library. This parses each public header that a change can reach as a caller would, on its own, in both versions,
// and lists what differs. See docs/headers.md.
#pragma once

#include "probe/api/differences.h"
#include "probe/concordance.h"
#include "probe/indexer.h"

namespace equiv::probe::api {

// `units` are those that were compiled for the change. A header that cannot stand alone is read through one of them.
Comparison compare_public_headers(const Both<const Recipes*>& recipes, const Both<UnitIndexes>& units,
                                  const Concordance& concordance, Indexer& indexer);

}  // namespace equiv::probe::api
