#include "gate/reports/policy.h"

#include <algorithm>

namespace equiv::gate::reports {

// Whether it is proved for all inputs, or up to a bound that the user chose or allows.
static bool has_sufficient_proof(const Result& result, const Report& report) {
  if (result.verdict != VerdictKind::Equivalent) return false;
  return !result.proof.bound || (!report.policy.requires_all_inputs &&
                                 (result.proof.is_bound_chosen || report.policy.allowed.contains("bounded")));
}

bool is_settled_by_proofs(const Result& result, const Report& report) {
  // An internal caller is neither where an edit is nor where it shows.
  return result.is_harmless || has_sufficient_proof(result, report) ||
         (!result.is_judged() && !result.function.is_public);
}

Weight weight_of(const Result& result, const Report& report) {
  const auto is_settled = [&](std::size_t id) {
    const Result* caller = report.find(id);
    if (caller == nullptr) return false;
    // A known difference may reach a caller just beyond its bound.
    return caller->is_waived() || (result.verdict == VerdictKind::Diverges ? caller->is_proved_for_all_inputs()
                                                                           : has_sufficient_proof(*caller, report));
  };
  if (result.is_waived() || is_settled_by_proofs(result, report) ||
      (result.is_exercised && report.policy.allowed.contains("exercised")) ||
      (!result.public_callers.empty() && std::ranges::all_of(result.public_callers, is_settled)))
    return Weight::Passes;
  if (result.verdict != VerdictKind::Diverges) return Weight::Undecided;
  if (result.difference.kind == "fixed-fault" && report.policy.allowed.contains("fixed-fault")) return Weight::Passes;
  return result.function.is_public ? Weight::Diverges : Weight::Undecided;
}

Weight weight_of_remark(const std::string& kind, const Report& report) {
  return report.policy.allowed.contains(kind) ? Weight::Passes : Weight::Undecided;
}

bool has_changed_declarations(const Report& report) {
  return std::ranges::any_of(report.changed, [](const ChangedDeclaration& one) { return !one.ignored; });
}

bool fails(Weight weight, const Report& report) {
  return report.advisory.empty() &&
         (weight == Weight::Diverges || (weight == Weight::Undecided && !report.policy.allowed.contains("unknown")));
}

ExitStatus exit_status(const Report& report) {
  std::set<Weight> weights;
  for (const Result& result : report.results) weights.insert(weight_of(result, report));
  if (!report.removed.empty()) weights.insert(weight_of_remark("removed", report));
  if (has_changed_declarations(report)) weights.insert(weight_of_remark("changed", report));
  if (!report.unchecked.empty()) weights.insert(weight_of_remark("unchecked", report));
  const auto fails_by = [&](Weight weight) { return weights.contains(weight) && fails(weight, report); };
  const auto went_unrun = [&](const Result& result) {
    return result.doubt.reason == name_of(Reason::NoSandbox) && weight_of(result, report) != Weight::Passes;
  };
  if (fails_by(Weight::Diverges)) return kDiverges;
  if (std::ranges::any_of(report.results, went_unrun)) return kSetupFailed;
  return fails_by(Weight::Undecided) ? kUndecided : kPassed;
}

}  // namespace equiv::gate::reports
