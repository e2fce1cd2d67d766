#include "core/model/outcome.h"

namespace equiv {

std::string_view name_of(Divergence kind) {
  switch (kind) {
    case Divergence::Result: return "result";
    case Divergence::NewFault: return "new-fault";
    case Divergence::FixedFault: return "fixed-fault";
  }
  return {};
}

bool differ(const Outcome& a, const Outcome& b) {
  if (a.ending != b.ending) return true;
  if (a.standard_output != b.standard_output || a.standard_error != b.standard_error) return true;
  if ((a.ending == Ending::Threw || a.ending == Ending::Exited) && a.detail != b.detail) return true;
  if (differ(a.calls, b.calls)) return true;
  if (!a.resumes_caller()) return false;
  if (differ(a.result, b.result)) return true;
  return a.error_number != b.error_number || differ(a.arguments, b.arguments) || differ(a.globals, b.globals);
}

std::optional<Divergence> compare(const Outcome& before, const Outcome& after) {
  if (before.is_clean() && after.is_clean() && differ(before, after)) return Divergence::Result;
  if (before.rejects_input() && after.rejects_input()) return std::nullopt;
  if (before.is_clean() && after.ending == Ending::Faulted) return Divergence::NewFault;
  if (before.ending == Ending::Faulted && after.is_clean()) return Divergence::FixedFault;
  return std::nullopt;
}

std::optional<Difference> first_difference(const Both<Trace>& traces) {
  const auto& [before, after] = traces;
  for (std::size_t step = 0; step < before.size() && step < after.size(); ++step) {
    if (const auto kind = compare(before[step], after[step])) return Difference{step, *kind};
    if (before[step].ending != after[step].ending) break;
  }
  return std::nullopt;
}

}  // namespace equiv
