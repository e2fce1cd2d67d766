// Clones that lack something: history, branches, tags, blobs or trees.
#include "gate/git/tests/scene.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;

class Clone : public Scene {
 protected:
  // main defines m1 to m4 in turn. topic leaves it at m2, and defines t1 and t2. A pull request merges the two.
  Clone() {
    sh(R"(git init -q; define m1 m.c; save m1; git tag -am v1 v1; define m2 m.c; save m2; git tag 20240101
          git checkout -qb topic; define t1 t.c; save t1; define t2 t.c; save t2
          git checkout -q main; define m3 m.c; save m3; define m4 m.c; save m4
          git checkout -q --detach; git merge -q --no-edit topic; git update-ref refs/pull/1/merge HEAD
          git checkout -q main)",
       "origin");
  }
};

struct Lack {
  std::string name;
  std::string clone;
  std::string arguments;
  std::string command;  // a part of the one that is advised
  std::string change;   // once it has run
};

class Lacking : public Clone, public ::testing::WithParamInterface<Lack> {};

TEST_P(Lacking, IsASetupErrorThatTheAdvisedFetchCures) {
  sh(GetParam().clone);
  const Answer answer = judge(GetParam().arguments);
  EXPECT_EQ(answer.status, 2);
  EXPECT_THAT(answer.errors, HasSubstr(GetParam().command));
  follow(answer.errors);
  EXPECT_EQ(changes(GetParam().arguments), GetParam().change);
}

const std::string kShallow = "git clone -q --depth=1 --branch=topic $ORIGIN .";
const std::string kOneBranch = "git clone -q --single-branch --no-tags --branch=topic $ORIGIN .";
const std::string kPullRequest = R"(git init -q; git remote add origin $ORIGIN
    git fetch -q --depth=1 origin refs/pull/1/merge; git checkout -q FETCH_HEAD)";

INSTANTIATE_TEST_SUITE_P(
    Clone, Lacking,
    ::testing::ValuesIn(std::vector<Lack>{
        {"Parent", kShallow, "HEAD~1 HEAD", "git fetch --deepen=1 origin", "-t1 +t2"},
        {"ParentOfOneCommit", kShallow, "HEAD^!", "--deepen=1", "-t1 +t2"},
        {"FarAncestor", "git clone -q --depth=2 $ORIGIN .", "HEAD~3", "--deepen=2", "-m1 +m4"},
        {"BothAncestors", kShallow, "HEAD~2 HEAD~1", "--deepen=2", "+t1"},
        {"SecondParentOfAPullRequest", kPullRequest, "HEAD^2 HEAD", "--deepen=1", "-m2 +m4"},
        {"TargetOfAPullRequest", kPullRequest, "origin/main...HEAD", "--unshallow", "+t2"},
        {"RemoteBranch", kOneBranch, "origin/main...", "origin +refs/heads/main:refs/remotes/origin/main", "+t2"},
        {"RemoteBranchAndMergeBase", kShallow, "origin/main...HEAD", "--unshallow", "+t2"},
        {"AncestorOfARemoteBranch", kShallow, "origin/main~1 HEAD", "origin/main", "-m3 +m2 +t2"},
        {"RemoteHead", kPullRequest, "origin/HEAD HEAD", "+HEAD:", "+t2"},
        {"OtherRemote", kOneBranch + "; git remote add up $ORIGIN", "up/main...", "git fetch up", "+t2"},
        {"LocalBranch", kOneBranch, "main...HEAD", "main", "+t2"},
        {"LocalBranchOfAFullClone", "git clone -q $ORIGIN .", "topic HEAD", "only origin/topic", "-m2 -t2 +m4"},
        {"Tag", kShallow, "v1 HEAD", "v1", "-m1 +m2 +t2"},
        {"TagOfDigits", kOneBranch, "20240101 HEAD", "refs/tags/", "+t2"},
        {"TagAndBranch", kShallow, "v1 origin/main", "v1", "-m1 +m4"},
        {"BranchAndAncestor", kShallow, "origin/main HEAD~1", "--deepen=1", "-m4 +m2 +t1"},
        {"FullRef", kOneBranch, "HEAD refs/pull/1/merge", "refs/pull/1/merge", "-m2 +m4"},
        {"CommitId", kShallow, "$(git -C ../origin rev-parse main~1) HEAD", "git fetch origin", "-m3 +m2 +t2"},
        {"ShortId", kShallow, "$(git -C ../origin rev-parse --short v1^0)", "--unshallow", "-m1 +m2 +t2"},
        {"MergeBase", kShallow + " --no-single-branch", "origin/main...HEAD", "git fetch --unshallow origin", "+t2"},
        {"ParentInABareClone", kShallow + " --bare", "HEAD^!", "--deepen=1", "-t1 +t2"},
        {"CommitIdInABloblessClone", kOneBranch + " --filter=blob:none", "$(git -C ../origin rev-parse main) HEAD",
         "git fetch origin", "-m4 +m2 +t2"}}),
    [](const auto& row) { return row.param.name; });

