#include "gate/reports/policy.h"

#include <algorithm>

namespace equiv::gate::reports {

bool has_sufficient_proof(const Entry& entry, const Document& document) {
  if (entry.verdict != Entry::Verdict::Equivalent) return false;
  return !entry.proof.bound ||
         (!document.requires_all_inputs && (entry.proof.is_bound_chosen || document.allowed.contains("bounded")));
}

Weight weight_of(const Entry& entry, const Document& document) {
  const auto is_settled = [&](std::size_t id) {
    const Entry* caller = document.find(id);
    if (caller == nullptr) return false;
    // A known difference may reach a caller just beyond its bound.
    return caller->is_waived() || (entry.verdict == Entry::Verdict::Diverges ? caller->is_proved_for_all_inputs()
                                                                             : has_sufficient_proof(*caller, document));
  };
  if (entry.is_waived() || entry.is_harmless || has_sufficient_proof(entry, document) ||
      (!entry.public_callers.empty() && std::ranges::all_of(entry.public_callers, is_settled)))
    return Weight::Passes;
  if (entry.verdict != Entry::Verdict::Diverges) return Weight::Undecided;
  if (entry.difference.kind == "fixed-fault" && document.allowed.contains("fixed-fault")) return Weight::Passes;
  return entry.function.is_public ? Weight::Diverges : Weight::Undecided;
}

Weight weight_of_lapse(const std::string& kind, const Document& document) {
  return document.allowed.contains(kind) ? Weight::Passes : Weight::Undecided;
}

bool has_changed_declarations(const Document& document) {
  return std::ranges::any_of(document.changed, [](const ChangedDeclaration& one) { return !one.ignored; });
}

bool fails(Weight weight, const Document& document) {
  return document.advisory.empty() &&
         (weight == Weight::Diverges || (weight == Weight::Undecided && !document.allowed.contains("unknown")));
}

ExitStatus exit_status(const Document& document) {
  Weight heaviest = Weight::Passes;
  for (const Entry& entry : document.entries) heaviest = std::min(heaviest, weight_of(entry, document));
  if (!document.removed.empty()) heaviest = std::min(heaviest, weight_of_lapse("removed", document));
  if (has_changed_declarations(document)) heaviest = std::min(heaviest, weight_of_lapse("changed", document));
  if (!document.unchecked.empty()) heaviest = std::min(heaviest, weight_of_lapse("unchecked", document));
  const auto went_unrun = [&](const Entry& entry) {
    return entry.doubt.reason == name_of(Reason::NoSandbox) && weight_of(entry, document) != Weight::Passes;
  };
  const bool diverges = heaviest == Weight::Diverges && fails(heaviest, document);
  if (!diverges && std::ranges::any_of(document.entries, went_unrun)) return kSetupFailed;
  if (!fails(heaviest, document)) return kPassed;
  return heaviest == Weight::Diverges ? kDiverges : kUndecided;
}

}  // namespace equiv::gate::reports
