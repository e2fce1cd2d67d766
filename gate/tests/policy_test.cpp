// What lets a bounded proof pass. The proof has a small stated bound, or is written into a stored report, so that no
// case waits for the prover to choose one.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using nlohmann::json;

class BoundedProofs : public History {
 protected:
  // The report of a helper and its caller, each with its keys overwritten.
  void store(const json& caller, const json& helper = json::object()) {
    const auto library = [](const std::string& sum) {
      return Files{{"a.c", "static unsigned helper(unsigned x) { return " + sum +
                               "; }\nunsigned f(unsigned x) { return helper(x); }\n"}};
    };
    json report = between(library("x + x"), library("2 * x"), {"--no-hunt"}).report();
    for (json& result : report["results"]) result.update(result["public"] ? caller : helper);
    write_file(repository() / "report.json", report.dump());
  }

  Answer merged(Arguments options = {}) const {
    options.insert(options.begin(), {"merge", "report.json"});
    return equiv(options);
  }

  const json bounded_ = {{"scope", "bounded"}, {"bound", "x <= 16"}};
};

TEST_F(BoundedProofs, CountAsUnknownIfEquivChoseTheBound) {
  store(bounded_);
  EXPECT_EQ(merged().status, 3);
  EXPECT_THAT(merged().output, HasSubstr("equiv chose that bound"));
  EXPECT_THAT(merged({"--format", "junit"}).output, HasSubstr("<error type=\"EQUIVALENT\""));
  EXPECT_THAT(merged({"--format", "markdown"}).output, HasSubstr("Not all is decided"));
  EXPECT_EQ(merged({"--format", "sarif"}).report()["runs"][0]["results"][0]["ruleId"], "bounded");
  EXPECT_EQ(merged({"--allow", "bounded"}).status, 0);
  EXPECT_EQ(merged({"--allow", "unknown"}).status, 0);
  EXPECT_EQ(merged({"--allow", "changed,unchecked"}).status, 3);
  EXPECT_EQ(merged({"--allow", "bounded", "--require", "all-inputs"}).status, 3);
}

TEST_F(BoundedProofs, SettleAHelperOnlyIfTheyPass) {
  store(bounded_, {{"verdict", "UNKNOWN"}, {"reason", "no-proof"}, {"detail", "none"}, {"harmless", false}});
  EXPECT_EQ(merged().status, 3);
  EXPECT_EQ(merged({"--allow", "bounded"}).status, 0);
}

TEST_F(BoundedProofs, PassIfTheUserChoseTheBound) {
  const Answer answer = between({{"a.c", "unsigned f(unsigned n) { return n ? !f(n - 1) : 0; }"}},
                                {{"a.c", "unsigned f(unsigned n) { return n % 2; }"}},
                                {"--no-hunt", "--budget", "120", "--bound", "4", "--write", "json=report.json"});
  EXPECT_EQ(answer.of("f")["scope"], "bounded");
  EXPECT_EQ(answer.of("f")["bound_chosen"], true);
  EXPECT_EQ(answer.status, 0);
  EXPECT_EQ(merged().status, 0);
  EXPECT_EQ(merged({"--require", "all-inputs"}).status, 3);
}

TEST_F(BoundedProofs, CanBeAllowedByTheSettingsFile) {
  const Answer answer = between({{"a.c", ""}}, {{"equiv.toml", "gate.allow = ['bounded']"}}, {"--allow", "changed"});
  EXPECT_THAT(answer.report()["policy"]["allow"], ElementsAre("bounded", "changed"));
  commit({{"equiv.toml", "gate.allow = ['all']"}});
  EXPECT_THAT(diff().errors, HasSubstr("'all' cannot be allowed"));
}

}  // namespace
}  // namespace equiv::testing
