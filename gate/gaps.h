// The parts of a change about which no function's verdict speaks: files that do not compile, code that is not
// compiled, build files that are not read, and code that is not the library's. Each is reported, so that silence can
// be trusted.
#pragma once

#include <functional>

#include "gate/analysis.h"
#include "gate/report.h"

namespace equiv::gate {

// `as_written` are the trees without what the build generates. `is_accounted_for` says whether a changed build file has
// had its say on the flags.
void report_gaps(const Analyses& analyses, const Both<const probe::Tree*>& as_written,
                 const std::function<bool(const std::string&)>& is_accounted_for, const Selection& selection,
                 Report& report);

}  // namespace equiv::gate
