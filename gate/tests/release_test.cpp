// Each file in data/release-0.1.0 was stored by that release, and must open in every later one. Never regenerate them.
// They come from one run of `equiv diff` from old/ to new/, but for cluster.json.
#include "gate/tests/effort.h"
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::AnyOf;
using ::testing::Each;
using ::testing::StartsWith;

const fs::path kStored = fs::path(EQUIV_SOURCE) / "gate/tests/data/release-0.1.0";

using Released = History;

TEST_F(Released, SettingsAndAcceptedChangesStillApply) {
  for (const char* version : {"old", "new"}) {
    fs::copy(kStored / version, repository(), fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    commit({});
  }
  const Answer answer = diff(with_fixed_search({"HEAD~1", "HEAD", "--witnesses", "1"}));
  ASSERT_EQ(answer.status, 1) << answer.errors;
  EXPECT_EQ(answer.of("tax")["accepted"], json({{"reason", "The threshold is now 20"}, {"through", "rate"}}));
  EXPECT_EQ(answer.of("lib_version")["ignored"], "*_version");
  EXPECT_EQ(answer.of("is_high")["configuration"], "default");
  EXPECT_THAT(answer.of("is_high")["witnesses"][0]["input"], AnyOf("n = 102", "n = 103"));
  EXPECT_THAT(answer.of("opaque")["rules"], Contains("opaque: sizes.key = 4"));
  EXPECT_THAT(answer.of("tally_add")["rules"], Contains("tally: make tally_new(n % 2)"));
}

TEST_F(Released, WitnessesReplayAsRecordedAndAgainstAFix) {
  for (const char* name : {"witness-is_high.json", "witness-tally_add.json"}) {
    const json stored = json::parse(read_file(kStored / name).value());
    const Answer answer = equiv({"replay", kStored / name, "--format", "json"});
    ASSERT_EQ(answer.status, 1) << answer.output << answer.errors;
    EXPECT_EQ(answer.report()["input"], stored["input"]);
    for (const char* side : {"old", "new"}) EXPECT_EQ(answer.report()[side], stored["outcomes"][side]);
    const Answer fixed = equiv({"replay", kStored / name, "--against", kStored / "old"});
    EXPECT_EQ(fixed.status, 0) << fixed.output << fixed.errors;
  }
}

// A later prover may prove the function another way, which leaves the stored proof unconfirmed, but never refused.
TEST_F(Released, CertificatesAreSolvedAndProvedAgain) {
  for (const char* name : {"certificate-twice", "certificate-sum", "certificate-hash"}) {
    const Answer answer = equiv({"verify", kStored / name, "--format", "json"});
    ASSERT_THAT(answer.status, AnyOf(0, 3)) << answer.output << answer.errors;
    const json report = answer.report();
    EXPECT_EQ(report["scope"], "all-inputs");
    EXPECT_THAT(report["reasons"].get<Arguments>(), Each(StartsWith("the fresh derivation found another proof")));
    for (const json& query : report["queries"]) EXPECT_NE(query["second_solver"], nullptr) << query;
  }
}

TEST_F(Released, AReportIsWrittenAgainInEveryFormatAndLosesNothing) {
  for (const char* format : {"text", "markdown", "sarif", "junit", "html"}) {
    const Answer answer = equiv({"merge", kStored / "report.json", "--format", format});
    EXPECT_EQ(answer.status, 1) << answer.errors;
    for (const char* part : {"n = 102", "tally_add(a)", "opaque", "retired", "The threshold is now 20"})
      EXPECT_THAT(answer.output, HasSubstr(part)) << format;
  }
  const json again = equiv({"merge", kStored / "report.json", "--format", "json"}).report();
  for (const json& step : json::diff(json::parse(read_file(kStored / "report.json").value()), again))
    EXPECT_EQ(step["op"], "add") << step;
}

TEST_F(Released, DecisionsStillAnswerTheirQuestions) {
  const std::string table = equiv({"review", kStored / "report.json", "--export"}).output;
  EXPECT_THAT(table, HasSubstr(R"csv("int is_high(int)","different","reviewer","A Reviewer")csv"));
  EXPECT_THAT(table, HasSubstr(R"csv("int opaque(const unsigned char *)","same","reviewer")csv"));
  const Answer cluster = equiv({"review", kStored / "cluster.json", "--export"});
  EXPECT_EQ(cluster.status, 0) << cluster.errors;
  EXPECT_THAT(cluster.output, StartsWith(R"("group","first")"));
}

}  // namespace
}  // namespace equiv::testing
