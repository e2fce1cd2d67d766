#include "core/prover/smt/solver.h"

#include <gmock/gmock.h>

#include "core/model/text.h"

namespace equiv::prover {
namespace {

// A stand-in for a solver that misbehaves.
Solver shell(const std::string& script) { return {"/bin/sh", {"-c", script}, Seconds(60)}; }

class Solving : public ::testing::Test {
 protected:
  Answer answer_of(std::vector<Solver> solvers) {
    return SolverQuery("name", "?", possible, std::move(solvers)).settle(Deadline());
  }

  TermPool pool;
  Term x = pool.variable("x", 16);
  Term flag = pool.variable("is it?", 1);
  Term possible = flag & equal(x * x.like(3), 1);
  Term impossible = equal(x * x & x.like(3), 2);
};

TEST_F(Solving, EachSolverReadsTheScriptAndGivesAModel) {
  for (const Solver& solver : standard_solvers()) {
    const bool needs_call = !is_listed("QF_BV", solver.logics);
    const Term context = needs_call ? uninterpreted("p", 1, x) : pool.truth(true);
    SolverQuery yes("yes", "?", context & possible, {solver});
    ASSERT_EQ(yes.settle(Deadline()), Answer::Sat) << solver.options.back();
    EXPECT_EQ(yes.model()[x].getZExtValue(), 0xaaab);
    EXPECT_THAT(yes.query().solver, ::testing::MatchesRegex(solver.program + " [0-9.]+"));
    EXPECT_EQ(SolverQuery("no", "?", context & unsigned_less(x, x + x.like(1)) & equal(x, 0xffff), {solver})
                  .settle(Deadline()),
              Answer::Unsat);
  }
}

TEST_F(Solving, AnythingAmissIsUnknown) {
  for (const char* script : {"echo '(error \"bad\")'; echo unsat", "echo unsat; echo '(error \"bad\")' >&2",
                             "echo unsat; exit 1", "echo unsat; kill -SEGV $$", "echo unsat sat", "echo unknown", ""}) {
    EXPECT_EQ(answer_of({shell(script)}), Answer::Unknown) << script;
  }
}

TEST_F(Solving, AFalseModelIsUnknown) { EXPECT_EQ(answer_of({shell("echo sat")}), Answer::Unknown); }

TEST_F(Solving, AMissingSolverIsUnknown) {
  EXPECT_EQ(answer_of({{"no-such-solver", {}, Seconds(60)}, {"/no/such/solver", {}, Seconds(60)}}), Answer::Unknown);
}

TEST_F(Solving, TheNextSolverTakesWhatOneLeaves) {
  const Solver slow{"/bin/sh", {"-c", "while :; do /bin/sleep 1; done"}, Seconds(0.01)};
  EXPECT_EQ(answer_of({slow, shell("exit 1"), standard_solvers().front()}), Answer::Sat);
}

TEST_F(Solving, NothingIsAskedAfterTheDeadline) {
  EXPECT_EQ(SolverQuery("late", "?", impossible).settle(Deadline().within(Seconds(0))), Answer::Unknown);
}

TEST_F(Solving, AGuessNeverRefutes) {
  SolverQuery solver_query("guess", "?", impossible);
  solver_query.try_guesses(Deadline());
  EXPECT_EQ(solver_query.answer(), Answer::Unknown);
}

}  // namespace
}  // namespace equiv::prover
