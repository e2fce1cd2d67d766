// From results to an exit status. The gate answers for what callers can see, so an internal function's result counts
// only as far as the verdicts of its public callers do not settle the matter.
#pragma once

#include <algorithm>

#include "gate/results/report.h"

namespace equiv::gate {

enum ExitStatus { kPassed = 0, kDiverges = 1, kSetupFailed = 2, kUndecided = 3 };

// Of several runs. A divergence outweighs an error, and that anything undecided.
ExitStatus worst_status(const auto& runs, const auto& status_of) {
  for (const ExitStatus status : {kDiverges, kSetupFailed, kUndecided}) {
    if (std::ranges::count(runs, status, status_of) > 0) return status;
  }
  return kPassed;
}

}  // namespace equiv::gate

namespace equiv::gate::reports {

enum class GateEffect { Diverges, Undecided, Passes };

// Whether it needs no waiver and no allowance.
bool is_settled_by_proofs(const Result& result, const Report& report);

GateEffect weight_of(const Result& result, const Report& report);

// Of "removed", "changed" or "unchecked".
GateEffect weight_of_remark(const std::string& kind, const Report& report);

// Whether `changed` lists any that no pattern ignores.
bool has_changed_declarations(const Report& report);

// Whether something of this weight fails the run, which --allow unknown or an advisory run may prevent.
bool fails(GateEffect weight, const Report& report);

ExitStatus exit_status(const Report& report);

}  // namespace equiv::gate::reports
