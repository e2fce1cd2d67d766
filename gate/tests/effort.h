// Options under which a test's verdicts do not depend on the machine's speed. A small --budget does: a slow machine
// misses the proof or the witness, and a fast one finds what was expected to time out.
#pragma once

#include <cstdint>

#include "gate/tests/fixture.h"

namespace equiv::testing {

// Enough for a search that is to find nothing, or something shallow.
inline constexpr std::uint64_t kFewCalls = 20'000;
// For a search that ends at its witness.
inline constexpr std::uint64_t kManyCalls = 1'000'000;

// For a run that ends by itself: each function is proved, refuted, refused, or has only one input.
inline Arguments with_ample_time(Arguments options = {}) {
  options.insert(options.begin(), {"--budget", "60"});
  return options;
}

// For any other: its search makes so many calls, however long they take, and the same ones every time.
inline Arguments with_fixed_search(Arguments options = {}, std::uint64_t calls = kFewCalls) {
  options.insert(options.begin(), {"--executions", std::to_string(calls)});
  return with_ample_time(std::move(options));
}

}  // namespace equiv::testing
