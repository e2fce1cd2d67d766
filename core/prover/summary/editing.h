// Shortens a function's summary: simplifies its events, and drops those that cannot happen or be observed.
#pragma once

#include "core/prover/summary/function_summary.h"

namespace equiv::prover::summary {

// Simplifies each event by what came before it, and drops those that cannot happen or that nothing sees. Each loop gets
// a Break, and the result a Return for each case. The only Reads that are left are those that need a name.
void edit(Events& events, SymbolNotations& vocabulary, const Deadline& deadline);

// Those that the events are written with, at any depth.
std::vector<Term> terms_in(const Events& events);

}  // namespace equiv::prover::summary
