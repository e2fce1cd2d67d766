// From results to an exit status. The gate answers for what callers can see, so an internal function's result counts
// only as far as the verdicts of its public callers do not settle the matter.
#pragma once

#include "gate/reports/document.h"

namespace equiv::gate {

enum ExitStatus { kPassed = 0, kDiverges = 1, kSetupFailed = 2, kUndecided = 3 };

}  // namespace equiv::gate

namespace equiv::gate::reports {

enum class Weight { Diverges, Undecided, Passes };  // the heaviest first

// Whether it is proved for all inputs, or up to a bound that the user chose or allows.
bool has_sufficient_proof(const Entry& entry, const Document& document);

Weight weight_of(const Entry& entry, const Document& document);

// Of "removed", "changed" or "unchecked".
Weight weight_of_lapse(const std::string& kind, const Document& document);

// Whether `changed` lists any that no pattern ignores.
bool has_changed_declarations(const Document& document);

// Whether something of this weight fails the run, which --allow unknown or an advisory run may prevent.
bool fails(Weight weight, const Document& document);

ExitStatus exit_status(const Document& document);

}  // namespace equiv::gate::reports
