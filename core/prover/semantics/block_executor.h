// How both executors follow a function's control flow. Blocks run in the order of a Schedule. The runs that come to a
// block wait there, and are merged when its turn comes; so each block runs once for each trip round its loops. How
// many trips there are is for the executor to say: unrolling makes them all, and induction one from any state.
#pragma once

#include <map>
#include <set>
#include <vector>

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Instructions.h>

#include "core/prover/semantics/path_condition.h"
#include "core/prover/semantics/schedule.h"

namespace equiv::prover {

// A State is a PathCondition, with all that can differ from path to path.
template <class State, class Value>
class BlockExecutor {
 protected:
  // With the values that it brings: one for each phi of a block, or a result.
  struct Arrival {
    State state;
    std::vector<Value> values;
  };

  BlockExecutor(const Schedule& schedule, State& state) : schedule_(schedule), state_(state) {}
  ~BlockExecutor() = default;

  virtual Value value_of(const llvm::Value& value) = 0;
  // Takes the other's runs into the current state. Returns a condition that holds on those and not on its own.
  virtual Term absorb(const State& other) = 0;
  // The value by which a conditional branch or a switch chooses.
  virtual Term condition_of(const llvm::Instruction& terminator) = 0;
  virtual void run_block(const llvm::BasicBlock& block) = 0;
  virtual void run_loop(const llvm::Loop& loop) = 0;

  // One trip round the loop; or the whole function, if that is null.
  void run_steps(const llvm::Loop* loop) {
    for (const llvm::BasicBlock* block : schedule_.steps_of(loop)) {
      if (!waiting_.contains(block)) continue;
      const llvm::Loop* inner = schedule_.loop_of(*block);
      inner == loop ? run_block(*block) : run_loop(*inner);
    }
  }

  // Makes the union of the arrivals the current state. The latest come first, as they share the most history.
  std::vector<Value> merge(std::vector<Arrival> arrivals) {
    state_ = std::move(arrivals.back().state);
    std::vector<Value> values = std::move(arrivals.back().values);
    for (const Arrival& arrival : llvm::drop_begin(llvm::reverse(arrivals))) {
      const Term came_so = absorb(arrival.state);
      for (auto [value, rival] : llvm::zip_equal(values, arrival.values)) value = select(came_so, rival, value);
    }
    return values;
  }

  std::vector<Value> arrive_at(const llvm::BasicBlock& block) {
    return merge(std::move(waiting_.extract(&block).mapped()));
  }

  Term always() const { return state_.condition().like(1); }

  void go(const llvm::BasicBlock& from, const llvm::BasicBlock& to, Term condition) {
    if (state_.is_dead() || state_.decided(condition).is_false()) return;
    Arrival arrival{state_};
    arrival.state.assume(condition);
    if (arrival.state.is_dead()) return;
    for (const llvm::PHINode& phi : to.phis()) arrival.values.push_back(value_of(*phi.getIncomingValueForBlock(&from)));
    waiting_[&to].push_back(std::move(arrival));
  }

  // Returns whether it is a branch or a switch.
  bool follow(const llvm::Instruction& terminator) {
    const llvm::BasicBlock& block = *terminator.getParent();
    if (const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
      follow_cases(*choice, condition_of(terminator));
    } else if (const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
      const Term taken = branch->isConditional() ? condition_of(terminator) : always();
      go(block, *branch->getSuccessor(0), taken);
      if (branch->isConditional()) go(block, *branch->getSuccessor(1), ~taken);
      const llvm::Loop* loop = schedule_.loop_of(block);
      if (taken.is_constant() && loop != nullptr && loop->isLoopExiting(&block)) counted_loops_.insert(loop);
    }
    return llvm::isa<llvm::BranchInst, llvm::SwitchInst>(terminator);
  }

  void follow_cases(const llvm::SwitchInst& choice, Term value) {
    llvm::MapVector<const llvm::BasicBlock*, Term> targets;
    for (const auto& entry : choice.cases()) {
      if (entry.getCaseSuccessor() == choice.getDefaultDest()) continue;
      const Term matches = equal(value, value->pool->constant(entry.getCaseValue()->getValue()));
      targets.try_emplace(entry.getCaseSuccessor(), matches).first->second |= matches;
    }
    // As a chain of tests, so that the paths' conditions cancel when they merge.
    for (const auto& [target, matches] : targets) {
      go(*choice.getParent(), *target, matches);
      state_.assume(~matches);
    }
    go(*choice.getParent(), *choice.getDefaultDest(), always());
  }

  const Schedule& schedule_;
  State& state_;
  std::map<const llvm::BasicBlock*, std::vector<Arrival>> waiting_;
  std::vector<Arrival> returns_;
  std::set<const llvm::Loop*> counted_loops_;  // those with an exit test that was a constant on this trip
};

}  // namespace equiv::prover
