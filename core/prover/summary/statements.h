// Prints a summary as lines of C. A part that is used twice, and is not small, gets a name before its first use.
#pragma once

#include "core/prover/summary/function_summary.h"

namespace equiv::prover::summary {

std::vector<SummaryLine> lines_of(const Events& events, SymbolNotations& vocabulary);

}  // namespace equiv::prover::summary
