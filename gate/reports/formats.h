// Every format of a report. docs/reference/reports.md says what each holds.
#pragma once

#include <string>

#include "gate/reports/document.h"

namespace equiv::gate::reports {

inline constexpr int kReportSchema = 1;

std::string as_text(const Document& document, bool in_colour);
std::string as_json(const Document& document);
std::string as_markdown(const Document& document);
std::string as_sarif(const Document& document);
std::string as_junit(const Document& document);
std::string as_html(const Document& document);

// Reads what as_json wrote, in this release or an earlier one. Throws a SetupError that names the file.
Document read_document(const std::string& file);

}  // namespace equiv::gate::reports
