// The parts of a change about which no function's verdict speaks: files that do not compile, code that is not
// compiled, build files, and code that is not the library's. Each is reported, so that silence can be trusted.
#pragma once

#include "gate/changes.h"
#include "gate/report.h"

namespace equiv::gate {

void report_gaps(const Both<const probe::Program*>& programs, const ChangeSet& changes, const Selection& selection,
                 Report& report);

}  // namespace equiv::gate
