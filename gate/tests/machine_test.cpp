// Machines that lack something. One that cannot run the code is a set-up error, which no --allow covers.
#include <gmock/gmock.h>

#include "gate/tests/limited_workspace.h"

namespace equiv::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Sources kBroken{.before = "int f(int x) { return x > 70; }", .after = "int f(int x) { return x > 71; }"};
const Sources kProved{.before = "unsigned f(unsigned x) { return x * 2; }",
                      .after = "unsigned f(unsigned x) { return x + x; }"};

const std::string kNoLandlock = "export EQUIV_LANDLOCK_ABI=0; ";
const std::string kEquiv = EQUIV_BINARY;

// Makes `check` use a copy of equiv in which one runner dies at its start.
std::string with_dead(const std::string& runner) {
  return fmt::format(R"(mkdir bin; cp {0} bin; cp -rs "$(dirname {0})/../libexec" .; ln -sf /bin/false libexec/equiv/{1}
                        CHECK="bin/equiv ${{CHECK#* }}"; )",
                     kEquiv, runner);
}

TEST(NoSandbox, IsASetupErrorWheneverCodeHadToRun) {
  const LimitedWorkspace workspace(kBroken);
  for (const char* options : {"", "--allow unknown", "--no-hunt --allow unknown", "--no-prove --allow unknown"}) {
    const Answer answer = workspace.sh(kNoLandlock + "check --write json=report.json " + options);
    EXPECT_EQ(answer.status, 2) << options;
    EXPECT_EQ(answer.of("f")["reason"], "no-sandbox");
    EXPECT_THAT(answer.errors, HasSubstr("has no Landlock"));
  }
  EXPECT_EQ(workspace.sh(kEquiv + " merge report.json --allow unknown").status, 2);
  EXPECT_EQ(workspace.sh(kNoLandlock + "check --no-sandbox --out out").status, 1);
  EXPECT_EQ(workspace.sh(kNoLandlock + kEquiv + " replay out/*/witness.json").status, 2);
  EXPECT_EQ(
      workspace.sh(kNoLandlock + "cp old/lib.c new/a.c; " + kEquiv + " cluster new --out out --function f").status, 2);
}

TEST(NoSandbox, IsNoErrorWhereNothingHadToRun) {
  EXPECT_EQ(LimitedWorkspace(kProved).sh(kNoLandlock + "check").status, 0);
  EXPECT_EQ(LimitedWorkspace(kBroken).sh(kNoLandlock + "check --no-hunt --no-prove").status, 3);
}

TEST(NoSandbox, LetsNoBoundStandInForTheSearch) {
  const std::string head = "unsigned long f(unsigned n, unsigned k) { unsigned long s = k; ";
  const LimitedWorkspace workspace({.before = head + "for (unsigned i = 0; i < n; i++) s += i; return s; }",
                                    .after = head + "return s + n * (n - 1ul) / 2; }"});
  EXPECT_EQ(workspace.sh(kNoLandlock + "check --bound 16 --budget 60 --no-hunt").of("f")["scope"], "bounded");
  EXPECT_EQ(workspace.sh(kNoLandlock + "check --bound 16 --budget 60 --allow unknown").status, 2);
}

TEST(NoSandbox, DoesNotPutGuessedFlagsInPlaceOfTheBuilds) {
  Sources sources = kProved;
  sources.unchanged = {{"Makefile", "lib.o: lib.c\n\t$(CC) -c lib.c\n"}};
  const Answer answer = LimitedWorkspace(sources).sh(kNoLandlock + "check --allow unknown");
  EXPECT_EQ(answer.status, 2);
  EXPECT_THAT(answer.errors, HasSubstr("make needs the sandbox"));
}

TEST(FirstLandlock, LetsCMakeReply) {
  Sources sources{.before = "int f(void) { return 7; }", .after = "int f(void) { return N; }"};
  sources.unchanged = {{"CMakeLists.txt", "project(p C)\nadd_library(p lib.c)\nadd_compile_definitions(N=8)\n"}};
  const Answer answer = LimitedWorkspace(sources).sh("EQUIV_LANDLOCK_ABI=1 check --budget 60");
  EXPECT_EQ(answer.report()["build"]["new"], "cmake") << answer.output;
  EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES"));
}

TEST(DeadRunner, IsASetupError) {
  const Answer answer = LimitedWorkspace(kBroken).sh(with_dead("runner-address") + "check --allow unknown");
  EXPECT_EQ(answer.status, 2);
  EXPECT_THAT(answer.errors, HasSubstr("this machine cannot run even a trivial function"));
}

TEST(DeadRunner, OfMemorySanitizerLeavesReplayToVaryFreshMemory) {
  const LimitedWorkspace workspace(
      {.before = kBroken.before + "int g(void) { return 0; }",
       .after = kBroken.after + "void *malloc(unsigned long); int *kept; int g(void) { return *(kept = malloc(4)); }"});
  const Answer answer = workspace.sh(with_dead("runner-memory") + "check --budget 60 --executions 20000");
  EXPECT_EQ(answer.of("f")["kind"], "result");
  EXPECT_EQ(answer.of("g")["kind"], "new-fault") << answer.output;
  EXPECT_EQ(workspace.sh("bin/equiv doctor").status, 0);
}

}  // namespace
}  // namespace equiv::testing
