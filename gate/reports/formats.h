// Every format of a report. docs/reference/reports.md says what each holds.
#pragma once

#include <string>

#include "gate/results/report.h"

namespace equiv::gate::reports {

inline constexpr int kReportSchema = 1;

std::string as_text(const Report& report, bool in_colour);
std::string as_json(const Report& report);
std::string as_markdown(const Report& report);
std::string as_sarif(const Report& report);
std::string as_junit(const Report& report);
std::string as_html(const Report& report);

// Reads what as_json wrote, in this release or an earlier one. Throws a SetupError that names the file.
Report read_report(const std::string& file);

}  // namespace equiv::gate::reports
