// The sandbox under each version of Landlock, on files of the test's own. The version that equiv uses is capped.
#include <cstdlib>

#include <gmock/gmock.h>

#include "core/model/flags.h"
#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv {
namespace {

using Profile = Confinement::Profile;

// Empties its argument in every way that it can. Given a second, it also tries the calls that code under test lacks.
constexpr const char* kTruncator = R"(
  #define _GNU_SOURCE
  #include <fcntl.h>
  #include <linux/openat2.h>
  #include <sys/syscall.h>
  #include <unistd.h>
  int main(int argc, char **argv) {
    for (int access = 0; access <= O_ACCMODE; ++access) {
      openat(AT_FDCWD, argv[1], access | O_TRUNC);
      openat(AT_FDCWD, argv[1], access | O_TRUNC | O_CREAT | O_CLOEXEC, 0600);
  #ifdef SYS_open
      syscall(SYS_open, argv[1], access | O_TRUNC);
  #endif
      ftruncate(open(argv[1], access), 0);
    }
    if (argc > 2) {
      struct open_how how = {.flags = O_RDONLY | O_TRUNC};
      syscall(SYS_openat2, AT_FDCWD, argv[1], &how, sizeof how);
      truncate(argv[1], 0);
      creat(argv[1], 0600);
    }
    return open(argv[1], O_RDONLY) < 0;
  })";

class Landlock : public testing::TestWithParam<int> {
 protected:
  void SetUp() override {
    setenv("EQUIV_LANDLOCK_ABI", std::to_string(GetParam()).c_str(), 1);
    if (landlock_version() != GetParam()) GTEST_SKIP() << "this kernel's Landlock is older";
    write_file(outside_, "precious");
  }
  void TearDown() override { unsetenv("EQUIV_LANDLOCK_ABI"); }

  ProcessResult confined(Profile profile, const Flags& arguments) const {
    return run(
        {.arguments = arguments,
         .directory = folder_.path(),
         .environment = {"PATH=/usr/bin:/bin"},
         .confinement = Confinement{.writable = folder_.path(), .readable = {readable_.path()}, .profile = profile},
         .forks = true});
  }

  ScratchFolder folder_;
  ScratchFolder readable_;
  fs::path outside_ = readable_.path() / "file";
};

TEST_P(Landlock, OnlyAWritableFileCanBeEmptied) {
  const fs::path program = readable_.path() / "truncator";
  ASSERT_EQ(
      run({.arguments = {toolchain::clang(), "-w", "-fuse-ld=lld", "-o", program, "-x", "c", "-"}, .input = kTruncator})
          .errors,
      "");
  const fs::path own = folder_.path() / "own";
  for (const Profile profile : {Profile::CodeUnderTest, Profile::BuildTool}) {
    write_file(own, "scratch");
    for (const fs::path& file : {outside_, own}) {
      const ProcessResult completion =
          confined(profile, profile == Profile::BuildTool ? Flags{program, file, "all"} : Flags{program, file});
      EXPECT_TRUE(completion.succeeded()) << completion.describe();
    }
    EXPECT_EQ(read_file(outside_), "precious");
    EXPECT_EQ(read_file(own), "");
  }
}

// Unlike mv, CMake does not copy a file that it cannot rename.
TEST_P(Landlock, AToolRenamesAndLinksAcrossItsOwnFoldersOnly) {
  const ProcessResult inside = confined(
      Profile::BuildTool,
      {"/bin/sh", "-ec",
       "mkdir -p a/d b; echo made >a/x; cmake -E rename a/x b/x; ln b/x y; cmake -E rename a/d/ b/d; cat y; ls a b/d"});
  EXPECT_EQ(inside.output + inside.errors, "made\na:\n\nb/d:\n");

  confined(Profile::BuildTool, {"/bin/sh", "-c",
                                R"(ln -s "$0" out; ln -s "$0/file" file; ln "$0/file" l1; ln -L file l2; ln out/file l3
               for way in "$0" out; do cmake -E rename "$way/file" moved; cmake -E rename y "$way/file"; done)",
                                readable_.path()});
  EXPECT_EQ(read_file(outside_), "precious");
  EXPECT_EQ(fs::hard_link_count(outside_), 1);
  EXPECT_TRUE(fs::exists(folder_.path() / "y"));
}

INSTANTIATE_TEST_SUITE_P(Abi, Landlock, testing::Values(1, 2, 3), testing::PrintToStringParamName());

}  // namespace
}  // namespace equiv
