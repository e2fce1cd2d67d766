// Which two versions each way of writing revisions means, in each layout of a repository.
#include "gate/git/tests/scene.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;

class Revisions : public Scene {
 protected:
  // root, then `left` on main and `right` on topic, and their merge on main.
  void make_merge(const std::string& options = "") {
    sh("git init -q " + options + R"(; define root root.c; save; git tag -am first first
       git checkout -qb topic; define right src/right.c; save
       git checkout -q main; define left left.c; save; git merge -q --no-edit topic)");
  }
};

TEST_F(Revisions, ReadsEachFormAsGitDiffDoes) {
  make_merge();
  const std::map<std::string, std::string> expected{
      {"HEAD^1 HEAD", "+right"},   {"HEAD^2 HEAD", "+left"},  {"HEAD^!", "+right"},
      {"HEAD^-2", "+left"},        {"topic^!", "+right"},     {"HEAD^..topic", "-left +right"},
      {"HEAD^...topic", "+right"}, {"topic...", "+left"},     {"first topic", "+right"},
      {"@~ @", "+right"},          {"'@{-1}' HEAD", "+left"}, {"'first^{tree}'", "+left +right"}};
  for (const auto& [arguments, change] : expected) EXPECT_EQ(changes(arguments), change) << arguments;
  EXPECT_THAT(notes("HEAD^!"), HasSubstr("first parent"));
}

TEST_F(Revisions, ComparesARootCommitWithTheEmptyTree) {
  make_merge();
  for (const std::string arguments : {"first^!", "HEAD~2^!"}) {
    EXPECT_EQ(changes(arguments), "+root") << arguments;
    EXPECT_THAT(notes(arguments), HasSubstr("empty tree"));
  }
  EXPECT_EQ(changes("$(git hash-object -t tree /dev/null) topic"), "+right +root");
}

TEST_F(Revisions, NamesWhatIsWrongWithARevision) {
  make_merge();
  sh("git checkout -q --orphan apart; save apart; git checkout -q main");
  const std::map<std::string, std::string> causes{{"first~1 HEAD", "is the first commit"},
                                                  {"first~2 first", "is the first commit"},
                                                  {"HEAD~9", "is the first commit"},
                                                  {"HEAD^3 HEAD", "no parent number 3"},
                                                  {"nowhere", "no remote"},
                                                  {"'a b'", "no such commit"},
                                                  {"''", "no such commit"},
                                                  {"topic@ HEAD", "no remote"},
                                                  {std::string(40, '0'), "no such commit"},
                                                  {"HEAD:root.c HEAD", "is a file"},
                                                  {"@{upstream}", "no upstream"},
                                                  {"apart...main", "no commit in common"},
                                                  {"HEAD first..topic", "no further revision"},
                                                  {"--staged HEAD^!", "at most one"}};
  for (const auto& [arguments, cause] : causes) EXPECT_THAT(changes(arguments), HasSubstr(cause)) << arguments;
}

TEST_F(Revisions, ComparesWithTheEmptyTreeBeforeTheFirstCommit) {
  sh("git init -q; define staged a.c; git add a.c; define untracked b.c");
  EXPECT_EQ(changes("--staged"), "+staged");
  EXPECT_EQ(changes(""), "+staged +untracked");
  EXPECT_THAT(notes("--staged"), HasSubstr("no commits yet"));
  EXPECT_EQ(judge("HEAD~1 HEAD").status, 2);
}

TEST_F(Revisions, TakesNoDamagedBranchForANewOne) {
  sh("git init -q; define f a.c; save; echo 1234567890123456789012345678901234567890 >.git/refs/heads/main");
  EXPECT_EQ(judge("").status, 2);
}

TEST_F(Revisions, ReadsASha256Repository) {
  make_merge("--object-format=sha256");
  sh("define edited left.c");
  EXPECT_EQ(changes("HEAD^...topic"), "+right");
  EXPECT_EQ(changes("first^!"), "+root");
  EXPECT_EQ(changes(""), "-left +edited");
  EXPECT_EQ(changes("--staged HEAD^"), "+right");
}

TEST_F(Revisions, ReadsAReplacedCommitAsGitDoes) {
  make_merge();
  sh("git replace HEAD^1 topic");
  EXPECT_EQ(changes("HEAD^!"), "+left");
}

TEST_F(Revisions, ReadsABareRepository) {
  make_merge();
  sh("git clone -q --bare . ../bare.git");
  EXPECT_EQ(changes("HEAD^ HEAD", "cd ../bare.git/refs;"), "+right");
  EXPECT_EQ(changes("HEAD^ HEAD", "cd ..; GIT_DIR=bare.git"), "+right");
  EXPECT_THAT(changes("", "cd ../bare.git;"), HasSubstr("no working tree"));
}

TEST_F(Revisions, ReadsALinkedWorktree) {
  make_merge();
  sh("git worktree add -q ../linked topic; cd ../linked; define staged a.c; git add a.c; define untracked b.c");
  EXPECT_EQ(changes("", "cd ../linked;"), "+staged +untracked");
  EXPECT_EQ(changes("--staged main", "cd ../linked;"), "-left +staged");
  EXPECT_EQ(changes(""), "");
  sh("cp -r ../linked ../copy; define copied ../copy/b.c");
  EXPECT_EQ(changes("", "cd ../copy;"), "+copied +staged");
}

TEST_F(Revisions, ReadsTheWholeProjectFromASubfolder) {
  make_merge();
  sh("define staged a.c; git add a.c; define untracked b.c");
  EXPECT_EQ(changes("HEAD^2 HEAD", "cd src;"), "+left");
  EXPECT_EQ(changes("--staged", "cd src;"), "+staged");
  EXPECT_EQ(changes("", "cd src; GIT_DIR=../.git GIT_WORK_TREE=.."), "+staged +untracked");
}

TEST_F(Revisions, HonoursSafeDirectory) {
  make_merge();
  const std::string as_stranger = "GIT_TEST_ASSUME_DIFFERENT_OWNER=1";
  EXPECT_THAT(changes("HEAD^!", as_stranger), HasSubstr("git config --global --add safe.directory"));
  sh("git config --global safe.directory '*'");
  EXPECT_EQ(changes("HEAD^!", as_stranger), "+right");
}

TEST_F(Revisions, RefusesAPathThatLeadsOutOfTheRepository) {
  sh(R"(git init -q; define f a.c; save
        git tag odd $(printf '040000 tree %s\t..\n' $(git rev-parse HEAD^{tree}) | git mktree))");
  EXPECT_THAT(changes("HEAD odd"), HasSubstr("leads out of it: ../a.c"));
}

}  // namespace
}  // namespace equiv::testing
