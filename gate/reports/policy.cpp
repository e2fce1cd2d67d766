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

GateEffect weight_of(const Result& result, const Report& report) {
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
    return GateEffect::Passes;
  if (result.verdict != VerdictKind::Diverges) return GateEffect::Undecided;
  if (result.difference.kind == "fixed-fault" && report.policy.allowed.contains("fixed-fault"))
    return GateEffect::Passes;
  return result.function.is_public ? GateEffect::Diverges : GateEffect::Undecided;
}

GateEffect weight_of_remark(const std::string& kind, const Report& report) {
  return report.policy.allowed.contains(kind) ? GateEffect::Passes : GateEffect::Undecided;
}

bool has_changed_declarations(const Report& report) {
  return std::ranges::any_of(report.changed, [](const ChangedDeclaration& one) { return !one.ignored; });
}

bool fails(GateEffect weight, const Report& report) {
  return report.advisory.empty() && (weight == GateEffect::Diverges ||
                                     (weight == GateEffect::Undecided && !report.policy.allowed.contains("unknown")));
}

ExitStatus exit_status(const Report& report) {
  std::set<GateEffect> weights;
  for (const Result& result : report.results) weights.insert(weight_of(result, report));
  if (!report.removed.empty()) weights.insert(weight_of_remark("removed", report));
  if (has_changed_declarations(report)) weights.insert(weight_of_remark("changed", report));
  if (!report.unchecked.empty()) weights.insert(weight_of_remark("unchecked", report));
  const auto fails_by = [&](GateEffect weight) { return weights.contains(weight) && fails(weight, report); };
  const auto went_unrun = [&](const Result& result) {
    return result.doubt.reason == name_of(Reason::NoSandbox) && weight_of(result, report) != GateEffect::Passes;
  };
  if (fails_by(GateEffect::Diverges)) return kDiverges;
  if (std::ranges::any_of(report.results, went_unrun)) return kSetupFailed;
  return fails_by(GateEffect::Undecided) ? kUndecided : kPassed;
}

}  // namespace equiv::gate::reports