TEST_F(Clone, FindsAMergeBaseThatAShallowCloneHas) {
  sh("git clone -q --depth=3 --no-single-branch --no-tags $ORIGIN .");
  EXPECT_EQ(sh("git rev-parse --is-shallow-repository"), "true\n");
  EXPECT_EQ(changes("main...origin/topic"), "+t2");
}

TEST_F(Clone, TakesNoOlderCommitForAMergeBaseThatIsHidden) {
  // By the merge, main is two commits from m1; m2 is four away.
  sh(R"(git checkout -qb side v1; save side; git checkout -q main; save; git merge -q --no-edit side)", "origin");
  sh("git clone -q --depth=4 --no-single-branch --no-tags $ORIGIN .");
  ASSERT_EQ(sh("git merge-base main origin/topic"), sh("git -C ../origin rev-parse v1^0"));
  follow(judge("main...origin/topic").errors);
  EXPECT_EQ(changes("main...origin/topic"), "+t2");
}

TEST_F(Clone, KnowsATrueRootInAShallowClone) {
  sh("git clone -q --depth=4 $ORIGIN .");
  EXPECT_EQ(changes("HEAD~3^!"), "+m1");
}

TEST_F(Clone, QuotesANameInTheAdvisedCommand) {
  sh(R"(git branch 'a;b'\''$c' main)", "origin");
  sh(kOneBranch);
  const std::string arguments = R"('origin/a;b'\''$c'...)";
  follow(judge(arguments).errors);
  EXPECT_EQ(changes(arguments), "+t2");
}

TEST_F(Clone, FetchesTheBlobsOfABloblessCloneInBatches) {
  sh("for i in $(seq 30); do echo \"enum { kN$i };\" >n$i.h; done; save; define m5 m.c; save", "origin");
  sh("git clone -q --bare --filter=blob:none $ORIGIN .");
  EXPECT_EQ(changes("HEAD^!"), "-m4 +m5");
  EXPECT_LE(std::stoi(sh("ls objects/pack/*.pack | wc -l")), 5);
}

TEST_F(Clone, ReadsTheWorkingTreeOfASparseBloblessClone) {
  sh("define far far/far.c; save", "origin");
  sh("git clone -q --sparse --filter=blob:none $ORIGIN .; test ! -e far; define edited m.c");
  EXPECT_EQ(changes(""), "-m4 +edited");
  EXPECT_EQ(changes("HEAD^"), "-m4 +edited +far");
}

TEST_F(Clone, FetchesTheTreesOfATreelessClone) {
  sh("git clone -q --filter=tree:0 $ORIGIN .");
  EXPECT_EQ(changes("HEAD~2 HEAD~1"), "-m2 +m3");
  EXPECT_EQ(changes("HEAD...origin/topic"), "+t2");
}

TEST_F(Clone, AdvisesAFetchForTreesThatCannotBeFetchedNow) {
  sh("git clone -q --filter=tree:0 $ORIGIN .; mv ../origin ../away");
  const Answer answer = judge("HEAD^!");
  EXPECT_EQ(answer.status, 2);
  sh("mv ../away ../origin");
  follow(answer.errors);
  sh("GIT_NO_LAZY_FETCH=1 git ls-tree -r HEAD^");
}

}  // namespace
}  // namespace equiv::testing
