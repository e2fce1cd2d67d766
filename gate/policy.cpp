#include "gate/policy.h"

#include <algorithm>

namespace equiv::gate {
namespace {

enum class Weight { Passes, Unknown, Diverges };

Weight weight_of(const Result& result, const Report& report, const Policy& policy) {
  const auto is_settled = [&](std::size_t caller) {
    const Certificate* certificate = report.results[caller].verdict.certificate();
    return report.results[caller].waiver || (certificate != nullptr && certificate->covers_all_inputs());
  };
  if (result.waiver || (!result.public_callers.empty() && std::ranges::all_of(result.public_callers, is_settled)))
    return Weight::Passes;
  if (const Certificate* certificate = result.verdict.certificate()) {
    return certificate->covers_all_inputs() || !policy.requires_all_inputs ? Weight::Passes : Weight::Unknown;
  }
  const Witness* witness = result.verdict.witness();
  if (witness == nullptr) return Weight::Unknown;
  if (witness->kind() == Divergence::FixedFault && policy.allowed.contains("fixed-fault")) return Weight::Passes;
  const auto could_have_shown_it = [&](std::size_t caller) { return report.results[caller].was_runnable; };
  return std::ranges::any_of(result.public_callers, could_have_shown_it) ? Weight::Unknown : Weight::Diverges;
}

}  // namespace

bool is_harmless(const Result& result, const Report& report) {
  return !result.public_callers.empty() && std::ranges::all_of(result.public_callers, [&](std::size_t caller) {
    const Certificate* certificate = report.results[caller].verdict.certificate();
    return certificate != nullptr && certificate->covers_all_inputs();
  });
}

ExitStatus exit_status(const Report& report, const Policy& policy) {
  if (!report.advisory.empty()) return kPassed;
  Weight heaviest = Weight::Passes;
  for (const Result& result : report.results) heaviest = std::max(heaviest, weight_of(result, report, policy));
  if (heaviest == Weight::Diverges) return kDiverges;
  const bool is_open = heaviest == Weight::Unknown ||
                       (!report.removed.empty() && !policy.allowed.contains("removed")) ||
                       (!report.unchecked.empty() && !policy.allowed.contains("unchecked"));
  return is_open && !policy.allowed.contains("unknown") ? kUndecided : kPassed;
}

}  // namespace equiv::gate
