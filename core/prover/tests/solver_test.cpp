#include "core/prover/smt/solver.h"

#include <gmock/gmock.h>

#include "core/model/text.h"
#include "core/system/files.h"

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
    ASSERT_EQ(yes.settle(Deadline()), Answer::Sat) << solver.name << ' ' << solver.logics;
    EXPECT_EQ(yes.model()[x].getZExtValue(), 0xaaab);
    EXPECT_THAT(yes.query().solver, ::testing::MatchesRegex(solver.name + " [0-9.]+"));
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

TEST_F(Solving, OnlyAWorkersWholeReplyCounts) {
  const auto answer_from = [&](const std::string& script) {
    const ScratchFolder folder;
    write_file(folder.path() / "fake-worker", "#!/bin/bash\nread -rd '' request\n" + script);
    fs::permissions(folder.path() / "fake-worker", fs::perms::owner_all);
    return answer_of({{.name = folder.path() / "fake", .first_slice = Seconds(60), .kind = Solver::Kind::Worker}});
  };
  EXPECT_EQ(answer_from(R"(printf '1\nunsat\0'; read)"), Answer::Unsat);
  for (const char* script : {R"(printf '1\nunsat'; kill -9 $$)", R"(printf '1\n(error) unsat\0'; read)", "exit"})
    EXPECT_EQ(answer_from(script), Answer::Unknown) << script;
}

TEST_F(Solving, Z3IsLimitedByItsWorkAndGoesOnAfterwards) {
  const Term y = pool.variable("y", 16);
  const std::string script = script_for(equal(zero_extend(x, 32) * zero_extend(y, 32), 251ULL * 65521));
  const Solver& z3 = standard_solvers().front();
  EXPECT_TRUE(consult(z3, script, Seconds(1e-4), Deadline()).lacked_time);
  EXPECT_EQ(consult(z3, script, Seconds(60), Deadline()).answer, Answer::Sat);
  EXPECT_TRUE(consult(z3, script, Seconds(60), Deadline().within(Seconds(0))).lacked_time);
  EXPECT_EQ(consult(z3, script, Seconds(60), Deadline()).answer, Answer::Sat);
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
