// equiv log, and the mode that holds only refactors to their word.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using ::testing::AllOf;
using ::testing::Not;

class Log : public History {
 protected:
  // Returns the commit's short id.
  std::string record(const std::string& message, const Files& files) {
    commit(files);
    git({"commit", "-q", "--amend", "--allow-empty", "-m", message});
    return git({"rev-parse", "--short", "HEAD"}).substr(0, 7);
  }

  static Files with(const std::string& body) { return {{"a.c", "unsigned f(unsigned x) { return " + body + "; }\n"}}; }

  Answer log(Arguments arguments) {
    arguments.insert(arguments.begin(), {"log", "--no-hunt"});
    return equiv(arguments);
  }
};

TEST_F(Log, GivesALineForEachCommitAndExitsAsDiffDoes) {
  record("start", with("x + x"));
  const std::string rewritten = record("refactor: multiply", with("x * 2"));
  const std::string changed = record("Triple \x1b[2J", with("x * 3"));
  const std::string worded = record("Add a README", {{"README", ""}});
  const std::string broken = record("Break the settings", {{"equiv.toml", "["}});
  fs::remove(repository() / "equiv.toml");  // or it would serve the commits that have none

  const Answer text = log({"HEAD~4..HEAD"});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.output, HasSubstr(rewritten + "  EQUIVALENT  refactor: multiply  [f]\n" + changed +
                                     "  DIVERGES    Triple \\x1b[2J  [f]\n" + worded + "  unaffected  Add a README\n" +
                                     broken + "  ERROR       Break the settings  [equiv.toml:1: "));
  EXPECT_EQ(log({"HEAD~2..HEAD"}).status, 2);
  EXPECT_THAT(log({"HEAD..HEAD"}).output, HasSubstr("no commits"));
  EXPECT_THAT(log({"HEAD~1"}).errors, HasSubstr("such as HEAD~1..HEAD"));

  git({"reset", "-q", "--hard", "HEAD~1"});
  EXPECT_EQ(log({"HEAD~3..", "--no-prove"}).status, 3);
  EXPECT_THAT(log({"HEAD~3..", "--path", "typo"}).errors, HasSubstr("neither version has the path typo"));
  const Answer lenient = log({"HEAD~3..", "--fail-on", "refactors", "--format", "json"});
  EXPECT_EQ(lenient.status, 0);
  const nlohmann::json commits = lenient.report()["commits"];
  ASSERT_EQ(commits.size(), 3);
  EXPECT_EQ(commits[0]["refactor"], true);
  EXPECT_EQ(commits[1]["short"], changed);
  EXPECT_EQ(commits[1]["report"]["results"][0]["verdict"], "DIVERGES");
}

TEST_F(Log, CanPassOverMergesOrTheBranchesThatTheyBring) {
  const std::string start = record("start", {{"README", ""}});
  git({"checkout", "-qb", "side"});
  record("aside", {{"NEWS", ""}});
  git({"checkout", "-q", "main"});
  git({"merge", "-q", "--no-ff", "-m", "joined", "side"});
  EXPECT_THAT(log({start + ".."}).output, AllOf(HasSubstr("aside"), HasSubstr("joined")));
  EXPECT_THAT(log({start + "..", "--first-parent"}).output, AllOf(Not(HasSubstr("aside")), HasSubstr("joined")));
  EXPECT_THAT(log({start + "..", "--no-merges"}).output, AllOf(HasSubstr("aside"), Not(HasSubstr("joined"))));
  EXPECT_THAT(log({start + "^!"}).output, HasSubstr("unaffected  start"));
}

TEST_F(Log, FailsOnlyOnCommitsThatCallThemselvesRefactors) {
  record("start", with("x"));
  const std::map<std::string, bool> promises{{"refactor: tidy", true},
                                             {"Refactor(parser/io): tidy", true},
                                             {"Tidy\n\nWhy.\n\nTested: no\nrefactor: Yes", true},
                                             {"Tidy\n\nRefactor: no", false},
                                             {"refactor!: drop the old format", false},
                                             {"feat: refactor: all", false},
                                             {"Refactoring guide", false}};
  const Arguments options{"--fail-on", "refactors", "--no-hunt", "--no-prove"};
  const auto judge = [&](const std::string& range) {
    Arguments arguments = options;
    arguments.push_back(range);
    return diff(arguments);
  };
  int step = 0;
  for (const auto& [message, promises_sameness] : promises) {
    record(message, with("x + " + std::to_string(++step)));
    const Answer answer = judge("HEAD^!");
    EXPECT_EQ(answer.status, promises_sameness ? 3 : 0) << message;
    EXPECT_EQ(answer.report()["advisory"].is_null(), promises_sameness) << message;
  }
  const Answer mixed = judge("HEAD~7..HEAD");
  EXPECT_EQ(mixed.status, 3);
  EXPECT_THAT(mixed.report()["notes"], Contains(HasSubstr("4 of its 7 commits")));

  // A commit that the clone hides may be the refactor.
  const Workspace shallow;
  git({"branch", "base", "HEAD~7"});
  shallow.git({"clone", "-q", "--depth=1", "--no-single-branch", "file://" + repository().string(), "."});
  EXPECT_THAT(shallow.diff({"origin/base..HEAD", "--fail-on", "refactors"}).errors, HasSubstr("git fetch --unshallow"));
}

TEST_F(Log, BisectsToTheCommitThatBroughtInAWitnessesDifference) {
  const std::string start = record("start", with("x == 77"));
  record("Change something else", with("x == 77 || x == 5"));
  record("Break the build", with("x =="));
  record("Mend it", with("x == 77"));
  const std::string culprit = record("Lose 77", with("0"));
  record("Reword", with("0u"));
  const std::string witness = diff({start, "HEAD", "--no-hunt"}).of("f")["witnesses"][0]["file"];

  const Answer found = log({start + "..", "--witness", witness});
  EXPECT_EQ(found.status, 1);
  EXPECT_THAT(found.output, HasSubstr("came in with:\n" + culprit + "  Lose 77\n"));
  EXPECT_EQ(log({start + "..HEAD~4", "--witness", witness}).status, 0);
  EXPECT_EQ(log({"HEAD^!", "--witness", witness, "--format", "json"}).report()["outcome"], "earlier");

  git({"reset", "-q", "--hard", "HEAD~3"});
  record("Mend it, and lose 77", with("0"));
  const nlohmann::json hidden = log({start + "..", "--witness", witness, "--format", "json"}).report();
  EXPECT_EQ(hidden["outcome"], "undecided");
  EXPECT_EQ(hidden["suspects"].size(), 2);
}

}  // namespace
}  // namespace equiv::testing
