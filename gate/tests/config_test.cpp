// equiv.toml.
#include "gate/tests/history.h"

namespace equiv::testing {
namespace {

using Config = History;

std::string branches(int narrow, int wide) {
  return "int g(void) { return " + std::to_string(narrow) + "; }\n#ifdef WIDE\nint f(void) { return " +
         std::to_string(wide) + "; }\n#endif\n";
}

TEST_F(Config, NamesTheLineAndTheCauseOfEachMistake) {
  commit({{"a.c", ""}});
  const std::map<std::string, std::string> causes{
      {"[build]\n\nflgas = []", "equiv.toml:3: unknown key 'flgas'; the nearest valid key is 'flags'"},
      {"[biuld]", "equiv.toml:1: unknown key 'biuld'; the nearest valid key is 'build'"},
      {"flags = []", "'flags', under [build]"},
      {"[[configuration]]\nnmae = 'a'", "equiv.toml:2: unknown key 'nmae'; the nearest valid key is 'name'"},
      {"[build]\nflags = '-DX'", "equiv.toml:2: 'flags' must be a list of strings"},
      {"[build]\nflags = ['-DX -DY']", "holds several flags"},
      {"[build]\nflags = ['X=1']", "'X=1' is not a compiler flag"},
      {"[build]\nlibraries = ['-Wl,--plugin=x']", "is not a library"},
      {"[build]\nsystem = 'scons'", "use one of auto, compile-commands, cmake"},
      {"[build]\nsystem = 'cmake'", "its files are not there"},
      {"[configuration]\nname = 'a'", "[[configuration]]"},
      {"[[configuration]]\nname = 'a'\n[[configuration]]\nname = 'a'", "equiv.toml:3: there are two configurations"},
      {"version = 2\nnew-key = 1", "needs a later equiv"},
      {"\n[build", "equiv.toml:2: "}};
  for (const auto& [text, cause] : causes) {
    write_files(repository(), {{"equiv.toml", text}});
    const Answer answer = diff({});
    EXPECT_EQ(answer.status, 2) << text;
    EXPECT_THAT(answer.errors, HasSubstr(cause));
  }
}

// Every key of version 1, as Windows saves it. Later releases must go on reading this.
TEST_F(Config, OfTheFirstVersionIsRead) {
  const Answer answer = between(
      {{"equiv.toml",
        "\xef\xbb\xbfversion = 1\r\n[build]\r\nsystem = 'layout'\r\ncompile-commands = ''\r\nflags = ['-I', 'x']\r\n"
        "c-flags = ['-DC=1']\r\ncxx-flags = ['-DC=2']\r\nlibraries = ['m']\r\ndrop-flags = []\r\noptions = []\r\n"
        "[files]\r\ninclude = ['contrib\\mine/']\r\nexclude = ['old/*.c']\r\n[[configuration]]\r\nname = 'only'\r\n"},
       {"x/n.h", "#define N 10"},
       {"y/n.h", "#define N 20"},
       {"contrib/mine/a.c", "#include <n.h>\nint f(void) { return N + C; }"},
       {"old/b.c", "int g(void) { return 1; }"}},
      {{"contrib/mine/a.c", "int f(void) { return 0; }"}, {"old/b.c", "int g(void) { return 2; }"}});
  EXPECT_EQ(answer.of("f")["witnesses"][0]["old"], "returns 11");
  EXPECT_THAT(answer.report()["skipped"], ElementsAre("old/b.c"));
}

TEST_F(Config, CanNameTheConfigurationThatCompilesABranch) {
  EXPECT_EQ(between({{"a.c", branches(1, 1)}}, {{"a.c", branches(2, 2)}}).report()["unchecked"].size(), 1);
  write_files(
      repository(),
      {{"equiv.toml", "[[configuration]]\nname = 'plain'\n[[configuration]]\nname = 'wide'\nflags = ['-DWIDE']"}});
  const Answer answer = diff();
  EXPECT_THAT(answer.verdicts(), ElementsAre("g DIVERGES", "f DIVERGES"));
  EXPECT_EQ(answer.of("f")["configuration"], "wide");
  EXPECT_THAT(answer.report()["unchecked"], IsEmpty());
}

TEST_F(Config, IsNoChangeWhenItIsAddedOrMended) {
  const std::string sound = "build.flags = ['-DN=2']";
  EXPECT_EQ(
      between({{"a.c", "#ifndef N\n#define N 1\n#endif\nint f(void) { return N; }"}}, {{"equiv.toml", sound}}).status,
      0);
  const Answer mended = between({{"equiv.toml", "build.flag = ['-DN=2']"}}, {{"equiv.toml", sound}});
  EXPECT_EQ(mended.status, 0);
  EXPECT_THAT(mended.report()["notes"], Contains(HasSubstr("the old version's equiv.toml:1")));
}

TEST_F(Config, CannotMakeClangLoadOrWriteAnything) {
  const fs::path written = path() / "written";
  between({{"a.c", "int f(void) { return 1; }"},
           {"equiv.toml", "build.flags = ['-MD', '-MF', '" + written.string() + "']"}},
          {{"a.c", "int f(void) { return 2; }"}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("f DIVERGES"));
  EXPECT_FALSE(fs::exists(written));
}

}  // namespace
}  // namespace equiv::testing
