// A checkup as `equiv doctor` prints it.
#include <fmt/format.h>

#include "core/model/text.h"
#include "gate/io/json.h"
#include "gate/survey/doctor.h"

namespace equiv::gate {

std::string as_text(const Checkup& checkup) {
  std::string text;
  std::vector<std::string> failed;
  for (const Checkup::Observation& finding : checkup.findings) {
    const std::string_view failure = finding.is_required ? "FAILED" : "optional";
    text += fmt::format("{:9} {:11} {}\n", finding.works ? "ok" : failure, finding.name, printable(finding.detail));
    if (!finding.works) text += fmt::format("{:22}fix: {}\n", "", printable(finding.fix));
    if (!finding.works && finding.is_required) failed.push_back(finding.name);
  }
  if (failed.empty()) return text + "\nAll that equiv needs works.\n";
  return text + fmt::format("\nNeeded, and not working: {}\n", fmt::join(failed, ", "));
}

std::string as_json(const Checkup& checkup) {
  Json checks = Json::array();
  for (const Checkup::Observation& finding : checkup.findings) {
    checks.push_back({{"name", finding.name},
                      {"required", finding.is_required},
                      {"ok", finding.works},
                      {"detail", finding.detail},
                      {"fix", finding.works ? Json() : Json(finding.fix)}});
  }
  return written({{"schema", 1}, {"checks", checks}, {"ok", checkup.is_healthy()}});
}

}  // namespace equiv::gate
