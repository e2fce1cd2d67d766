// What a snapshot of a repository reads, and when.
#include <fmt/format.h>

#include "core/model/obstacle.h"
#include "gate/git/tests/scene.h"
#include "gate/git/versions.h"

namespace equiv::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// The parameter says that only the git command reads.
class Snapshots : public Scene, public ::testing::WithParamInterface<bool> {
 protected:
  Snapshots() {
    if (GetParam()) setenv("GIT_CONFIG_COUNT", "0", 1);
  }
  ~Snapshots() override { unsetenv("GIT_CONFIG_COUNT"); }

  Both<Snapshot> of(const Arguments& arguments) const {
    namespace git = gate::git;
    const fs::path was = fs::current_path();
    fs::current_path(repository());
    const auto opened = git::Repository::here();
    std::vector<std::string> notes;
    Both<Snapshot> files = git::versions_of(opened, git::resolve(opened, arguments, false, notes)).files;
    fs::current_path(was);
    return files;
  }

  static std::string failure_of(const Snapshot& files, const std::string& path) {
    try {
      return "none, but " + files.read(path);
    } catch (const SetupError& error) {
      return error.what();
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Git, Snapshots, ::testing::Bool(),
                         [](const auto& row) { return row.param ? "Command" : "Libgit2"; });

TEST_P(Snapshots, HaveLineEndsAndKeywordsAsACommitWould) {
  sh(R"(git init -q; printf 'a text\nb ident\n' >.gitattributes; git config core.safecrlf true; printf '1\r\n' >a; cp a raw; : >empty)");
  const Snapshot files = of({}).after;
  EXPECT_EQ(files.read("a") + files.read("raw") + files.read("empty"), "1\n1\r\n");
  sh("echo '$Id: 1 $ $Id: 2 $' >b");
  EXPECT_EQ(of({}).after.read("b"), "$Id$ $Id$\n");
}

TEST_P(Snapshots, NameFilesByTheirBlobs) {
  sh("git init -q; echo a >a; echo b >b; chmod +x b; ln -s a c; save; echo b >a; touch b");
  const auto [before, after] = of({});
  EXPECT_EQ(before.entries.at("a").id + '\n', sh("git rev-parse HEAD:a"));
  EXPECT_EQ(after.entries.at("a").id, before.entries.at("b").id);
  EXPECT_EQ(after.entries.at("b").id, before.entries.at("b").id);
  EXPECT_EQ(after.entries.at("b").kind, Snapshot::Entry::Kind::Executable);
  EXPECT_EQ(after.entries.at("c").kind, Snapshot::Entry::Kind::Link);
  EXPECT_EQ(after.read("c"), "a");
}

TEST_P(Snapshots, KeepTheWorkingTreeAsItWasListed) {
  sh("git init -q; echo 1 >clean; echo 1 >edited; save; echo 2 >edited; echo 3 >new; head -c 2000000 /dev/zero >large");
  const Snapshot files = of({}).after;
  sh("echo 9 >clean; echo 9 >edited; rm new; echo 9 >>large");
  EXPECT_EQ(files.read("clean") + files.read("edited") + files.read("new"), "1\n2\n3\n");
  EXPECT_EQ(failure_of(files, "large"), "large changed while equiv was running");
}

TEST_P(Snapshots, AreReadFromSeveralThreads) {
  constexpr std::size_t kCount = 1100;
  sh(fmt::format("git init -q; for i in $(seq 0 {}); do echo $i >$i; done; save", kCount - 1));
  const Snapshot files = of({}).before;
  std::vector<std::string> paths;
  for (std::size_t i = 20; i < kCount; ++i) paths.push_back(std::to_string(i));
  files.prefetch(paths);
  parallel_for(kCount, 4, [&](std::size_t i) { EXPECT_EQ(files.read(std::to_string(i)), fmt::format("{}\n", i)); });
}

TEST_P(Snapshots, FailOnlyForTheBlobThatCannotBeRead) {
  sh(R"(git init -q; for name in a b lost damaged y z; do echo $name >$name; done
        head -c 70000000 /dev/zero >huge; save
        object() { git rev-parse HEAD:$1 | sed 's|..|.git/objects/&/|'; }
        rm -f $(object lost) $(object damaged); echo nonsense >$(object damaged))");
  const Snapshot files = of({"HEAD", "HEAD"}).after;
  files.prefetch({"a", "b", "lost", "damaged", "huge", "y", "z"});
  EXPECT_EQ(files.read("a") + files.read("b") + files.read("y") + files.read("z"), "a\nb\ny\nz\n");
  for (const std::string path : {"lost", "damaged", "huge"})
    EXPECT_THAT(failure_of(files, path), HasSubstr("cannot read " + path));
}

TEST_P(Snapshots, FetchOnlyWhatIsAskedForAndSayHowWhenTheyCannot) {
  sh("git init -q; for name in a b c; do echo $name >$name; done; save", "origin");
  sh("git clone -q --bare --filter=blob:none $ORIGIN .");
  const Snapshot files = of({"HEAD", "HEAD"}).after;
  files.prefetch({"a", "b"});
  EXPECT_EQ(sh("ls objects/pack/*.pack | wc -l"), "2\n");
  sh("mv ../origin ../away");
  EXPECT_EQ(files.read("a") + files.read("b"), "a\nb\n");
  const std::string failure = failure_of(files, "c");
  EXPECT_THAT(failure, AllOf(HasSubstr("cannot read c"), HasSubstr("partial clone")));

  sh("mv ../away ../origin");
  follow(failure);
  sh("mv ../origin ../away");
  EXPECT_EQ(of({"HEAD", "HEAD"}).after.read("c"), "c\n");
}

}  // namespace
}  // namespace equiv::testing
