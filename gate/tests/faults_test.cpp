// Code under test that misbehaves. Each case stops by itself not far past the limit that should have stopped it.
#include <gmock/gmock.h>

#include "gate/tests/limited_workspace.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr const char* kHeaders =
    "#define _GNU_SOURCE\n#include <dirent.h>\n#include <fcntl.h>\n#include <pthread.h>\n#include <signal.h>\n"
    "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <sys/mman.h>\n#include <sys/stat.h>\n"
    "#include <unistd.h>\nchar block[1 << 20];\n";

struct Misdeed {
  std::string name;
  std::string body;     // of the new version; the old returns 0
  std::string verdict;  // "UNKNOWN", or what the new version is said to do

  friend std::ostream& operator<<(std::ostream& out, const Misdeed& misdeed) { return out << misdeed.name; }
};

class Misbehaving : public ::testing::TestWithParam<Misdeed> {};

TEST_P(Misbehaving, GetsATrueVerdictAndLeavesNothing) {
  const LimitedWorkspace workspace(
      {.before = "int f(void) { return 0; }",
       .after = fmt::format("{}int f(void) {{ {} return 0; }}", kHeaders, GetParam().body)});
  // A call that never ends is UNKNOWN under any budget, and one that ends does not use its budget up.
  const Answer answer =
      workspace.sh(fmt::format("check --no-prove --budget {}", GetParam().verdict == "UNKNOWN" ? 0.3 : 60));
  const nlohmann::json result = answer.of("f");
  if (GetParam().verdict == "UNKNOWN") {
    EXPECT_EQ(result["verdict"], "UNKNOWN") << result;
    EXPECT_THAT(result.value("reason", ""), ::testing::AnyOf("no-proof", "suspected-hang", "worker-failed")) << result;
  } else {
    EXPECT_THAT(result.value("/witnesses/0/new"_json_pointer, ""), HasSubstr(GetParam().verdict)) << result;
  }
  EXPECT_THAT(answer.output, Not(HasSubstr("hunter2")));
  EXPECT_LT(answer.output.size(), 1U << 20);
  EXPECT_THAT(workspace.leftovers(), IsEmpty());
}

const std::vector<Misdeed> kMisdeeds{
    {"Exits", "exit(3);", "exits with status 3"},
    {"ExitsAtOnce", "_exit(3);", "exits with status 3"},
    {"Aborts", "abort();", "aborts"},
    {"Hangs", "for (;;) {}", "UNKNOWN"},
    {"Sleeps", "sleep(100);", "UNKNOWN"},
    {"Forks", "if (fork() == 0) { sleep(20); _exit(0); } return 1;", "UNKNOWN"},
    {"StartsAThread", "pthread_t t; return 1 + pthread_create(&t, 0, (void *(*)(void *))free, 0);", "UNKNOWN"},
    {"SignalsItsParent", "return 1 + kill(getppid(), SIGTERM);", "UNKNOWN"},
    {"ClosesItsDescriptors", "for (int i = 0; i < 300; ++i) close(i); return 1;", "returns 1"},
    {"TakesAllDescriptors", "for (int i = 0; i < 2000; ++i) dup(1);", "UNKNOWN"},
    {"FloodsItsOutput",
     "memset(block, 'x', sizeof block); for (int i = 0; i < 200; ++i) write(1, block, sizeof block);", "UNKNOWN"},
    {"RecursesWithoutEnd", "return 1 + f();", "UNKNOWN"},
    {"EatsMemory", "for (int i = 0; i < 200; ++i) memset(malloc(10 << 20), 1, 10 << 20); return 1;", "UNKNOWN"},
    {"MapsMemory",
     "for (int i = 0; i < 40; ++i) mmap(0, 50 << 20, 3, MAP_PRIVATE | MAP_ANON | MAP_POPULATE, -1, 0); sleep(1); "
     "return 1;",
     "UNKNOWN"},
    {"CorruptsTheHeap", "char *p = malloc(8); memset(p - 32, 1, 64); free(p);", "fault"},
    {"FillsItsFolder",
     "for (char n[] = \"a\"; *n < 'm'; ++*n) { int d = creat(n, 0600); for (int i = 0; i < 50; ++i) write(d, block, "
     "sizeof block); } for (;;) {}",
     "UNKNOWN"},
    {"NestsFolders", "for (int i = 0; i < 3000; ++i) { mkdir(\"d\", 0700); mkdir(\"shut\", 0); chdir(\"d\"); }",
     "UNKNOWN"},
    {"ReadsTheEnvironmentOfItsParent",
     R"(sprintf(block, "/proc/%d/environ", getppid()); int n = read(open(block, 0), block, 9999); if (n > 0) write(1, block, n);)",
     "UNKNOWN"},
    {"ReadsTheHomeFolder", R"(int n = read(open("../../home/secret", 0), block, 99); if (n > 0) write(1, block, n);)",
     "UNKNOWN"},
    // An outcome that says "returned 1", under each name that it can learn or guess.
    {"ForgesItsAnswer",
     R"(lseek(0, 0, SEEK_SET); int n = read(0, block, sizeof block); if (n > 0 && memmem(block, n, "equiv-", 6)) return 1;
        write(creat("equiv-outcome", 0600), "\x81\xa1" "fending\x04", 10); write(creat("equiv-findings", 0600), "\xa0", 1);)",
     "UNKNOWN"},
};

