// `equiv explain` on small sources. Each summary is stated whole, as its reader sees it.
#include <gmock/gmock.h>

#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;

struct Example {
  std::string name;
  std::string source;
  std::string summary;  // its statements, parted by spaces
  Arguments options;
  std::string file = "lib.c";

  friend std::ostream& operator<<(std::ostream& out, const Example& example) { return out << example.name; }
};

Answer explain(const std::string& file, const std::string& source, Arguments options) {
  const Workspace workspace;
  write_file(workspace.repository() / file, source);
  options.insert(options.begin(), {"explain", file, "--function", "f"});
  return workspace.equiv(options);
}

class Explained : public ::testing::TestWithParam<Example> {};

TEST_P(Explained, ReadsAsStated) {
  Arguments options = GetParam().options;
  append(options, {"--format", "json", "--budget", "60"});
  const Answer answer = explain(GetParam().file, GetParam().source, options);
  ASSERT_EQ(answer.status, 0) << answer.output << answer.errors;
  const nlohmann::json report = answer.report();
  std::string summary;
  for (const nlohmann::json& statement : report["summaries"][0]["statements"])
    summary += (summary.empty() ? "" : " ") + statement["text"].get<std::string>();
  EXPECT_EQ(summary, GetParam().summary);
}

const std::string kSquares =
    "unsigned f(unsigned b, int n) { unsigned s = 0; for (int i = 0; i != n; i++) s += b * b; return s; }";

// clang-format off
const std::vector<Example> kExamples{
  {"Cases", "int f(int x) { int k = 2 * 5; if (x > k) { if (x < 3) return 99; return k; } return x < 0 ? 0 : x; }",
   "if (x > 10) return 10; if (x < 0) return 0; return x;"},
  {"SharedParts", "unsigned f(unsigned a, unsigned b) { unsigned m = (a ^ b) * 31 + (a >> 3); return m ^ (m << 7); }",
   "unsigned t1; t1 = (a >> 3) + 31 * (a ^ b); return t1 ^ (t1 << 7);"},
  {"TuplesAndLambdas", "#include <tuple>\nstatic auto pair(unsigned x) { return std::make_tuple(x, x + 1); }\n"
   "template <class F> unsigned with(F g, unsigned a) { return g(pair(a)); }\n"
   "unsigned f(unsigned a) { return with([](std::tuple<unsigned, unsigned> t) { return std::get<0>(t) + std::get<1>(t); }, a); }",
   "return 2 * a + 1;", {}, "lib.cpp"},
  {"FunctionAsArgument", "static unsigned square(unsigned x) { return x * x; }\n"
   "static unsigned twice(unsigned (*g)(unsigned), unsigned x) { return g(x) + g(x + 1); }\n"
   "unsigned f(unsigned a) { return twice(square, a); }", "return a * a + (a + 1) * (a + 1);"},
  {"FixedArgument", kSquares, "return 3 * (b * b);", {"--arg", "n=3"}},
  {"OpenLoop", kSquares, "int i; unsigned s; s = 0; i = 0; while (n != i) { if (add_overflows(i, 1)) fault(\"signed overflow\"); "
   "s = b * b + s; i = i + 1; } return s;"},
  {"EscapingObject", "#include <stdlib.h>\nstruct point { int x, y; };\n"
   "struct point *f(int a) { struct point *p = malloc(sizeof *p); p->x = a; p->y = 7; return p; }",
   "struct point *r1; r1 = malloc(8); r1->x = a; r1->y = 7; return r1;"},
  {"StructByValue", "struct point { int x, y; }; struct point f(struct point p) { return (struct point){p.y, p.x}; }",
   "return (struct point){.x = p.y, .y = p.x};"},
  {"Writes", "unsigned calls; void f(int *a, int *b) { int t = *a; *a = b[1]; b[1] = t; ++calls; }",
   "int t1; t1 = *a; *a = b[1]; b[1] = t1; calls = calls + 1;"},
  {"Method", "class Meter { unsigned used; public: void f(unsigned n); }; void Meter::f(unsigned n) { used += n; }",
   "this->used = n + this->used;", {}, "lib.cpp"},
  {"Effects", "int beep(int); void done(const char *); int f(int b) { int r = 0; if (b > 9) r = beep(7); done(\"end\"); return r; }",
   "int r1; if (b > 9) r1 = beep(7); done(\"end\"); if (b > 9) return r1; return 0;"},
  {"Faults", "int f(int a, unsigned b) { int x; if (a) x = 100u / b; return x; }",
   "if (a != 0 && b == 0) fault(\"bad division\"); if (a == 0) fault(\"uninitialised value\"); return 100 / b;"},
  {"Floats", "#include <math.h>\ndouble f(double x, int n) { return x < 0 ? -x : sqrt(x) * n + 0.5; }",
   "if (x < 0.0) return -x; return sqrt(x) * (double)n + 0.5;"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(, Explained, ::testing::ValuesIn(kExamples), [](const auto& test) { return test.param.name; });

TEST(Explain, PrintsTextUnderItsProjectsFlags) {
  const Workspace workspace;
  workspace.commit({{"include/step.h", "#define STEP 4\nunsigned next(unsigned);"},
                    {"src/next.c", "#include \"step.h\"\nunsigned next(unsigned x) { return x + STEP; }"},
                    {"src/f.c", "#include \"step.h\"\nunsigned f(unsigned x, int n) { return next(x) * n; }"}});
  EXPECT_EQ(workspace.equiv({"explain", "src/f.c", "--function", "f", "--arg", "n=2"}).output,
            "// src/f.c:2, with n = 2\nunsigned int f(unsigned int, int) {\n  return (x + 4) * 2;\n}\n");
}

TEST(Explain, NamesTheCauseOfEachRefusal) {
  EXPECT_THAT(explain("lib.c", kSquares, {"--arg", "m=3"}).errors, HasSubstr("f has no argument m; it has b, n"));
  EXPECT_THAT(explain("lib.c", kSquares, {"--arg", "b=-1"}).errors, HasSubstr("'-1' is not a value of b"));
  EXPECT_THAT(explain("lib.c", "int g;", {}).errors, HasSubstr("lib.c defines no function f"));
  EXPECT_THAT(explain("lib.c", "int f( {", {}).errors, HasSubstr("lib.c:1: expected"));
  const Answer odd =
      explain("lib.c", "int f(int n) { if (n & 1) goto in; while (n > 9) { n /= 2; in: n /= 3; } return n; }", {});
  EXPECT_EQ(odd.status, 3);
  EXPECT_THAT(odd.output, HasSubstr("no summary: it jumps into the middle of a loop"));
}

TEST(Explain, ShowsBothVersionsOfWhatIsNotProved) {
  const Workspace workspace;
  workspace.commit({{"a.c", "int f(int x) { return x > 9 ? 9 : x; }\nint g(int x) { return x | 1; }"}});
  workspace.commit({{"a.c", "int f(int x) { return x > 8 ? 8 : x; }\nint g(int x) { return 1 | x; }"}});
  EXPECT_THAT(workspace.equiv({"diff", "HEAD~1", "--explain"}).output,
              HasSubstr("explain old                    new\n"
                        "            if (x > 9) return 9; | if (x > 8) return 8;\n"
                        "            return x;              return x;\n"));
  const Answer answer = workspace.diff({"HEAD~1", "--explain"});
  EXPECT_EQ(answer.of("f")["summaries"]["new"][0], "if (x > 8) return 8;");
  EXPECT_FALSE(answer.of("g").contains("summaries"));
}

}  // namespace
}  // namespace equiv::testing
