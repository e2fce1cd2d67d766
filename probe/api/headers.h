// Callers compile a library's public headers themselves, so an edit there can change their programs and no function of
// the library. This parses each public header that a change can reach as a caller would, on its own, in both versions,
// and lists what differs. See docs/reference/headers.md.
#pragma once

#include "probe/api/differences.h"
#include "probe/compile/indexer.h"
#include "probe/tree/identifier_index.h"

namespace equiv::probe::api {

// `units` are those that were compiled for the change. A header that cannot stand alone is read through one of them.
Comparison compare_public_headers(const Both<const CompileCommands*>& commands, const Both<UnitIndexes>& units,
                                  const IdentifierIndex& identifiers, Indexer& indexer);

}  // namespace equiv::probe::api