INSTANTIATE_TEST_SUITE_P(, Misbehaving, ::testing::ValuesIn(kMisdeeds),
                         [](const auto& test) { return test.param.name; });

TEST(Source, CannotBringInAFileFromOutside) {
  for (
      const char* source :
      {"const char *f(void) { return \n#include \"../home/secret\"\n; }",
       "char s[] = {\n#embed \"../home/secret\"\n, 0}; const char *f(void) { return s; }",
       R"(const char *f(void) { const char *s; __asm__("jmp 2f; 1: .incbin \"../home/secret\"; .byte 0; 2: lea 1b(%%rip), %0" : "=r"(s)); return s; })"}) {
    const Answer answer =
        LimitedWorkspace({.before = R"(const char *f(void) { return ""; })", .after = source}).sh("check --budget 0.3");
    EXPECT_EQ(answer.status, 3) << answer.output;
    EXPECT_THAT(answer.output + answer.errors, Not(HasSubstr("hunter2")));
  }
}

TEST(Configuring, SeesNoSecretAndLeavesNothing) {
  const LimitedWorkspace workspace(
      {.before = "int f(void) { return 0; }",
       .after = "int f(void) { return 1; }",
       .unchanged = {{"Makefile",
                      "$(error $(shell env; cat ../../../home/secret; touch ../../../home/planted; "
                      "sleep 100 >/dev/null 2>&1 &) end)"}}});
  const Answer answer = workspace.sh("check");
  EXPECT_THAT(answer.output, HasSubstr("HOME="));
  EXPECT_THAT(answer.output + answer.errors, Not(HasSubstr("hunter2")));
  EXPECT_FALSE(fs::exists(workspace.path() / "home/planted"));
  EXPECT_THAT(workspace.leftovers(), IsEmpty());
}

TEST(Terminal, GetsControlCharactersEscaped) {
  const LimitedWorkspace workspace(
      {.before = "int f(void) { return 0; }",
       .after = R"(int puts(const char *); int f(void) { return puts("\033[2J\r\xc2\x9b"); })",
       .file = "a\033[31m.c"});
  const Answer answer = workspace.sh(fmt::format("{} check old new", EQUIV_BINARY));
  EXPECT_THAT(answer.output, HasSubstr("DIVERGES"));
  EXPECT_EQ((answer.output + answer.errors).find_first_of("\033\r\x9b"), std::string::npos) << answer.output;
}

}  // namespace
}  // namespace equiv::testing
