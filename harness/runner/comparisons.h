// The comparisons of the last call that came out unequal. libFuzzer keeps such a table too, but mixes all calls in
// it and leaves out the narrow ones. Knowing that these belong to this very input is what lets a mutation set a
// length field, and the next one mend the checksum that it broke.
#pragma once

#include <optional>

#include "harness/values/mutation_source.h"

namespace equiv::harness {

void forget_comparisons();

// Those that follow belong to the step with that label; with none, they are passed over.
void watch_comparisons(std::optional<std::uint8_t> label);

// The late ones are likelier, since the last test that an input fails is the one that keeps it out.
std::optional<Comparison> draw_comparison(MutationSource& entropy);

}  // namespace equiv::harness
