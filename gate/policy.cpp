#include "gate/policy.h"

#include <algorithm>

#include "gate/reports/document_of.h"
#include "gate/reports/weights.h"

namespace equiv::gate {

bool is_harmless(const Result& result, const Report& report) {
  return !result.public_callers.empty() && std::ranges::all_of(result.public_callers, [&](std::size_t caller) {
    const Certificate* certificate = report.results[caller].verdict.certificate();
    return certificate != nullptr && certificate->covers_all_inputs();
  });
}

ExitStatus exit_status(const Report& report, const Policy& policy) {
  return static_cast<ExitStatus>(reports::exit_status(reports::document_of(report, policy)));
}

}  // namespace equiv::gate
