// Edits that leave each function's code as it was, and change what the linker or the loader makes of it: a name that
// gains a second definition or loses its only one, a symbol that callers can no longer reach or replace, and a new
// source that acts before main. No fingerprint shows them.
#pragma once

#include "gate/changes/analysis.h"
#include "gate/results/report.h"

namespace equiv::gate {

void report_link_edits(const Analyses& analyses, const Selection& selection, Report& report);

}  // namespace equiv::gate
