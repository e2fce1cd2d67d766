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

inline constexpr std::uint8_t kFill = 0xaa;
inline constexpr std::uint8_t kOtherFill = 0x55;

// Both versions made every call of an input, and nothing tells them apart.
struct Agreement {
  Witness::Account account;
};

class Replayer {
 public:
  explicit Replayer(Rig& rig) : rig_(rig) {}

  // The obstacle says why the candidate is no witness. A module that cannot be built is one too.
  std::variant<Obstacle, Witness> replay(const Candidate& candidate, const Deadline& deadline) const;

  // The same, for a caller who has to tell an input on which the versions agree from one that shows nothing.
  std::variant<Obstacle, Witness, Agreement> retry(const Candidate& candidate, const Deadline& deadline) const;

  // What each version does with a valid input, by all of those builds. Throws Blocked.
  Both<Trace> traces_of(const Value& input, const Deadline& deadline) const;

 private:
  std::variant<Obstacle, Witness> conclude(const Candidate& candidate, const Both<Trace>& traces,
                                           const Deadline& deadline) const;

  Rig& rig_;
};

}  // namespace equiv::harness
