// Which libraries are chosen for a function's symbols.
#include "harness/modules/libraries.h"

#include <gmock/gmock.h>

#include "core/system/process.h"
#include "core/system/toolchain.h"

namespace equiv::harness {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

class Libraries : public ::testing::Test {
 protected:
  fs::path add(const std::string& name, const std::string& source) const {
    fs::path file = root_.path() / name;
    const Flags arguments{toolchain::clang(), "-shared", "-fuse-ld=lld", "-xc", "-", "-o", file};
    EXPECT_TRUE(run({.arguments = arguments, .input = source}).succeeded());
    return file;
  }

  Flags chosen(std::set<std::string> symbols, Flags build_flags = {}, const Flags& user_flags = {}) const {
    const auto unit = std::make_shared<Unit>(Unit{.root = root_.path(), .link_flags = std::move(build_flags)});
    Flags names;
    for (const Library& library : libraries_for({.units = {unit}, .system_symbols = std::move(symbols)}, user_flags))
      names.push_back(library.file.filename());
    return names;
  }

  ScratchFolder root_;
};

TEST_F(Libraries, AreNoneForCAndCxx) {
  EXPECT_THAT(chosen({"getenv", "atexit", "erf", "_Znwm", "__divti3", "__dso_handle"}, {"-lz"}), IsEmpty());
}

TEST_F(Libraries, ThatTheBuildNamesAreTakenOnlyIfNeeded) {
  add("liba.so", "int a;");
  add("libb.so", "int b;");
  const fs::path c = add("libc1.so", "int c;");
  write_file(root_.path() / "libjunk.so", "not a library");
  EXPECT_THAT(chosen({"b", "c"}, {"-lmissing", "-ljunk", "-la", "-l", "b", "/no/such.so", c, "-pthread", "-L."}),
              ElementsAre("libb.so", "libc1.so"));
}

TEST_F(Libraries, AreFoundThroughLinkerScripts) {
  add("libreal.so.1", "int a;");
  write_file(root_.path() / "liba.so", "INPUT(libreal.so.1 -la)\n");
  EXPECT_THAT(chosen({"a"}, {"-L", ".", "-la"}), ElementsAre("libreal.so.1"));
}

TEST_F(Libraries, ComeFromTheUserThenTheBuildThenTheSystem) {
  const fs::path users = add("libuser.so", "int crc32;");
  const fs::path builds = add("libbuild.so", "int crc32;");
  EXPECT_THAT(chosen({"crc32"}, {builds}, {users}), ElementsAre("libuser.so"));
  EXPECT_THAT(chosen({"crc32"}, {builds}), ElementsAre("libbuild.so"));
  EXPECT_THAT(chosen({"crc32"}), ElementsAre(StartsWith("libz.so")));
}

TEST_F(Libraries, AreNotGuessedAmongSeveral) {
  if (!fs::exists("/usr/include/ncurses.h")) GTEST_SKIP() << "ncurses, with its two builds, is not installed";
  EXPECT_THAT([&] { chosen({"initscr"}); }, ::testing::ThrowsMessage<ObstacleError>(
                                                ::testing::AllOf(HasSubstr("initscr"), HasSubstr(" or -lncursesw"))));
  EXPECT_THAT(chosen({"initscr"}, {"-lncursesw"}), ElementsAre(StartsWith("libncursesw.so")));
}

}  // namespace
}  // namespace equiv::harness
