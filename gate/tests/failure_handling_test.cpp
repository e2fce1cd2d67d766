// What may befall equiv itself: its children die, the disk fills, files change under it, or it is told to stop.
#include <csignal>

#include <gmock/gmock.h>

#include "gate/tests/limited_workspace.h"

namespace equiv::testing {
namespace {

using ::testing::AnyOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Sources kBroken{.before = "int f(int x) { return x > 70; }", .after = "int f(int x) { return x > 71; }"};
const Sources kNeedsSolver{.before = "unsigned f(unsigned x, unsigned y) { return (x & y) + (x | y); }",
                           .after = "unsigned f(unsigned x, unsigned y) { return x + y; }"};
// f is decided at once, and g never is.
const Sources kEndless{.before = "int f(void) { return 0; }\nint g(int x) { return x; }",
                       .after = "int f(void) { return 1; }\nint g(int x) { __asm__(\"nop\"); return x; }"};

// Defines `children NAME`, which lists those of equiv's own children whose names start so.
constexpr const char* kChildren =
    R"sh(children() { for c in $(cat /proc/$pid/task/*/children 2>/dev/null); do
                        grep -qs "^$1" /proc/$c/comm && echo $c; done; }; )sh";

TEST(Child, ThatIsKilledGivesNoVerdictAndSpoilsNoLaterRun) {
  // A search that is long enough outlasts any number of kills. A compiler may end first, and the run is then repeated.
  for (const auto& [name, calls] : {std::pair("clang", 1), std::pair("runner", 1'000'000'000)}) {
    const LimitedWorkspace workspace(kNeedsSolver);
    const Answer answer = workspace.sh(fmt::format(
        "{}until [ -s report ] && ! grep -q '\"no-proof\"' report; do rm -rf cache; "
        "$CHECK --no-prove --executions {} &>report & pid=$!; while kill -0 $pid; do kill -9 $(children {}); done; "
        "wait $pid; status=$?; done 2>/dev/null; cat report; exit $status",
        kChildren, calls, name));
    // It is a set-up error if the trial of the machine is killed too.
    EXPECT_THAT(answer.status, AnyOf(2, 3));
    EXPECT_THAT(answer.output, HasSubstr("signal 9"));
    EXPECT_THAT(workspace.sh("check --no-prove --executions 1000").of("f").value("detail", ""),
                HasSubstr("no difference in"));
  }
}

TEST(Disk, ThatIsFullGivesAClearErrorOrUnknown) {
  for (const char* kibibytes : {"1", "8"}) {
    const LimitedWorkspace workspace(kBroken);
    const Answer answer = workspace.sh(fmt::format("set -o pipefail; (ulimit -f {}; check 2>&1) | cat", kibibytes));
    EXPECT_THAT(answer.status, AnyOf(2, 3)) << answer.output;
    EXPECT_THAT(answer.output, AnyOf(HasSubstr("File too large"), HasSubstr("signal 25"), HasSubstr("size limit")));
    EXPECT_THAT(workspace.sh("check").verdicts(), ElementsAre("f DIVERGES"));
  }
  EXPECT_EQ(LimitedWorkspace(kBroken).sh("check >/dev/full").status, 2);
}

TEST(Cache, ThatIsDamagedChangesNoVerdict) {
  const LimitedWorkspace workspace(kBroken);
  workspace.sh("check");
  const Answer answer =
      workspace.sh("for f in cache/store/*/*; do printf XX | dd of=$f bs=1 seek=40 conv=notrunc; done; check");
  EXPECT_EQ(answer.of("f")["witnesses"][0]["input"], "x = 71");
}

TEST(Cache, CanBeSharedByRunsThatTrimIt) {
  const LimitedWorkspace workspace(kBroken);
  const Answer answer = workspace.sh(
      "export EQUIV_CACHE_LIMIT=0; for i in 1 2 3; do check >report$i & done; wait; "
      "cat report? | grep -c '\"x = 71\"'; find cache/store -type f | wc -l");
  EXPECT_EQ(answer.output, "3\n0\n");
  EXPECT_THAT(workspace.sh("EQUIV_CACHE_LIMIT=2G check").errors, HasSubstr("must be a whole number of MiB"));
}

TEST(Source, ThatChangesDuringTheRunGetsNoVerdict) {
  // g is judged first, once all the sources have been read. Its search goes on until there is a file named "edited".
  const Answer answer = LimitedWorkspace(kBroken).sh(std::string(kChildren) + R"sh(
      g="#include <unistd.h>
      int g(int x) { int missing = access(\"$PWD/edited\", 0); return"
      echo "$g 0; }" >old/a.c; echo "$g !missing; }" >new/a.c
      $CHECK --no-prove --jobs 1 --executions 1000000000 & pid=$!; until [ -n "$(children runner)" ]; do sleep 0.01; done
      echo 'int f(int x) { return 9; }' >new/lib.c; touch edited; wait $pid)sh");
  EXPECT_THAT(answer.of("f").value("detail", ""), HasSubstr("lib.c changed during the run"));
}

TEST(Interruption, PrintsWhatIsKnownAndCleansUp) {
  for (const int signal : {SIGINT, SIGTERM}) {
    const LimitedWorkspace workspace(kEndless);
    const Answer answer =
        workspace.sh(fmt::format("pid=$$; {}(until grep -qs diverges log && [ -n \"$(children "
                                 "runner)\" ]; do sleep 0.02; done; kill -{} $pid) & "
                                 "exec $CHECK --jobs 1 --budget 150 --executions 1000000000000 2>log",
                                 kChildren, signal));
    EXPECT_EQ(answer.status, -signal);
    EXPECT_THAT(answer.verdicts(), ElementsAre("f DIVERGES", "g UNKNOWN"));
    EXPECT_THAT(answer.of("g").value("detail", ""), HasSubstr("interrupted"));
    EXPECT_THAT(workspace.leftovers(), IsEmpty());
  }
}

TEST(Seed, WithAnExecutionBudgetRepeatsARun) {
  const std::string hash = "int f(const char *s, unsigned k) { for (; *s; ++s) k = k * 31 + *s * *s; return ";
  const LimitedWorkspace workspace(
      {.before = hash + "0; }\nint g(int x) { return x / 2; }",
       .after = hash + "k % 977 == 5 && k > 99999; }\nint g(int x) { return (x + (x < 0)) >> 1; }"});
  const auto run_with = [&](const std::string& options) {
    nlohmann::json results = workspace.sh("check --no-prove --executions 50000 " + options).report()["results"];
    for (nlohmann::json& result : results) result["stats"] = result["stats"]["executions"];
    return results;
  };
  const nlohmann::json first = run_with("--seed 7");
  EXPECT_EQ(first[0]["verdict"], "DIVERGES");
  EXPECT_EQ(first, run_with("--seed 7 --jobs 1"));
  EXPECT_NE(first, run_with("--seed 8"));
}

}  // namespace
}  // namespace equiv::testing
