// The only source of witnesses. It runs a candidate on each version in fresh processes, in builds with no coverage
// counters and no fuel, and believes only what all of them agree on:
//
//   AddressSanitizer and UBSan at -O0   finds faults; one counts only if it happens twice
//   MemorySanitizer                     finds uninitialised values, where all the code can be instrumented
//   plain, several times                gives the outcome; it must be the same each time, and under another fill
#pragma once

#include <variant>

#include "core/verdict/witness.h"
#include "harness/execution/executor.h"

namespace equiv::harness {

inline constexpr std::uint8_t kFill = 0xaa;
inline constexpr std::uint8_t kOtherFill = 0x55;

// Both versions made every call of an input, and nothing tells them apart.
struct SameOutcomes {
  Witness::Account account;
};

// What one function did with an input, by all of the builds.
class ReplayResult {
 public:
  // Whether both came to the same defined end.
  bool agrees_with(const ReplayResult& other) const;

 private:
  friend class Replayer;

  ReplayResult(Value input, Trace trace) : input_(std::move(input)), trace_(std::move(trace)) {}

  Value input_;
  Trace trace_;
};

class Replayer {
 public:
  explicit Replayer(Executor& executor) : executor_(executor) {}

  // The obstacle says why the candidate is no witness. A module that cannot be built is one too.
  std::variant<Obstacle, Witness> replay(const Candidate& candidate, const Deadline& deadline) const;

  // The same, for a caller who has to tell an input on which the versions agree from one that shows nothing.
  std::variant<Obstacle, Witness, SameOutcomes> retry(const Candidate& candidate, const Deadline& deadline) const;

  // What each version does with a valid input, by all of those builds. Throws ObstacleError.
  Both<Trace> traces_of(const Value& input, const Deadline& deadline) const;

  // For many functions that have one contract: each is replayed once, in an executor that pairs it with itself, and
  // then any two can be set against each other. The first throws ObstacleError.
  ReplayResult replay_alone(const Value& input, const Deadline& deadline) const;
  std::optional<Witness> contrast(const ReplayResult& first, const ReplayResult& second,
                                  const Deadline& deadline) const;

 private:
  std::variant<Obstacle, Witness> conclude(const Candidate& candidate, const Both<Trace>& traces,
                                           const Deadline& deadline) const;

  Executor& executor_;
};

}  // namespace equiv::harness
