// The planner against scripted engines, on one worker, so that nothing depends on a clock.
#include "gate/plan/planner.h"

#include <algorithm>
#include <functional>

#include <gmock/gmock.h>

namespace equiv::gate {
namespace {

using Kind = EngineTurn::Kind;
using Proof = FunctionStatus::Proof;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

using Engines = std::function<void(const EngineTurn&, FunctionStatus&)>;

// Function 0 is an edited helper, and the rest are entry points that call it.
std::vector<PlannedFunction> helper_with(std::size_t callers) {
  std::vector<PlannedFunction> functions(callers + 1);
  functions[0] = {.edit = 0, .is_public = false};
  for (std::size_t i = 1; i <= callers; ++i) functions[0].callers.push_back(i);
  return functions;
}

// Unless the engines say otherwise, a proof fails after all its time, and a search finds nothing.
std::vector<EngineTurn> turns_of(Planner& planner, const Engines& engines = [](const EngineTurn&, FunctionStatus&) {}) {
  std::vector<EngineTurn> turns;
  for (const Seconds now(1);;) {
    std::optional<EngineTurn> turn = planner.start_next(WorkerLane::Main, now);
    if (!turn) turn = planner.start_next(WorkerLane::Proofs, now);
    if (!turn) return turns;
    FunctionStatus status = planner.status(turn->function);
    if (turn->kind == Kind::Prove) {
      status.proof = Proof::Failed;
      status.proving += turn->length;
    }
    if (turn->kind == Kind::Fuzz) {
      status.fuzzing += turn->length;
      status.has_run_edit = true;
    }
    status.is_opened |= turn->kind == Kind::Open;
    status.has_counterexample &= turn->kind != Kind::Replay;
    engines(*turn, status);
    planner.finish(*turn, status, now);
    turns.push_back(*turn);
  }
}

std::vector<std::size_t> functions_in(const std::vector<EngineTurn>& turns, Kind kind) {
  std::vector<std::size_t> functions;
  for (const EngineTurn& turn : turns) {
    if (turn.kind == kind) functions.push_back(turn.function);
  }
  return functions;
}

Engines proving(Proof proof) {
  return [=](const EngineTurn& turn, FunctionStatus& status) {
    if (turn.kind == Kind::Prove) status.proof = proof;
  };
}

Engines finding_difference_in(std::size_t function) {
  return [=](const EngineTurn& turn, FunctionStatus& status) {
    if (turn.kind != Kind::Fuzz || turn.function != function) return;
    status.difference = FunctionStatus::Difference::Final;
    status.fails_gate = true;
  };
}

TEST(Planner, StopsAtAProofThatServesCallers) {
  Planner planner(helper_with(500), {});
  EXPECT_EQ(turns_of(planner, proving(Proof::ForCallers)).size(), 1);
  EXPECT_THAT(planner.way_to_edit(7), IsEmpty());
}

TEST(Planner, ProvesEachCallerOfAFunctionWhoseProofAssumesSomething) {
  Planner planner(helper_with(50), {});
  const std::vector<EngineTurn> turns = turns_of(planner, proving(Proof::ForItself));
  EXPECT_EQ(functions_in(turns, Kind::Prove).size(), 51);
  EXPECT_THAT(functions_in(turns, Kind::Fuzz), IsEmpty());
}

TEST(Planner, LeavesACallerOpenWhileAnyEditBelowItIs) {
  Planner planner({{.callers = {2}, .edit = 0}, {.callers = {2}, .edit = 1}, {}}, {});
  turns_of(planner, [](const EngineTurn& turn, FunctionStatus& status) {
    if (turn.function == 0) status.proof = Proof::ForCallers;
  });
  EXPECT_THAT(planner.way_to_edit(2), ElementsAre(2, 1));
}

TEST(Planner, SpendsOneBudgetOnAnEditHoweverManyCallersItHas) {
  Planner planner(helper_with(2000), {});
  const std::vector<EngineTurn> turns = turns_of(planner);
  Seconds fuzzing{};
  for (const EngineTurn& turn : turns) fuzzing += turn.kind == Kind::Fuzz ? turn.length : Seconds();
  EXPECT_NEAR(fuzzing.count(), 10, 0.01);
  EXPECT_LT(turns.size(), 20);
  EXPECT_TRUE(planner.has_used_budget(0));
}

TEST(Planner, GivesEveryEditAShortTurnFirst) {
  Planner planner({{.edit = 0}, {.edit = 1}, {.edit = 2}}, {});
  EXPECT_THAT(functions_in(turns_of(planner), Kind::Fuzz), ElementsAre(0, 1, 2, 0, 1, 2));
}

TEST(Planner, SearchesTheFirstOfManyEditsBeforeItOpensTheLast) {
  std::vector<PlannedFunction> functions;
  for (std::size_t i = 0; i < 200; ++i) functions.push_back({.edit = i});
  Planner planner(functions, {});
  const std::vector<EngineTurn> turns = turns_of(planner);
  EXPECT_LT(std::ranges::find(turns, Kind::Fuzz, &EngineTurn::kind),
            std::ranges::find(turns, EngineTurn{Kind::Open, 199}));
  EXPECT_EQ(functions_in(turns, Kind::Fuzz).size(), 400);
}

TEST(Planner, PassesOverEntryPointsThatCannotBeRun) {
  Planner planner(helper_with(40), {.proves = false});
  const std::vector<EngineTurn> turns =
      turns_of(planner, [](const EngineTurn& turn, FunctionStatus& status) { status.can_run = turn.function == 20; });
  EXPECT_THAT(functions_in(turns, Kind::Fuzz), ElementsAre(20, 20));
}

TEST(Planner, GivesTheLongTurnToAnEntryPointThatGetsToTheEdit) {
  Planner planner(helper_with(40), {.proves = false});
  const std::vector<EngineTurn> turns = turns_of(
      planner, [](const EngineTurn& turn, FunctionStatus& status) { status.has_run_edit = turn.function == 6; });
  EXPECT_EQ(turns.back().function, 6);
  EXPECT_TRUE(turns.back().is_long);
}

TEST(Planner, EndsAnEditAtItsWitnessAndTheRunOnlyIfAskedTo) {
  for (const bool fails_fast : {false, true}) {
    std::vector<PlannedFunction> functions = helper_with(40);
    functions.push_back({.edit = 1});
    Planner planner(functions, {.proves = false, .fails_fast = fails_fast});
    const std::vector<std::size_t> fuzzed = functions_in(turns_of(planner, finding_difference_in(1)), Kind::Fuzz);
    EXPECT_EQ(fuzzed, (fails_fast ? std::vector<std::size_t>{0, 1} : std::vector<std::size_t>{0, 1, 41, 41}));
    EXPECT_FALSE(planner.has_used_budget(0));
  }
}

TEST(Planner, JudgesEachFunctionOfASmallEdit) {
  Planner planner(helper_with(3), {.proves = false});
  EXPECT_THAT(functions_in(turns_of(planner, finding_difference_in(1)), Kind::Fuzz), ElementsAre(0, 1, 2, 3));
}

TEST(Planner, FuzzesNothingOfAnotherShard) {
  std::vector<PlannedFunction> functions = helper_with(1);
  functions[0].is_ours = false;
  Planner planner(functions, {});
  const std::vector<EngineTurn> turns = turns_of(planner);
  EXPECT_THAT(functions_in(turns, Kind::Prove), ElementsAre(0, 1));
  EXPECT_THAT(functions_in(turns, Kind::Fuzz), ElementsAre(1, 1));
}

}  // namespace
}  // namespace equiv::gate
