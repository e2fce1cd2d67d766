// The parts of a change about which no function's verdict speaks: files that do not compile, code that is not
// compiled, and code that is not the library's. Each is reported, so that no part of a change goes unmentioned.
#pragma once

#include "gate/changes/analysis.h"
#include "gate/results/report.h"

namespace equiv::gate {

// `as_written` are the trees without what the build generates.
void report_gaps(const Analyses& analyses, const Both<const probe::Tree*>& as_written, const Selection& selection,
                 Report& report);

// Nothing is known of what the change affects, so each of its sources and build files is UNKNOWN. There is at least one
// result.
void report_unread_change(const Both<const probe::Tree*>& as_written, const Selection& selection,
                          const probe::ReadingStopped& stop, Report& report);

// Whether the change edits more than comments, in code that the library may compile or in a file that its build reads.
bool edits_what_is_built(const Codebase& as_written);

// Two parts of report_gaps(): see unjudged_units.cpp and build_options.cpp. `files` are edited, and compiled.
void report_unjudged_units(const Analysis& analysis, const Selection& selection, Report& report);
void report_build_options(const Codebase& codebase, const std::vector<Both<std::string>>& files, Report& report);

bool differ_in_code(const Both<const probe::Tree*>& trees, const Both<std::string>& file);
// Does nothing if the report lists that file as unchecked already.
void add_unchecked(Unchecked gap, Report& report);

}  // namespace equiv::gate
