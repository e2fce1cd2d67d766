// Results, grouped by the edit that caused them: one changed helper with forty callers is one finding.
#pragma once

#include <span>
#include <vector>

#include "gate/reports/policy.h"

namespace equiv::gate::reports {

struct EditGroup {
  std::vector<const Entry*> entries;  // the weightiest first
  const Edit* edit = nullptr;         // null if no edited line is known
  Weight weight = Weight::Passes;

  const Entry& lead() const { return *entries.front(); }
  std::span<const Entry* const> others() const { return std::span(entries).subspan(1); }
  // Whether there is nothing in it to look at.
  bool is_proved() const { return weight == Weight::Passes && lead().verdict == Entry::Verdict::Equivalent; }
};

// The weightiest first. They point into the document.
std::vector<EditGroup> findings_of(const Document& document);

}  // namespace equiv::gate::reports
