#include "harness/runner/edit_counters.h"

#include <algorithm>

namespace equiv::harness {

EditCounters::EditCounters(const FuzzPlan& plan, const Caller& caller, Progress& progress) {
  for (const Side side : kSides) {
    std::uint64_t* totals = progress.totals[side].data();
    for (const auto& [address, count] : plan.counters[side]) {
      functions_.push_back({{reinterpret_cast<std::uint64_t*>(caller.module(side).base() + address), count}, totals});
      totals += count;
    }
  }
}

void EditCounters::clear() {
  for (const auto& [counters, totals] : functions_) {
    if (counters.front() != 0) std::ranges::fill(counters, 0);
  }
}

bool EditCounters::has_run_edit() const {
  return std::ranges::any_of(functions_, [](const Function& one) { return one.counters.front() != 0; });
}

bool EditCounters::add_up() {
  bool is_new = false;
  for (const auto& [counters, totals] : functions_) {
    if (counters.front() == 0) continue;
    for (std::size_t i = 0; i < counters.size(); ++i) {
      is_new |= totals[i] == 0 && counters[i] != 0;
      totals[i] += counters[i];
    }
  }
  return is_new;
}

}  // namespace equiv::harness
