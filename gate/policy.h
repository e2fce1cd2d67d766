// From results to an exit status. The gate answers for what callers can see, so an internal function weighs only as
// much as its public callers leave open.
#pragma once

#include "gate/report.h"
#include "gate/settings/settings.h"

namespace equiv::gate {

enum ExitStatus { kPassed = 0, kDiverges = 1, kSetupFailed = 2, kUndecided = 3 };

// Whether it is internal, and every public function that reaches it is proved for all inputs.
bool is_harmless(const Result& result, const Report& report);

ExitStatus exit_status(const Report& report, const Policy& policy);

}  // namespace equiv::gate
