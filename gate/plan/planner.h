// Decides what the engines do next. The unit of work is an edit: a few edited lines may have hundreds of callers, and
// only a few of those need a turn.
//
// Proofs go upward from the edited functions, and stop at a function whose proof serves its callers. What is still open
// is fuzzed, in the edited functions and through the nearest entry points. Every edit gets its short turns before any
// gets a long one, and a search counts against the budget of each edit that it can reach.
//
// The planner runs nothing and reads no clock: it is told how each turn ended.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "gate/plan/engine_turn.h"

namespace equiv::gate {

struct PlannedFunction {
  std::vector<std::size_t> callers;
  std::optional<std::size_t> edit;  // if its own code has changed; functions that share one share its budget
  bool is_public = true;
  bool is_waived = false;
  bool is_ours = true;  // and not another shard's, which is proved here only for the sake of its callers
};

struct PlanOptions {
  Seconds budget{10};  // for one edit
  unsigned jobs = 1;
  bool proves = true;
  bool fuzzes = true;
  bool is_repeatable = false;  // each function then gets one search, which only a proof ends early
  bool fails_fast = false;
};

class Planner {
 public:
  Planner(std::vector<PlannedFunction> functions, const PlanOptions& options);

  // Times are since the start of the plan. A turn that is given counts as running until it is finished.
  std::optional<EngineTurn> start_next(WorkerLane lane, Seconds now);
  void finish(const EngineTurn& turn, const FunctionStatus& status, Seconds now);
  // Another function's search has found a candidate for this one.
  void note_counterexample(std::size_t function) { states_[function].status.has_counterexample = true; }
  // Whether a running turn should go on.
  bool is_wanted(const EngineTurn& turn, Seconds now);

  const FunctionStatus& status(std::size_t function) const { return states_[function].status; }
  bool has_failed_fast() const { return options_.fails_fast && has_failing_witness_; }
  // The callees from a function down to an edited one that no proof shields it from: the one that is likeliest to be
  // behind a difference. It starts with the function itself, and is empty if there is none.
  std::vector<std::size_t> way_to_edit(std::size_t function);
  // Whether the search for a difference behind this edited function had all its time.
  bool has_used_budget(std::size_t function);

 private:
  struct Reached {
    std::size_t function = 0;
    std::size_t distance = 0;
    std::size_t callee = 0;  // through which it reaches the edit; itself if it is edited
  };

  // The functions that one edit can affect.
  struct Group {
    std::vector<std::size_t> edited;
    std::vector<Reached> reach;                   // nearest first, up to the proofs that serve callers
    std::map<std::size_t, std::size_t> position;  // in `reach`, by function
    bool is_stale = true;
    bool is_small = false;
    bool has_witness = false;  // that settles it
  };

  struct State {
    FunctionStatus status;
    std::optional<EngineTurn> proof;  // the turns that are running
    std::optional<EngineTurn> run;
    std::optional<EngineTurn> replay;
    std::optional<Seconds> witnessed;  // when

    std::optional<EngineTurn>& running(EngineTurn::Kind kind) {
      return kind == EngineTurn::Kind::Replay ? replay : (kind == EngineTurn::Kind::Prove ? proof : run);
    }
  };

  Group& current(Group& group);
  bool is_open(Group& group);
  Group* blamed_for(std::size_t function);

  std::optional<EngineTurn> choose(WorkerLane lane, Seconds now);
  std::optional<EngineTurn> first_of(std::optional<EngineTurn> (Planner::*turn_for)(Group&));
  std::optional<EngineTurn> short_proof(Group& group);
  std::optional<EngineTurn> long_proof(Group& group);
  std::optional<EngineTurn> opening(Group& group);
  std::optional<EngineTurn> replay(Group& group);
  std::optional<EngineTurn> short_search(Group& group);
  std::optional<EngineTurn> long_search(Group& group);

  bool may_prove_at_length(Group& group);
  std::vector<std::size_t> to_be_fuzzed(Group& group);
  Seconds time_fuzzed(Group& group);
  bool is_any_running(EngineTurn::Kind kind, bool is_long) const;

  std::vector<PlannedFunction> functions_;
  PlanOptions options_;
  std::vector<State> states_;
  std::vector<Group> groups_;
  std::vector<EngineTurn> running_;
  std::size_t begun_ = 0;  // how many of the groups have been taken up
  unsigned width_ = 1;     // how many searches one edit may have side by side
  bool has_begun_running_ = false;
  bool has_failing_witness_ = false;
};

}  // namespace equiv::gate
