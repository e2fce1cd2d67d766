// What the working tree and the index are taken to hold.
#include "gate/git/tests/scene.h"

namespace equiv::testing {
namespace {

struct State {
  std::string name;
  std::string script;  // run after the first commit, which has top.c, in/in.c and out/out.c
  std::string on_disk;
  std::string staged;
};

class WorkingTree : public Scene {
 protected:
  WorkingTree() { sh("git init -q; define top top.c; define in in/in.c; define out out/out.c; save"); }
};

class InState : public WorkingTree, public ::testing::WithParamInterface<State> {};

TEST_P(InState, IsReadAndLeftAsItWas) {
  sh(GetParam().script);
  // Git notes the use of a shared index in that file's time, and stores trees when it expands a sparse one.
  const std::string list = "find . -type f ! -name 'sharedindex.*' ! -path '*/objects/*' -printf '%p %s %C@\\n' | sort";
  const std::string before = sh(list);
  EXPECT_EQ(changes(""), GetParam().on_disk);
  EXPECT_EQ(changes("--staged"), GetParam().staged);
  EXPECT_EQ(sh(list), before);
}

INSTANTIATE_TEST_SUITE_P(
    WorkingTree, InState,
    ::testing::ValuesIn(std::vector<State>{
        {"Touched", "touch -d yesterday top.c", "", ""},
        {"Edited", "define a top.c; git add top.c; define b top.c", "-top +b", "-top +a"},
        {"Deleted", "rm top.c; git rm -q --cached in/in.c", "-top", "-in"},
        {"Untracked", "define a new/a.c; define b build/b.c; echo build >.gitignore", "+a", ""},
        {"IgnoredAndTakenBack", "define a in/a.c; define b b.c; echo '?.c' >.gitignore; echo '!a.c' >in/.gitignore",
         "+a", ""},
        {"EditedInTheSameInstant", R"(git config core.trustctime false; touch -d 2020-01-01 top.c; git add top.c
                                      define pot top.c; touch -d 2020-01-01 top.c .git/index)",
         "-top +pot", ""},
        {"IntendedToAdd", "define a a.c; git add -N a.c", "+a", ""},
        {"OddlyNamed", R"sh(define a 'é "q" \.c'; git add -A; define b ' -b.c'; touch "$(printf 'x\ny')")sh", "+a +b",
         "+a"},
        {"Large", "define a a.c; head -c 2000000 /dev/zero | tr '\\0' ' ' >>a.c", "+a", ""},
        {"FileBecameFolder", "rm top.c; define a top.c/a.c", "-top +a", ""},
        {"FolderBecameLink", "mv in ..; ln -s ../in in", "-in", ""},
        {"LinkRetargeted", "define a a.txt; define b b.txt; ln -s a.txt l.c; save; ln -sf b.txt l.c", "-a +b", ""},
        {"AssumedUnchanged", "git update-index --assume-unchanged top.c; define a top.c", "-top +a", ""},
        {"Skipped", "git update-index --skip-worktree top.c; define a top.c", "-top +a", ""},
        {"OtherRepositoryInside", "git init -q other; define a other/a.c", "", ""},
        {"Sparse", "git sparse-checkout set in; test ! -e out; define a in/in.c", "-in +a", ""},
        {"SparseIndex", "git sparse-checkout set --sparse-index in; define a in/in.c; git add in", "-in +a", "-in +a"},
        {"SplitIndex", "git update-index --split-index; define a a.c; git add a.c; rm top.c", "-top +a", "+a"},
        {"KeywordExpanded", R"(echo '/id.c ident' >.gitattributes; echo 'int id(void) { return sizeof "$Id$"; }' >id.c
                               save; rm id.c; git checkout -q id.c; define a a.txt; cat a.txt >>id.c)",
         "+a", ""},
        {"InConflict", R"(git checkout -qb topic; define a top.c; save; git checkout -q main; define b top.c; save
                          git merge topic || define c top.c)",
         "-b +c", "equiv: the index has unresolved conflicts in top.c\n"}}),
    [](const auto& row) { return row.param.name; });

TEST_F(WorkingTree, ReadsTheIndexThatAVariableNames) {
  sh("define a a.c; cp .git/index .git/other; GIT_INDEX_FILE=.git/other git add a.c");
  EXPECT_EQ(changes("--staged", "cd in; GIT_INDEX_FILE=.git/other"), "+a");
  EXPECT_EQ(changes("--staged"), "");
}

TEST_F(WorkingTree, RunsNoProgramThatTheConfigurationNames) {
  sh(R"(printf '#!/bin/sh\ntouch "$HOME/ran"\ncat\n' >../program; chmod +x ../program
        printf 'top.c filter=a=b diff=a\nin.c filter=c\n' >.gitattributes; save
        for key in core.fsmonitor filter.a=b.clean filter.a=b.smudge filter.c.process diff.a.textconv diff.external; do
          git config "$key" "$HOME/program"
        done
        git config filter.c.required true; cp ../program .git/hooks/post-index-change
        define pot top.c; touch -d yesterday in/in.c)");
  EXPECT_EQ(changes(""), "-top +pot");
  EXPECT_EQ(changes("--staged"), "");
  EXPECT_FALSE(fs::exists(path() / "ran"));
}

}  // namespace
}  // namespace equiv::testing
