// What a scan found, release by release: as lines, as JSON, and as a page that links to each report.
#pragma once

#include <span>
#include <string>

#include "gate/scan/scanner.h"

namespace equiv::gate::scan {

std::string line_of(const ReleaseComparison& step);
std::string index_as_json(std::span<const ReleaseComparison> steps, const Selection& selection);
std::string index_as_html(std::span<const ReleaseComparison> steps, const Selection& selection,
                          const std::string& project);

// Where a scan's index and reports go: `out`, unless only part of the code is selected and `out` holds another scan.
fs::path folder_for(const Selection& selection, const fs::path& out);

}  // namespace equiv::gate::scan
