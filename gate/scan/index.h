// What a scan found, release by release: as lines, as JSON, and as a page that links to each report.
#pragma once

#include <span>
#include <string>

#include "gate/scan/scanner.h"

namespace equiv::gate::scan {

std::string line_of(const Step& step);
std::string index_as_json(std::span<const Step> steps);
std::string index_as_html(std::span<const Step> steps, const std::string& project);

}  // namespace equiv::gate::scan
