#include "gate/judging/judge.h"

#include "gate/judging/pair_check.h"
#include "gate/plan/workers.h"

namespace equiv::gate {

PlanOptions plan_options_of(const EngineOptions& options, unsigned jobs, bool fails_fast) {
  return {options.budget, jobs, options.proves, options.fuzzes, options.executions.has_value(), fails_fast};
}

void Judge::announce(const FunctionPair& opened) {
  if (opened.why_not_runnable) return;
  for (const Side side : kSides) {
    for (const std::optional<Contract>* contract : {&opened.contract, &opened.open_contract}) {
      if (*contract) builder_.announce(harness::link_plan_of(opened.subjects, opened.api_functions, **contract, side));
    }
  }
}

FunctionPair Judge::open(Both<Subject> subjects, std::vector<ApiFunction> api_functions) {
  FunctionPair opened = admit(std::move(subjects), std::move(api_functions), options_);
  announce(opened);
  return opened;
}

std::unique_ptr<harness::Executor> Judge::executor_for(const FunctionPair& opened) {
  if (opened.why_not_runnable) return nullptr;
  return std::make_unique<harness::Executor>(builder_, opened.subjects, opened.api_functions, *opened.contract,
                                             isolation_of(options_));
}

harness::Dictionary Judge::dictionary_for(const FunctionPair& opened) {
  std::unique_lock lock(mutex_);
  Literals witnessed = options_.executions ? Literals() : witnessed_;
  lock.unlock();
  witnessed.integers.insert(suggested_.begin(), suggested_.end());
  return mine_dictionary(opened.subjects, tests_, opened.api_functions, witnessed);
}

void Judge::remember(const Witness& witness) {
  const std::scoped_lock lock(mutex_);
  add_values_of(witness.input(), witnessed_);
}

Verdict Judge::decide(const FunctionPair& opened, Stats& stats) {
  if (options_.deadline.passed())
    return Verdict::unknown({Reason::Timeout, why_time_is_up() + " before its turn came"});
  PairCheck check(*this, opened);
  Planner planner({{.edit = 0}}, plan_options_of(options_, 1));
  const auto status_of = [&](std::size_t) {
    FunctionStatus status = check.status();
    status.fails_gate = status.difference != FunctionStatus::Difference::None;
    return status;
  };
  work_through(planner, {std::bind_front(&PairCheck::take, &check), status_of}, 1, options_.deadline);
  const Finding finding = check.finding();
  stats = finding.stats;
  return finding.verdict;
}

}  // namespace equiv::gate
