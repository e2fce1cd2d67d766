// Sums the coverage counters of the edited functions over the inputs that count, where equiv can read the sums however
// the runner ends.
#pragma once

#include <span>
#include <vector>

#include "harness/runner/caller.h"

namespace equiv::harness {

class EditCounters {
 public:
  EditCounters(const FuzzPlan& plan, const Caller& caller, Progress& progress);

  // Before an input.
  void clear();
  // Whether an edited function has been entered since then.
  bool has_run_edit() const;
  // After an input. Returns whether it was the first to get somewhere in an edited function.
  bool add_up();

 private:
  struct Function {
    std::span<std::uint64_t> counters;
    std::uint64_t* totals = nullptr;
  };

  std::vector<Function> functions_;
};

}  // namespace equiv::harness
