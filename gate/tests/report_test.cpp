// What a run leaves behind: the two reports, witnesses and certificates.
#include <gmock/gmock.h>

#include "core/model/json.h"
#include "core/system/digest.h"
#include "core/system/toolchain.h"
#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

const Sources kBoundary{.before = "int f(int x) { return x > 9; }", .after = "int f(int x) { return x >= 9; }"};
const Sources kRefactor{.before = "unsigned f(unsigned x) { return x % 8; }",
                        .after = "unsigned f(unsigned x) { return x - x / 8 * 8; }",
                        .flags = {"-DTAG=1"}};

json json_in(const fs::path& file) { return json::parse(read_file(file).value()); }

TEST(Reports, TheExampleShowsAllThreeVerdicts) {
  const fs::path example = fs::path(EQUIV_SOURCE) / "docs/example";
  const Answer answer = Workspace().equiv(
      {"check", example / "old", example / "new", "--budget", "60", "--executions", "1000000", "--format", "json"});
  EXPECT_THAT(answer.verdicts(),
              ElementsAre("hours_in DIVERGES", "format_minutes UNKNOWN", "days_in_month EQUIVALENT"));
  const json report = answer.report();
  EXPECT_EQ(report["schema"], 1);
  EXPECT_EQ(report["summary"], json::parse(R"({"diverges": 1, "equivalent": 1, "unknown": 1})"));
  for (const json& result : report["results"]) {
    for (const char* key : {"function", "signature", "file", "line", "public", "verdict", "stats", "accepted",
                            "ignored", "region", "tests", "fingerprints"})
      EXPECT_TRUE(result.contains(key)) << key;
  }
  EXPECT_EQ(answer.of("hours_in")["kind"], "result");
  EXPECT_EQ(answer.of("days_in_month")["scope"], "all-inputs");
  EXPECT_EQ(answer.of("format_minutes")["reason"], "no-proof");
}

TEST(Reports, TextInAPipeIsPlainAndKeepsUsersTextHarmless) {
  const Workspace workspace;
  write_files(workspace.repository(), {{"old.c", kBoundary.before}, {"new\x1b[2J.c", kBoundary.after}});
  const Answer answer = workspace.equiv({"check", "old.c", "new\x1b[2J.c"});
  EXPECT_THAT(answer.output, HasSubstr("DIVERGES    f  new\\x1b[2J.c:1\n    input   x = 9\n    old     "
                                       "returns 0\n    new     returns 1\n"));
  EXPECT_THAT(answer.output, Not(HasSubstr("\x1b")));
  EXPECT_EQ(answer.errors, "");
}

TEST(Reports, ATerminalGetsColourAndAProgressLine) {
  const Workspace workspace;
  write_files(workspace.repository(), {{"old.c", kBoundary.before}, {"new.c", kBoundary.after}});
  const ProcessResult shown =
      run({.arguments = {toolchain::find_program("script").value(), "-qc", "\"$EQUIV\" check old.c new.c", "/dev/null"},
           .directory = workspace.repository(),
           .environment = {"EQUIV=" EQUIV_BINARY, "EQUIV_CACHE_DIR=" + (workspace.path() / "cache").string(),
                           "TERM=xterm", "PATH=/usr/bin"}});
  EXPECT_THAT(shown.output, HasSubstr("\r\x1b[Kproving f"));
  EXPECT_THAT(shown.output, HasSubstr("\x1b[31mDIVERGES"));
}

TEST(Check, PairsFunctionsOfDifferentNames) {
  const Sources renamed{.before = kBoundary.before, .after = "int g(int y) { return y >= 10; }"};
  EXPECT_THAT(Workspace().check(renamed, {"--function", "f", "--new-function", "g"}).verdicts(),
              ElementsAre("g EQUIVALENT"));
}

TEST(Check, ObeysFlagsThatChangeMeaning) {
  Sources sources{.before = "int f(int x) { return x != 2147483647; }", .after = "int f(int x) { return x + 1 > x; }"};
  EXPECT_EQ(Workspace().check(sources, with_fixed_search()).of("f")["kind"], "new-fault");
  sources.flags = {"-fwrapv"};
  EXPECT_EQ(Workspace().check(sources).of("f")["verdict"], "EQUIVALENT");
}

TEST(Evidence, AWitnessFileHoldsTheInputAndWhatItWasRunOn) {
  const Workspace workspace;
  const fs::path file = workspace.check(kBoundary, {"--out", workspace.path() / "out"}).of("f")["witnesses"][0]["file"];
  EXPECT_EQ(file.parent_path().parent_path(), workspace.path() / "out");
  const json witness = json_in(file);
  EXPECT_EQ(witness["schema"], 1);
  EXPECT_EQ(witness["value"].get<Value>().items.at(kArguments).items.at(0).bits, 9);
  const auto contract = witness["contract"].get<Contract>();
  EXPECT_EQ(contract[contract.arguments].members().at(0).name, "x");
  EXPECT_EQ(witness["new"]["units"][0]["sources"]["lib.c"], digest_of(kBoundary.after));
}

TEST(Evidence, ACertificateHoldsItsSourcesAndQueriesThatASolverAnswersAgain) {
  const Workspace workspace;
  const fs::path folder = workspace.check(kRefactor).of("f")["certificate"];
  const json manifest = json_in(folder / "manifest.json");
  EXPECT_EQ(manifest["schema"], 1);
  EXPECT_EQ(manifest["scope"], "all-inputs");
  EXPECT_EQ(manifest["tools"]["clang"], toolchain::clang_version());
  EXPECT_THAT(manifest["old"]["units"][0]["flags"], ::testing::Contains("-DTAG=1"));
  EXPECT_EQ(read_file(folder / "sources/old/lib.c"), kRefactor.before);
  for (const char* kind : {"reachability", "refutations"}) {
    ASSERT_FALSE(manifest["ledger"][kind].empty());
    for (const json& query : manifest["ledger"][kind]) {
      const fs::path script = folder / query["file"].get<std::string>();
      EXPECT_EQ(script.extension(), ".smt2");
      EXPECT_EQ(query["sha256"], digest_of(read_file(script).value()));
      EXPECT_THAT(run({.arguments = {toolchain::find_program("cvc5").value(), script}}).output,
                  ::testing::StartsWith(query["answer"].get<std::string>()));
    }
  }
}

}  // namespace
}  // namespace equiv::testing
