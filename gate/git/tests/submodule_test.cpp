// Submodules are part of each version where their files are to be had, and unchecked where they are not.
#include "gate/git/tests/scene.h"

namespace equiv::testing {
namespace {

// The project has the submodule `part`, which has `inner`. Its last commit moves both on.
class Submodules : public Scene {
 protected:
  Submodules() {
    sh("git init -q; define i1 i.c; save", "inner");
    sh("git init -q; define p1 p.c; git submodule -q add file://$HOME/inner inner; save", "part");
    // A submodule is vendored code unless the user says otherwise.
    sh("git init -q; define top top.c; echo \"files.include = ['*']\" >equiv.toml", "origin");
    sh("git submodule -q add file://$HOME/part part; save", "origin");
    sh("define i2 i.c; save", "inner");
    sh("define p2 p.c; git -C inner pull -q; save", "part");
    sh("git -C part pull -q; save", "origin");
  }

  void clone() { sh("git clone -q --recurse-submodules $ORIGIN ."); }
};

TEST_F(Submodules, AreReadAtTheCommitsThatEachVersionRecords) {
  clone();
  EXPECT_EQ(changes("HEAD^!"), "-i1 -p1 +i2 +p2");
  EXPECT_EQ(changes("--staged HEAD^", "GIT_INDEX_FILE=.git/index"), "-i1 -p1 +i2 +p2");
  EXPECT_EQ(changes("HEAD^^!"), "+i1 +p1 +top");
}

TEST_F(Submodules, AreReadFromDiskForTheWorkingTree) {
  clone();
  EXPECT_EQ(changes("", "GIT_INDEX_FILE=$PWD/.git/index"), "");
  sh("git -C part checkout -q HEAD^; define edited part/inner/i.c; define untracked part/u.c");
  EXPECT_EQ(changes(""), "-i2 -p2 +edited +p1 +untracked");
  EXPECT_EQ(changes("--staged"), "");
}

TEST_F(Submodules, ChangeTheFunctionsThatUseThem) {
  clone();
  sh(R"(echo '#define N 1' >part/n.h; (cd part; save); printf '#include "part/n.h"\nint f(void) { return N; }' >f.c
        save; echo '#define N 2' >part/n.h; (cd part; save); save)");
  sh("git rm -q equiv.toml; save; echo '#define N 3' >part/n.h; define other part/p.c");
  EXPECT_EQ(changes(""), "f DIVERGES");
  EXPECT_THAT(judge("").report()["skipped"], ::testing::ElementsAre("part/p.c"));
}

TEST_F(Submodules, AreFoundOnceMovedOrRemoved) {
  clone();
  sh("git mv part moved; git commit -qm moved");
  EXPECT_EQ(changes("HEAD~2 HEAD"), "-i1 -p1 +i2 +p2");
  sh("git rm -qf moved; git commit -qm removed");
  EXPECT_EQ(changes("HEAD^!"), "-i2 -p2");
}

TEST_F(Submodules, AreUncheckedIfTheyChangeAndAreNotCheckedOut) {
  sh("git clone -q $ORIGIN .");
  EXPECT_EQ(changes(""), "");
  EXPECT_EQ(changes("HEAD^!"), "?part:submodule");
  EXPECT_EQ(changes("HEAD^^!"), "+top ?part:submodule");
  const Answer answer = judge("HEAD^!");
  EXPECT_EQ(answer.status, 3);
  follow(answer.report()["notes"][0]);
  EXPECT_EQ(changes("HEAD^!"), "-i1 -p1 +i2 +p2");
}

TEST_F(Submodules, AreLeftOutOfBothVersionsIfOneCommitIsMissing) {
  sh("git clone -q --recurse-submodules --shallow-submodules $ORIGIN .");
  EXPECT_EQ(changes("HEAD^"), "?part:submodule");
  follow(judge("HEAD^!").report()["notes"][0]);
  EXPECT_EQ(changes("HEAD^!"), "-p1 +p2 ?part/inner:submodule");
  follow(judge("HEAD^!").report()["notes"][0]);
  EXPECT_EQ(changes("HEAD^!"), "-i1 -p1 +i2 +p2");
}

}  // namespace
}  // namespace equiv::testing
