#include "gate/plan/planner.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

namespace equiv::gate {
namespace {

using Kind = EngineTurn::Kind;
using Proof = FunctionStatus::Proof;
using Difference = FunctionStatus::Difference;

// An edit that reaches no more functions than this has each of them judged.
constexpr std::size_t kSmallReach = 6;
constexpr int kShortTurnsInBudget = 10;
constexpr double kShareForShortTurns = 0.7;  // at most
// An edit's proofs go on until so many have failed, and have taken this share of its budget.
constexpr std::size_t kFewestFailures = 4;
constexpr double kShareForFailures = 0.25;
// Of the functions that turn out not to be runnable, while an edit looks for some that are.
constexpr std::size_t kMostUnrunnable = 32;
// In a release of a large library, merely to open every function could outlast a timeout.
constexpr std::size_t kEditsInBatch = 64;
// Most proofs are done by then, and nothing need be compiled.
constexpr Seconds kProversHeadStart(0.1);

bool has_failed(const FunctionStatus& status) {
  return status.proof == Proof::Failed || status.proof == Proof::OutOfTime;
}

// Far above an edit that is not proved, a proof would have to take in most of a library.
bool deserves_long_proof(std::size_t distance, bool is_small) { return is_small || distance <= 1; }

}  // namespace

Planner::Planner(std::vector<PlannedFunction> functions, const PlanOptions& options)
    : functions_(std::move(functions)), options_(options), states_(functions_.size()) {
  std::map<std::size_t, Group> by_edit;
  for (std::size_t i = 0; i < functions_.size(); ++i) {
    if (const std::optional<std::size_t> edit = functions_[i].edit) by_edit[*edit].edited.push_back(i);
  }
  for (auto& [edit, group] : by_edit) {
    std::ranges::stable_partition(group.edited, [&](std::size_t i) { return functions_[i].is_public; });
    group.is_small = current(group).reach.size() <= kSmallReach;
    groups_.push_back(std::move(group));
  }
  begun_ = std::min(groups_.size(), kEditsInBatch);
  width_ = std::max<std::size_t>(1, options.jobs / std::max<std::size_t>(1, groups_.size()));
}

Planner::Group& Planner::current(Group& group) {
  if (!std::exchange(group.is_stale, false)) return group;
  group.reach.clear();
  group.position.clear();
  const auto enter = [&](const Reached& one) {
    if (status(one.function).proof != Proof::ForCallers &&
        group.position.emplace(one.function, group.reach.size()).second)
      group.reach.push_back(one);
  };
  for (const std::size_t function : group.edited) enter({function, 0, function});
  for (std::size_t next = 0; next < group.reach.size();) {
    const Reached callee = group.reach[next++];
    for (const std::size_t caller : functions_[callee.function].callers)
      enter({caller, callee.distance + 1, callee.function});
  }
  return group;
}

// Whether more work could change what it means for the gate.
bool Planner::is_open(Group& group) {
  return !group.has_witness && std::ranges::any_of(current(group).reach, [&](const Reached& one) {
    return functions_[one.function].is_ours && !status(one.function).is_proved();
  });
}

Planner::Group* Planner::blamed_for(std::size_t function) {
  const auto differs = [&](std::size_t edited) { return status(edited).difference != Difference::None; };
  const auto rank = [&](const Group* group) {
    const std::size_t distance = group->reach[group->position.at(function)].distance;
    return std::tuple(distance > 0, std::ranges::none_of(group->edited, differs), distance);
  };
  std::vector<Group*> reaching;
  for (Group& group : groups_) {
    if (current(group).position.contains(function)) reaching.push_back(&group);
  }
  return reaching.empty() ? nullptr : std::ranges::min(reaching, {}, rank);
}

std::vector<std::size_t> Planner::way_to_edit(std::size_t function) {
  const Group* group = blamed_for(function);
  std::vector<std::size_t> way;
  while (group != nullptr && (way.empty() || way.back() != function)) {
    way.push_back(function);
    function = group->reach[group->position.at(function)].callee;
  }
  return way;
}

Seconds Planner::time_fuzzed(Group& group) {
  Seconds total{};
  for (const Reached& one : current(group).reach) {
    const State& state = states_[one.function];
    total += state.status.fuzzing + (state.run ? state.run->length : Seconds());
  }
  return total;
}

bool Planner::has_used_budget(std::size_t function) {
  Group* group = blamed_for(function);
  return group != nullptr && time_fuzzed(*group) >= 0.95 * options_.budget;
}

bool Planner::may_prove_at_length(Group& group) {
  const auto is_lost = [&](const Reached& one) {
    const State& state = states_[one.function];
    return state.proof ? state.proof->is_long : state.status.has_had_long_proof && has_failed(state.status);
  };
  return is_open(group) && std::ranges::count_if(group.reach, is_lost) < (group.is_small ? 2 : 1);
}

// A caller's proof holds that of its callee, so it waits while the callee's may yet succeed.
std::optional<EngineTurn> Planner::short_proof(Group& group) {
  const bool is_finished = !is_open(group);
  if (!options_.proves || functions_.size() == 1 || (is_finished && !(group.is_small && group.has_witness)))
    return std::nullopt;
  std::size_t failures = 0;
  Seconds lost{};
  for (const Reached& one : group.reach) {
    const FunctionStatus& known = status(one.function);
    if (!group.is_small && known.has_counterexample && functions_[one.function].is_public) return std::nullopt;
    if (!has_failed(known)) continue;
    ++failures;
    lost += known.proving;
  }
  if (!group.is_small && failures >= kFewestFailures && lost >= kShareForFailures * options_.budget)
    return std::nullopt;
  const bool waits_for_long_proofs = may_prove_at_length(group);
  std::optional<std::size_t> undecided;  // the distance of the nearest
  for (const auto& [function, distance, callee] : group.reach) {
    if (undecided && distance > *undecided) break;
    const State& state = states_[function];
    if (state.status.difference == Difference::Final) continue;
    if (state.proof || (waits_for_long_proofs && deserves_long_proof(distance, group.is_small) &&
                        state.status.proof == Proof::OutOfTime)) {
      undecided = distance;
    } else if (state.status.proof == Proof::Untried) {
      return EngineTurn{Kind::Prove, function, options_.budget / kShortTurnsInBudget};
    }
  }
  return std::nullopt;
}

std::optional<EngineTurn> Planner::long_proof(Group& group) {
  if (!options_.proves || begun_ < groups_.size() || !may_prove_at_length(group)) return std::nullopt;
  const Proof due = functions_.size() == 1 ? Proof::Untried : Proof::OutOfTime;
  for (const Reached& one : group.reach) {
    const State& state = states_[one.function];
    if (!deserves_long_proof(one.distance, group.is_small)) break;
    if (state.status.proof == due && !state.proof && state.status.difference != Difference::Final)
      return EngineTurn{Kind::Prove, one.function, options_.budget, /*is_long=*/true};
  }
  return std::nullopt;
}

// The edited functions, where the edit is easiest to reach, and the nearest entry points, where a difference counts.
// The first few take half of the edit's time with their short turns.
std::vector<std::size_t> Planner::to_be_fuzzed(Group& group) {
  std::vector<std::size_t> edited;
  std::vector<std::size_t> callers;
  const bool is_finished = !is_open(group);
  const std::size_t most = group.is_small ? kSmallReach : width_ * kShortTurnsInBudget / 2;
  std::vector<std::size_t> not_reaching;  // entry points whose searches did not get to an edit, and give way to others
  const bool has_time_for_others = time_fuzzed(group) < kShareForShortTurns * width_ * options_.budget;
  std::size_t unrunnable = 0;
  for (const auto& [function, distance, callee] : group.reach) {
    const FunctionStatus& known = status(function);
    const bool has_final_witness = known.difference == Difference::Final && !options_.is_repeatable;
    if (!functions_[function].is_ours || known.is_proved() || has_final_witness) continue;
    const bool is_due = group.is_small || known.has_counterexample || known.difference == Difference::Weak;
    if (!is_due && (is_finished || (distance > 0 && !functions_[function].is_public))) continue;
    std::vector<std::size_t>& list = distance == 0 ? edited : callers;
    if (!is_due && (list.size() >= most || (!known.is_opened && unrunnable >= kMostUnrunnable))) continue;
    if (!is_due && !has_time_for_others && distance > 0 && known.fuzzing == Seconds::zero() && !not_reaching.empty())
      continue;
    if (!is_due && distance > 0 && known.can_run && known.fuzzing > Seconds::zero() && !known.has_run_edit) {
      not_reaching.push_back(function);
    } else if (known.can_run) {
      list.push_back(function);
    } else if (distance > 0) {
      ++unrunnable;
    }
  }
  if (!group.is_small) {
    edited.resize(std::min(edited.size(), most - std::min(callers.size(), most - most / 2)));
    callers.resize(std::min(callers.size(), most - edited.size()));
  }
  edited.insert(edited.end(), callers.begin(), callers.end());
  edited.insert(edited.end(), not_reaching.begin(), not_reaching.end());
  return edited;
}

std::optional<EngineTurn> Planner::opening(Group& group) {
  for (const std::size_t function : to_be_fuzzed(group)) {
    if (!status(function).is_opened && !states_[function].run) return EngineTurn{Kind::Open, function};
  }
  return std::nullopt;
}

std::optional<EngineTurn> Planner::replay(Group& group) {
  if (!is_open(group) && !group.is_small) return std::nullopt;
  std::optional<EngineTurn> best;
  for (const Reached& one : group.reach) {
    const State& state = states_[one.function];
    if (!state.status.has_counterexample || state.replay || state.status.difference == Difference::Final ||
        !functions_[one.function].is_ours)
      continue;
    if (functions_[one.function].is_public) return EngineTurn{Kind::Replay, one.function};
    if (!best) best = {Kind::Replay, one.function};
  }
  return best;
}

std::optional<EngineTurn> Planner::short_search(Group& group) {
  if (!options_.fuzzes) return std::nullopt;
  const bool is_whole = options_.is_repeatable || (functions_.size() == 1 && is_open(group));
  for (const std::size_t function : to_be_fuzzed(group)) {
    const State& state = states_[function];
    // A replay is quicker than a search, and may leave it nothing to do.
    if (state.status.fuzzing == Seconds::zero() && !state.run && !state.replay)
      return EngineTurn{Kind::Fuzz, function, options_.budget / (is_whole ? 1 : kShortTurnsInBudget), is_whole};
  }
  return std::nullopt;
}

std::optional<EngineTurn> Planner::long_search(Group& group) {
  if (!options_.fuzzes || options_.is_repeatable || !is_open(group)) return std::nullopt;
  const Seconds shortest = options_.budget / 50;
  std::vector<std::size_t> waiting = to_be_fuzzed(group);
  std::size_t free_width = width_;
  for (const std::size_t function : waiting) {
    const State& state = states_[function];
    // What the short turns show decides who gets the long ones.
    if (state.replay || (state.run && !state.run->is_long)) return std::nullopt;
    if (state.run && free_width > 0) --free_width;
  }
  std::erase_if(waiting, [&](std::size_t function) {
    const FunctionStatus& known = status(function);
    return states_[function].run || known.difference != Difference::None || options_.budget - known.fuzzing < shortest;
  });
  const Seconds left = width_ * options_.budget - time_fuzzed(group);
  if (waiting.empty() || free_width == 0 || left < shortest) return std::nullopt;
  const std::size_t best = std::ranges::min(waiting, {}, [&](std::size_t function) {
    return std::tuple(!functions_[function].is_public, !status(function).has_run_edit);
  });
  const Seconds share = std::max(shortest, left / static_cast<double>(std::min(free_width, waiting.size())));
  return EngineTurn{Kind::Fuzz, best, std::min(share, options_.budget - status(best).fuzzing), /*is_long=*/true};
}

std::optional<EngineTurn> Planner::first_of(std::optional<EngineTurn> (Planner::*turn_for)(Group&)) {
  for (Group& group : std::span(groups_).first(begun_)) {
    if (const std::optional<EngineTurn> turn = (this->*turn_for)(group)) return turn;
  }
  return std::nullopt;
}

bool Planner::is_any_running(Kind kind, bool is_long) const {
  return std::ranges::any_of(running_,
                             [&](const EngineTurn& turn) { return turn.kind == kind && turn.is_long == is_long; });
}

// Nothing is compiled until the short proofs have had the machine to themselves, and all that is to run is opened.
std::optional<EngineTurn> Planner::choose(WorkerLane lane, Seconds now) {
  const bool is_alone = functions_.size() == 1;
  if (const std::optional<EngineTurn> turn = first_of(&Planner::short_proof))
    return lane == WorkerLane::Main || has_begun_running_ ? turn : std::nullopt;
  if (is_any_running(Kind::Prove, /*is_long=*/false)) return std::nullopt;
  has_begun_running_ = true;
  if (lane == WorkerLane::Proofs) {
    if (const std::optional<EngineTurn> turn = first_of(&Planner::long_proof)) return turn;
  } else if (is_alone && now < kProversHeadStart && (first_of(&Planner::long_proof) || states_.front().proof)) {
    return std::nullopt;
  } else if (const std::optional<EngineTurn> turn = first_of(&Planner::opening)) {
    return turn;
  }
  if (is_any_running(Kind::Open, /*is_long=*/false) || first_of(&Planner::opening)) return std::nullopt;
  // The other lane replays only what would otherwise wait for a long search.
  if (lane == WorkerLane::Proofs)
    return is_any_running(Kind::Fuzz, /*is_long=*/true) ? first_of(&Planner::replay) : std::nullopt;
  for (const auto turn_for : {&Planner::replay, &Planner::short_search}) {
    if (const std::optional<EngineTurn> turn = first_of(turn_for)) return turn;
  }
  if (begun_ == groups_.size()) return first_of(&Planner::long_search);
  begun_ = std::min(groups_.size(), 2 * begun_);
  return choose(lane, now);
}

std::optional<EngineTurn> Planner::start_next(WorkerLane lane, Seconds now) {
  const std::optional<EngineTurn> turn = has_failed_fast() ? std::nullopt : choose(lane, now);
  if (!turn) return turn;
  states_[turn->function].running(turn->kind) = turn;
  running_.push_back(*turn);
  return turn;
}

void Planner::finish(const EngineTurn& turn, const FunctionStatus& status, Seconds now) {
  running_.erase(std::ranges::find(running_, turn));
  State& state = states_[turn.function];
  state.running(turn.kind).reset();
  // A witness outranks a proof, and then its callers are open again.
  if (const bool was_cut = state.status.proof == Proof::ForCallers; was_cut != (status.proof == Proof::ForCallers)) {
    for (Group& group : groups_) group.is_stale |= was_cut || group.position.contains(turn.function);
  }
  state.status = status;
  if (status.difference == Difference::None) return;
  if (!state.witnessed) state.witnessed = now;
  has_failing_witness_ |= status.fails_gate;
  if (Group* group = blamed_for(turn.function)) {
    const auto is_answered = [&](const Reached& one) {
      return !functions_[one.function].is_public || functions_[one.function].is_waived;
    };
    group->has_witness |=
        status.fails_gate || (functions_[turn.function].is_public && std::ranges::all_of(group->reach, is_answered));
  }
}

bool Planner::is_wanted(const EngineTurn& turn, Seconds now) {
  const State& state = states_[turn.function];
  if (turn.kind == Kind::Open) return true;
  if (has_failed_fast() || state.status.is_proved()) return false;
  if (options_.is_repeatable && (turn.kind != Kind::Prove || state.status.difference != Difference::Final)) return true;
  if (state.status.difference == Difference::Final) return false;
  if (state.witnessed && turn.is_long) return now - *state.witnessed < 2 * options_.budget / kShortTurnsInBudget;
  return state.witnessed || std::ranges::any_of(groups_, [&](Group& group) {
           return current(group).position.contains(turn.function) &&
                  (is_open(group) || (group.is_small && !turn.is_long));
         });
}

}  // namespace equiv::gate
