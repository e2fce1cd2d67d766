// Results, grouped by the edit that caused them: one changed helper with forty callers is one finding.
#pragma once

#include <span>
#include <vector>

#include "gate/reports/policy.h"

namespace equiv::gate::reports {

struct EditGroup {
  std::vector<const Result*> results;  // the one that tells most comes first
  const Edit* edit = nullptr;          // null if no edited line is known
  GateEffect weight = GateEffect::Passes;
  VerdictKind verdict = VerdictKind::Unknown;  // of the edit as a whole
  bool is_exercised = false;

  const Result& lead() const { return *results.front(); }
  std::span<const Result* const> others() const { return std::span(results).subspan(1); }
  // Whether there is nothing in it to look at.
  bool is_proved() const { return verdict == VerdictKind::Equivalent; }
};

// The weightiest first. They point into the report.
std::vector<EditGroup> findings_of(const Report& report);

}  // namespace equiv::gate::reports
