// `equiv cluster` on small folders.
#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Cluster : public Workspace, public ::testing::Test {
 protected:
  Answer cluster(const Files& files, Arguments options) const {
    write_files(repository(), files);
    options.insert(options.begin(), {"cluster", "in", "--out", "out"});
    return equiv(options);
  }

  std::string table(const std::string& name) const { return read_file(repository() / "out" / (name + ".csv")).value(); }
  std::ptrdiff_t rows(const std::string& name) const { return std::ranges::count(table(name), '\n') - 1; }
  json group(std::size_t position = 0) const {
    return json::parse(read_file(repository() / "out/report.json").value())["groups"][position];
  }
};

TEST_F(Cluster, PutsEachPairInOneFileWithFewComparisons) {
  const Answer answer = cluster({{"in/a.c", "int f(int x) { return x > 0 ? x : 0; }"},
                                 {"in/b.c", "// A copy.\nint f(int x) { return x > 0 ? x : 0; }"},
                                 {"in/c.cpp", "int f(int y) { if (y < 1) return 0; return y; }"},
                                 {"in/d.c", "int f(int x) { return x > 1 ? x : 0; }"},
                                 {"in/e.c", "int f(int x) { return x < 2 ? 0 : x; }"},
                                 {"in/f.c", "int f(int x) { return x > 0 ? x : 0 }"},
                                 {"in/g.c", "int f(int x) { __asm__(\"nop\"); return x > 0 ? x : 0; }"},
                                 {"in/other/=1.c", "int f(int x) { return 1; }"},
                                 {"in/other/2.c", "int f(int x) { return 2; }"}},
                                with_fixed_search({"--function", "f"}));
  EXPECT_EQ(answer.status, 3) << answer.errors;
  EXPECT_THAT(answer.output, HasSubstr("class 1   a.c, b.c, c.cpp\n    class 2   d.c, e.c\n    class 3   g.c\n"
                                       "    left out  f.c: it does not compile: f.c:1: expected ';'"));
  EXPECT_THAT((std::array{rows("equal"), rows("inequal"), rows("unknown")}), ElementsAre(4, 9, 9));
  EXPECT_THAT(table("equal"), HasSubstr(R"(".","a.c","b.c","duplicate")"));
  EXPECT_THAT(table("inequal"), HasSubstr(R"(".","b.c","e.c","x = 1","returns 1","returns 0")"));
  EXPECT_THAT(table("inequal"), HasSubstr(R"("other","2.c","'=1.c")"));
  EXPECT_THAT(table("unknown"), ::testing::ContainsRegex(R"("c.cpp","g.c","[1-9][0-9]+")"));
  EXPECT_EQ(group()["comparisons"], 4);
}

TEST_F(Cluster, ComparesProgramsOnTheInputsOfAFormat) {
  const auto in_c = [](const std::string& ending) {
    return "#include <stdio.h>\n#include <stdlib.h>\nint n; char s[9];\nint main(void) { scanf(\"%d%s\", &n, s); " +
           ending + " }";
  };
  const Answer answer =
      cluster({{"format", "int(1,100)\nstring(2,8)\n"},
               {"in/a.c", in_c(R"(printf("%d %s\n", n, s);)")},
               {"in/b.c", in_c(R"(int m = n; printf("%d %s\n", m, s); return 0;)")},
               {"in/c.c", in_c(R"(printf("%d %s\n", n, s); return n == 77;)")},
               {"in/d.c", in_c(R"(fputs("note", stderr); printf("%d %s\n", n > 100 ? 0 : n, s); exit(0);)")},
               {"in/e.cpp",
                "#include <iostream>\n#define int long long\nsigned main() { std::ios::sync_with_stdio(false); int n; "
                "std::string s; std::cin >> n >> s; std::cout << n << ' ' << s << '\\n'; }"},
               {"in/f.cpp", "#include <cstdio>\nstruct Last { ~Last() { std::puts(\"bye\"); } } last; int main() {}"}},
              with_fixed_search({"--input-format", "format"}));
  EXPECT_THAT(answer.output, HasSubstr("class 1   a.c, b.c\n")) << answer.errors;
  EXPECT_THAT(answer.output, HasSubstr("f.cpp: it may read, print or exit before main or after it"));
  EXPECT_THAT(table("inequal"),
              HasSubstr(R"("c.c","e.cpp","""77\naa\n""","exits with status 1","exits with status 0")"));
  EXPECT_EQ(rows("inequal"), 4) << table("inequal");
}

TEST_F(Cluster, PairsArgumentsAndOutputsInAnyOrder) {
  const Files files{{"in/a.c", "unsigned f(unsigned a, unsigned b) { return a - b; }"},
                    {"in/b.c", "unsigned f(unsigned y, unsigned x) { return x - y; }"},
                    {"in/c.c", "void f(unsigned *out, char spare, unsigned p, unsigned q) { *out = q - p; }"},
                    {"in/d.c", "unsigned f(unsigned a, unsigned b) { return a | b; }"}};
  cluster(files, {"--function", "f"});
  EXPECT_EQ(rows("equal"), 0);
  EXPECT_EQ(cluster(files, {"--function", "f", "--any-order"}).status, 0) << table("unknown");
  EXPECT_THAT(table("equal"), HasSubstr(R"("a.c","b.c","proved","a = x, b = y, result = result")"));
  EXPECT_THAT(table("equal"), HasSubstr(R"("a.c","c.c","proved","a = q, b = p, result = out; free: spare")"));
  EXPECT_EQ(rows("inequal"), 3);
}

TEST_F(Cluster, NamesTheCauseOfEachRefusal) {
  EXPECT_THAT(cluster({{"in/notes.txt", ""}}, {}).errors, HasSubstr("there is no C or C++ source in"));
  EXPECT_THAT(cluster({{"format", "int(1,2)\nreal(0,1)"}}, {"--input-format", "format"}).errors,
              HasSubstr("format:2: expected int(LEAST,MOST)"));
  EXPECT_THAT(cluster({{"format", "int(2,1)"}}, {"--input-format", "format"}).errors, HasSubstr("the wrong way round"));
}

}  // namespace
}  // namespace equiv::testing
