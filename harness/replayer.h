// The only source of witnesses. It runs a candidate on each version in fresh processes, in builds with no coverage
// counters and no fuel, and believes only what all of them agree on:
//
//   AddressSanitizer and UBSan at -O0   finds faults; one counts only if it happens twice
//   MemorySanitizer                     finds uninitialised values, where all the code can be instrumented
//   plain, several times                gives the outcome; it must be the same each time, and under another fill
#pragma once

#include <variant>

#include "core/verdict/witness.h"
#include "harness/rig.h"

namespace equiv::harness {

class Replayer {
 public:
  explicit Replayer(Rig& rig) : rig_(rig) {}

  // The obstacle says why the candidate is no witness. A module that cannot be built is one too.
  std::variant<Obstacle, Witness> replay(const Candidate& candidate, const Deadline& deadline) const;

 private:
  Rig& rig_;
};

}  // namespace equiv::harness
