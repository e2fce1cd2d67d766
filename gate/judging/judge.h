// What the checks of all pairs in a run share: compiled code, the project's tests, and the values of witnesses.
#pragma once

#include <mutex>

#include "gate/judging/dictionary.h"
#include "gate/judging/function_pair.h"
#include "gate/plan/planner.h"
#include "gate/results/result.h"

namespace equiv::gate {

PlanOptions plan_options_of(const EngineOptions& options, unsigned jobs, bool fails_fast = false);

// Its methods may be called from several threads at once.
class Judge {
 public:
  Judge(const EngineOptions& options, const Cache& cache, TestFiles tests, harness::EditedFunctions edited = {})
      : options_(options),
        cache_(cache),
        builder_(cache, options.link_flags, std::move(edited)),
        tests_(std::move(tests)) {}

  const EngineOptions& options() const { return options_; }
  const Cache& cache() const { return cache_; }

  // A file is compiled once for all the cases that are announced before any is run.
  void announce(const FunctionPair& opened);
  // Admits and announces them.
  FunctionPair open(Both<Subject> subjects, std::vector<ApiFunction> api_functions);
  // Null if the code cannot be run. Nothing is built until it is used.
  std::unique_ptr<harness::Executor> executor_for(const FunctionPair& opened);

  harness::Dictionary dictionary_for(const FunctionPair& opened);
  // Its values steer later searches, such as those of a helper's callers.
  void remember(const Witness& witness);

  // Numbers that every search is to try early. It must come before the first.
  void suggest(std::set<std::uint64_t> numbers) { suggested_ = std::move(numbers); }

  // That the versions part only in the edited functions. It too must come before the first search.
  void note_all_edits_counted() { are_all_edits_counted_ = true; }
  bool are_all_edits_counted() const { return are_all_edits_counted_; }

  // The verdict on one pair by itself, with the whole budget.
  Verdict decide(const FunctionPair& opened, Stats& stats);

 private:
  const EngineOptions& options_;
  const Cache& cache_;
  harness::ModuleBuilder builder_;
  TestFiles tests_;
  std::set<std::uint64_t> suggested_;
  bool are_all_edits_counted_ = false;
  std::mutex mutex_;
  Literals witnessed_;
};

}  // namespace equiv::gate
