// Recognises faults that more likely come from a generated call sequence's misuse of the API than from the library. A
// spare element hides an index that is out of range in one version and not in the other, and a table that has become
// static hides a missing call of init.
#pragma once

#include <span>

#include "core/model/contract.h"
#include "core/model/outcome.h"

namespace equiv::harness {

// Makes the trace end as Invalid, if it ends in such a fault. `further` steps follow those of the input.
void excuse_misuse(const Contract& contract, const Value& input, std::span<const Value> further, Side side,
                   Trace& trace);

}  // namespace equiv::harness
