// An overrun in one version is a difference only if the other would not have overrun as well. Two things can hide that:
//
// - equiv has misread a length, as with `edges[count]`, and the other version just happened to stop early;
// - both versions trust an index, and the other's access, being just beyond a field, is one that no sanitizer sees.
//
// Either way, an input much like the witness takes the other version out of bounds too.
#pragma once

#include <vector>

#include "core/model/contract.h"

namespace equiv::harness {

// The input with the buffers of its last call all zeros, and all ones. Their lengths stay.
std::vector<Value> with_plain_contents(const Contract& contract, const Value& input);

// The input with one number of its last call made far too large, for each that measures nothing.
std::vector<Value> with_wild_indexes(const Contract& contract, const Value& input);

}  // namespace equiv::harness
