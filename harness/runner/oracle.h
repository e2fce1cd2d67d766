// The differential oracle: runs an input on both versions, and compares the two traces. Above all it decides which
// function a difference belongs to, since a sequence calls other changed functions too.
#pragma once

#include <optional>
#include <vector>

#include "harness/runner/caller.h"
#include "harness/runner/edit_counters.h"

namespace equiv::harness {

class Oracle {
 public:
  Oracle(Caller& caller, std::uint64_t& executions, std::uint64_t seed);

  // If it looks around, it follows a sequence with a few calls that observe its objects. With `edits`, the new version
  // runs only if the old one has run any of those; otherwise it would do just the same. Returns the fuel burnt.
  std::int64_t run(const Value& input, std::int64_t fuel, bool looks_around = false,
                   const EditCounters* edits = nullptr);

  // These are about the last run, which was of `input`.
  const std::optional<Difference>& difference() const { return difference_; }
  const Trace& trace(Side side) const { return traces_[has_run_both_ ? side : Side::Old]; }
  int sides_exhausted() const;
  bool has_one_side_hung() const;
  // Whether neither version faulted or ran out, and they agree.
  bool has_ended_alike() const;
  bool is_useful(const Value& input) const;
  // Whether the judged function came to a defined end in both versions.
  bool has_completed(const Value& input) const;
  // Whether the judged function was called before the versions parted.
  bool is_about_judged(const Value& input) const;
  // The calls that were made, up to the one that differs.
  Value as_far_as_difference(const Value& input) const;

  // Has the steps that worked remembered.
  void learn_from(const Value& input);

  // Whether the input differs, and could not do so without the judged function. It makes further runs.
  bool belongs_to_judged(const Value& input, std::int64_t fuel);

 private:
  std::size_t steps_in(const Value& input) const;
  std::size_t steps_compared() const;
  bool differs_with_other_makers(const Value& rest, std::int64_t fuel);

  Caller& caller_;
  SequenceDomain* sequences_;
  std::uint64_t& executions_;
  Dictionary no_words_;
  MutationSource entropy_;
  std::vector<Value> observers_;
  bool has_looked_around_ = false;
  bool has_run_both_ = false;
  Both<Trace> traces_;
  std::optional<Difference> difference_;
  std::vector<int> blame_;  // for each operation, how often it has differed on its own
};

}  // namespace equiv::harness
