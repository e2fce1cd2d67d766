// libgit2 gives the answers that git gives, and an ordinary repository needs no git.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gate/git/commits.h"
#include "gate/git/diff.h"
#include "gate/git/tests/scene.h"
#include "probe/tree/gitmodules.h"

namespace equiv::testing {
namespace {

namespace git = gate::git;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;

class Backends : public Scene {
 protected:
  // Two branches that merge each other, and so have two merge bases.
  Backends() {
    sh(R"(git init -q; define root root.c; save; git tag -am v1 v1; git tag -am outer outer v1 2>&1
          git checkout -qb topic; define right src/right.c; git add -A
          printf 'two\nlines\n\nBody.\n---\n\nRefactor : yes\nA-b: c\n' | git commit -qF -
          git tag light; git checkout -q main; define left left.c; save; git merge -q --no-edit topic
          git checkout -q topic; save more; git merge -q --no-edit main^; git checkout -q main; save last)");
  }

  template <class Ask>
  void expect_same(const Ask& ask) const {
    const git::RepositoryPaths location{repository() / ".git", repository()};
    const auto by_git = ask(*git::command_backend(location, ""));
    EXPECT_FALSE(by_git.empty());
    EXPECT_EQ(ask(*git::libgit2_backend(location)), by_git);
  }

  std::string id(const std::string& name) const { return sh("git rev-parse " + name).substr(0, 40); }
};

TEST_F(Backends, ReadTheSameHistory) {
  sh("git merge -q --no-edit topic");
  expect_same([](git::Backend& backend) { return backend.tags(); });
  expect_same([&](git::Backend& backend) {
    const auto bases = backend.merge_bases(id("main^"), id("topic"));
    return std::set(bases.begin(), bases.end());
  });
  for (const git::Parents parents : {git::Parents::All, git::Parents::First, git::Parents::None}) {
    for (const std::string start : {"v1^0", "v1^{tree}"}) {
      expect_same([&](git::Backend& backend) {
        std::vector<std::string> lines;
        for (const git::Commit& commit : backend.commits({id("main")}, {id(start)}, parents))
          lines.push_back(fmt::format("{} {} {} {}", commit.short_id, commit.parents, commit.subject, commit.trailers));
        return lines;
      });
    }
  }
}

TEST_F(Backends, IgnoreTheSameFiles) {
  sh(R"(printf '*.o\n!keep.o\nsrc/\n/gen\n' >.gitignore; echo local.h >.git/info/exclude; mkdir gen new; git init -q other
        touch a.o keep.o local.h src/config.h src/keep.o gen/a.h new/a.o new/a.c new/gen other/a.o)");
  expect_same([](git::Backend& backend) {
    std::set<std::string> paths;
    for (const std::string& path : backend.ignored()) paths.insert(path.substr(0, path.find_last_not_of('/') + 1));
    return paths;
  });
  expect_same([](git::Backend& backend) {
    const auto paths = backend.status().doubtful;
    return std::set(paths.begin(), paths.end());
  });
}

TEST_F(Backends, RankMidpointsAsGitBisectDoes) {
  sh("git merge -q --no-edit topic");
  const fs::path was = fs::current_path();
  fs::current_path(repository());
  const auto ids = git::midpoints_of(git::Repository::here(), id("main"), {id("v1^0")}, git::Parents::All);
  fs::current_path(was);
  EXPECT_EQ(fmt::format("{}\n", fmt::join(ids, "\n")), sh("git rev-list --bisect-all v1..main | cut -c-40"));
}

TEST_F(Backends, NeedNoGitForAnOrdinaryRepository) {
  sh("git init -q; define p p.c; save", "part");
  sh(R"(git submodule -q add file://$HOME/part part; echo "files.include = ['*']" >equiv.toml; save; git gc -q
        git worktree add -q ../linked topic; define linked ../linked/a.c; git clone -q --bare . ../bare.git
        git clone -q --depth=2 --branch=light file://$PWD ../shallow 2>&1
        define staged a.c; git add a.c; define edited left.c; define q part/p.c)");
  const auto without_git = [&](const std::string& arguments, const std::string& before = "") {
    return changes_in(judge(arguments, before + " PATH=/nowhere"));
  };
  EXPECT_EQ(without_git(""), "-left -p +edited +q +staged");
  EXPECT_EQ(without_git("--staged", "GIT_DIR=.git GIT_INDEX_FILE=.git/index"), "+staged");
  EXPECT_EQ(without_git("outer...light --fail-on refactors"), "+right");
  EXPECT_EQ(without_git("", "cd ../linked;"), "+linked");
  EXPECT_EQ(without_git("HEAD^!", "cd ../shallow;"), "+right");
  EXPECT_EQ(without_git("v1^!", "cd ../bare.git;"), "+root");
  sh("git update-index --split-index");
  EXPECT_THAT(without_git(""), HasSubstr("no git on the PATH"));
}

TEST(LineDiff, NumbersEveryLineOfBothTexts) {
  const auto rows_of = [](std::string_view before, std::string_view after) {
    std::string text;
    for (const git::DiffRow& row : git::diff_lines({before, after}))
      text += fmt::format("{}{}@{},{}", row.sign, row.text, row.line.before, row.line.after);
    return text;
  };
  EXPECT_EQ(rows_of("a\nb\nc", "x\na\nc\n"), "+x@1,1 a@1,2-b@2,3 c@3,3");
  EXPECT_EQ(rows_of("a\nb\n", "a\nc\nd"), " a@1,1-b@2,2+c@3,2+d@3,3");
  EXPECT_EQ(rows_of("", "a") + rows_of("a", "") + rows_of("", ""), "+a@1,1-a@1,1");
}

TEST(Gitmodules, GivesTheNameOfEachPath) {
  EXPECT_THAT(
      probe::submodule_names("[submodule \"a=b\"]\n\tpath = x y ; why\n# path = z\n[submodule \"c\"]\npath=\"d#\"\n"),
      ElementsAre(Pair("d#", "c"), Pair("x y", "a=b")));
}

}  // namespace
}  // namespace equiv::testing
