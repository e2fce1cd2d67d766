// equiv scan.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using ::testing::Not;

class Scan : public History {
 protected:
  void release(const std::string& tag, const std::string& body) {
    commit({{"a.c", "unsigned f(unsigned x) { return " + body + "; }\n"}});
    git({"tag", "-fam", "a release", tag});
  }

  Answer scan(Arguments arguments = {}) {
    arguments.insert(arguments.begin(), {"scan", "repository", "--no-hunt"});
    return equiv(arguments, "..");
  }

  fs::path site() const { return path() / "equiv-scan"; }
  nlohmann::json pairs() const { return nlohmann::json::parse(read_file(site() / "index.json").value())["pairs"]; }
};

TEST_F(Scan, JudgesConsecutiveReleasesAndIndexesWhatDiverges) {
  release("v1.2", "x + x");
  release("1.2.1", "x * 2");
  release("v1.10-rc1", "x * 7");
  release("dist-1.3", "x * 8");
  release("v1.10", "x * 2 + (x == 9)");

  const Answer answer = scan();
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(answer.output, HasSubstr("DIVERGES    1.2.1..v1.10  1 edit: 1 diverges, 0 equivalent, 0 unknown  [f]\n"
                                       "passes      v1.2..1.2.1  1 edit: 0 diverges, 1 equivalent, 0 unknown\n"));
  ASSERT_EQ(pairs().size(), 2);
  EXPECT_EQ(pairs()[1]["findings"][0]["input"], "x = 9");
  EXPECT_EQ(equiv({"replay", pairs()[1]["findings"][0]["witness"]}).status, 1);
  EXPECT_THAT(read_file(site() / "index.html").value(), HasSubstr("href=\"1.2.1..1.10/report.html#result-0\""));
  EXPECT_THAT(read_file(site() / "1.2.1..1.10/report.html").value(), HasSubstr("id=\"result-0\""));

  EXPECT_EQ(scan({"--patches"}).status, 0);
  EXPECT_EQ(pairs().size(), 2);
  EXPECT_THAT(scan({"--tags", "dist-*"}).errors, HasSubstr("fewer than two release tags fit 'dist-*'"));
}

TEST_F(Scan, GoesOnWhereItStopped) {
  release("v1", "x");
  release("v2", "x + 0");
  release("v3", "x | 0");
  EXPECT_EQ(scan({"--timeout", "1e-9"}).status, 3);
  EXPECT_EQ(pairs()[1]["finished"], false);
  EXPECT_EQ(scan({"--last", "1"}).status, 0);

  const auto is_judged_again = [&](const Arguments& arguments) {
    fs::remove(site() / "2..3/report.html");
    scan(arguments);
    return fs::exists(site() / "2..3/report.html");
  };
  EXPECT_FALSE(is_judged_again({}));
  EXPECT_EQ(pairs()[0]["finished"], true);
  EXPECT_TRUE(is_judged_again({"--fresh"}));
  write_file(site() / "2..3/report.json", "{");
  EXPECT_TRUE(is_judged_again({}));
  release("v3", "x | 1");
  EXPECT_TRUE(is_judged_again({}));
  EXPECT_TRUE(is_judged_again({"--budget", "20"}));
}

TEST_F(Scan, OfOneFunctionNeverPassesForAScanOfAll) {
  for (const char* version : {"1", "2", "3"}) {
    commit({{"g.c", std::string("int g(void) { return ") + version + "; }"}});
    release(std::string("v") + version, std::string("x + 0 * ") + version);
  }
  EXPECT_EQ(scan({"--function", "f"}).status, 0);
  EXPECT_THAT(read_file(site() / "index.html").value(), HasSubstr("Only this was judged: f."));
  EXPECT_EQ(scan({"--last", "1"}).status, 1);
  ASSERT_EQ(pairs().size(), 1) << "the other pair was judged only in part";

  const auto whole = [&] {
    return std::pair(read_file(site() / "index.json"), read_file(site() / "2..3/report.json"));
  };
  const auto before = whole();
  for (const Arguments& part : {Arguments{"--function", "f"}, Arguments{"--path", "a.c"}}) {
    const Answer answer = scan(part);
    EXPECT_EQ(answer.status, 0);
    EXPECT_THAT(answer.output, HasSubstr("equiv-scan/only-"));
    EXPECT_EQ(whole(), before);
  }
}

TEST_F(Scan, WithLessEffortKeepsWhatDiverged) {
  release("v1", "x");
  release("v2", "x + 1");
  EXPECT_EQ(scan().status, 1);
  EXPECT_EQ(scan({"--no-prove", "--allow", "unknown"}).status, 1);
  EXPECT_EQ(pairs()[0]["findings"].size(), 1);
  EXPECT_EQ(scan({"--no-prove", "--fresh"}).status, 3);
}

TEST_F(Scan, KeepsTagsAsTextAndGoesOnPastAnError) {
  release("<b>/1", "x");
  release("<b>/2", "x + 0");
  commit({{"equiv.toml", "["}});
  release("<b>/3", "x | 0");
  fs::remove(repository() / "equiv.toml");
  EXPECT_EQ(scan().status, 2);
  EXPECT_EQ(pairs()[0]["status"], 0);
  EXPECT_THAT(pairs()[1].value("detail", ""), HasSubstr("equiv.toml:1"));
  EXPECT_THAT(read_file(site() / "index.html").value(), Not(HasSubstr("<b>")));
}

}  // namespace
}  // namespace equiv::testing
