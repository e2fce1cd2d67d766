// Differences that the fuzzer must find by itself, and the words in which it must tell of them.
#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;

struct Difference {
  std::string name;
  Sources sources;
  std::string kind;
  std::string input;  // each of these three is part of what the report says
  std::string before;
  std::string after;
};

class Witnesses : public ::testing::TestWithParam<Difference> {};

TEST_P(Witnesses, AreFoundShrunkAndReplayed) {
  const Difference& expected = GetParam();
  const Answer answer =
      Workspace().check(expected.sources, with_fixed_search({"--no-prove", "--function", "f"}, kManyCalls));
  const nlohmann::json result = answer.of("f");
  ASSERT_EQ(result["verdict"], "DIVERGES") << result;
  EXPECT_EQ(answer.status, 1);
  EXPECT_EQ(result["kind"], expected.kind);
  EXPECT_THAT(result["witnesses"][0]["input"], HasSubstr(expected.input));
  EXPECT_THAT(result["witnesses"][0]["old"], HasSubstr(expected.before));
  EXPECT_THAT(result["witnesses"][0]["new"], HasSubstr(expected.after));
}

const Flags kLibc{"-include", "stdlib.h", "-include", "string.h", "-include", "stdio.h", "-include", "errno.h"};

Sources c(std::string before, std::string after) {
  return {.before = std::move(before), .after = std::move(after), .flags = kLibc};
}

const Difference kDifferences[] = {
    {"boundary", c("int f(int x) { return x > 9000; }", "int f(int x) { return x >= 9000; }"), "result", "x = 9000",
     "returns 0", "returns 1"},
    {"no_branches_at_all", c("double f(double x) { return x; }", "double f(double x) { return x * 3; }"), "result",
     "x = 1.0", "1.0", "3.0"},
    {"flags_with_a_named_union",
     c("enum e { R = 1, W = 2, RW = R | W, X = 4 }; int f(enum e x) { return (x & R) && (x & X); }",
       "enum e { R = 1, W = 2, RW = R | W, X = 4 }; int f(enum e x) { return 0; }"),
     "result", "x = R | X", "1", "0"},
    {"flags_that_are_only_joined",
     c("enum e { R = 1, W = 2 }; int f(enum e x) { return x == (R | W); }",
       "enum e { R = 1, W = 2 }; int f(enum e x) { return 0; }"),
     "result", "x = R | W", "1", "0"},
    {"equal_arguments", c("int f(int a, int b) { return a == b && a != 0; }", "int f(int a, int b) { return 0; }"),
     "result", "a = 1, b = 1", "1", "0"},
    {"empty_buffer",
     c("int f(const int *a, int n) { return n ? a[0] : 0; }",
       "int f(const int *a, int n) { int v = a[0]; return n ? v : 0; }"),
     "new-fault", "a = {}, n = 0", "0", "out of bounds"},
    {"number_that_is_no_length",
     c(R"(void f(int n, char *s) { sprintf(s, "%d", n); })", R"(void f(int n, char *s) { sprintf(s, "%u", n); })"),
     "result", "n = -1", "-1", "4294967295"},
    {"write_to_a_global_dropped", c("int total; void f(int x) { total = x; }", "int total; void f(int x) {}"), "result",
     "x = 1", "total = 1", "total = 0"},
    {"no_character",
     c("#include <ctype.h>\nint f(int c) { return isdigit(c) != 0; }", "int f(int c) { return c >= 48 && c < 58; }"),
     "fixed-fault", "c = ", "faults", "0"},
    {"static_function", c("static int f(char c) { return c == 'q'; }", "static int f(char c) { return 0; }"), "result",
     "c = 'q'", "1", "0"},
    {"negative_zero", c("double f(double x) { return x; }", "double f(double x) { return x + 0.0; }"), "result",
     "x = -0.0", "-0.0", "returns 0.0"},
    {"not_a_number", c("_Bool f(float x) { return x < 1; }", "_Bool f(float x) { return !(x >= 1); }"), "result",
     "x = NAN", "false", "true"},
    {"enumerators_swapped",
     c("enum e { A, B }; int f(enum e x) { return x; }", "enum e { B, A }; int f(enum e x) { return x; }"), "result",
     "x = B", "returns 1", "returns 0"},
    {"flags_combined",
     c("enum e { R = 1, W = 2, X = 4 }; int f(enum e x) { return x & W; }",
       "enum e { R = 1, W = 2, X = 4 }; int f(enum e x) { return x == W ? 2 : 0; }"),
     "result", " | ", "2", "0"},
    {"fields_swapped",
     c("struct s { int a, b; }; int f(struct s v) { return v.a; }",
       "struct s { int b, a; }; int f(struct s v) { return v.b; }"),
     "result", "v = {.b = ", "", ""},
    {"bit_field",
     c("struct s { unsigned a : 3; int b : 4; }; void f(struct s *p) { p->b = -1; }",
       "struct s { unsigned a : 3; int b : 4; }; void f(struct s *p) { p->b = 7; }"),
     "result", "p = &{.a = 0, .b = 0}", "*p = {.a = 0, .b = -1}", ".b = 7"},
    {"string", c(R"(int f(const char *s) { return !strcmp(s, "release-9"); })", "int f(const char *s) { return 0; }"),
     "result", R"(s = "release-9")", "1", "0"},
    {"pointer_into_an_argument",
     c("const char *f(const char *s) { return strchr(s, '/'); }",
       "const char *f(const char *s) { return strrchr(s, '/'); }"),
     "result", R"(s = "//")", "returns s", "returns s + 1"},
    {"returned_string", c(R"(char *f(void) { return strdup("a"); })", R"(char *f(void) { return "b"; })"), "result",
     "no arguments", R"("a")", R"("b")"},
    {"output", c("void f(int *out) { *out = 5; }", "void f(int *out) { *out = 6; }"), "result", "out = &0", "*out = 5",
     "*out = 6"},
    {"output_of_no_stated_size",
     c(R"(void f(char *out) { strcpy(out, "ab"); })", R"(void f(char *out) { memcpy(out, "ab", 2); })"), "result",
     "room to spare", R"("ab\x00")", R"("ab\xa5")"},
    {"checksum_behind_a_signature",
     c(R"(int f(const unsigned char *b, size_t n) { return n == 6 && !memcmp(b, "EQ", 2) && (b[2] ^ b[3] ^ b[4]) == b[5] && b[3] == 200 && b[4] == 77; })",
       "int f(const unsigned char *b, size_t n) { return 0; }"),
     "result", "{69, 81, ", "1", "0"},
    {"range",
     c("int f(const int *at, const int *end) { int s = 0; while (at != end) s |= *at++; return s; }",
       "int f(const int *at, const int *end) { int s = 0; while (at != end) s ^= *at++; return s; }"),
     "result", "}, end = at + 2", "returns", "returns 0"},
    {"null_where_it_was_tested", c("int f(const int *p) { return p ? *p : 0; }", "int f(const int *p) { return *p; }"),
     "new-fault", "p = NULL", "0", "null dereference at lib.c:1"},
    {"overrun_of_whole_words",
     c("int f(const char *p, size_t n) { int s = 0; for (size_t i = 0; i < n / 4; i++) s ^= p[4 * i + 3]; return s; }",
       "int f(const char *p, size_t n) { int s = 0; for (size_t i = 0; i < (n + 1) / 4; i++) s ^= p[4 * i + 3]; return "
       "s; }"),
     "new-fault", "n = ", "returns", "read out of bounds"},
    {"overrun_by_a_wrong_element_size",
     c("void f(int *p, size_t n) { memset(p, 0, n * sizeof *p); }",
       "void f(int *p, size_t n) { memset(p, 0, n * sizeof p); }"),
     "new-fault", "n = 1", "", "write out of bounds"},
    {"overrun_of_a_capacity",
     c("void f(char *b, size_t len, size_t cap) { if (len < cap) b[len] = 0; }",
       "void f(char *b, size_t len, size_t cap) { if (len <= cap) b[len] = 0; }"),
     "new-fault", "len = 0, cap = 0", "", "write out of bounds"},
    {"overrun_by_one",
     c("int f(const char *b, int n) { return n > 0 && b[n - 1] > 127; }",
       "int f(const char *b, int n) { return b[n] > 127; }"),
     "new-fault", R"(b = "", n = 0)", "0", "read out of bounds"},
    {"overflow_in_a_library_call",
     c(R"(int f(const char *s) { char b[4]; return sscanf(s, "%s", b); })",
       R"(int f(const char *s) { char b[4]; return sscanf(s, "%3s", b); })"),
     "fixed-fault", R"(s = "aaaa")", "write out of bounds", "returns 1"},
    {"double_free",
     c("int f(int x) { return 0; }", "int f(int x) { char *p = malloc(1); free(p); if (x == 3) free(p); return 0; }"),
     "new-fault", "x = 3", "0", "double free"},
    {"uninitialised", c("int f(int x) { return 1; }", "int f(int x) { int r; if (x) r = 1; return r; }"), "new-fault",
     "x = 0", "1", "uninitialised"},
    {"a_result_outranks_a_fault", c("int f(int x) { return x == 7001 ? 3 : 0; }", "int f(int x) { return 0 / x; }"),
     "result", "x = 7001", "3", "0"},
    {"past_a_shared_fault",
     c("int f(int x) { int a[4] = {0}; return a[x]; }", "int f(int x) { int a[4] = {0, 0, 1}; return a[x]; }"),
     "result", "x = 2", "0", "1"},
    {"past_a_shared_hang",
     c("int f(int x) { if (x & 1) for (;;) {} return x == 500; }", "int f(int x) { while (x & 1) {} return 0; }"),
     "result", "x = 500", "1", "0"},
    {"after_a_long_loop",
     c("unsigned f(unsigned n) { unsigned s = 0; while (n) s += n--; return s; }",
       "unsigned f(unsigned n) { return n * (n + 1) / 2; }"),
     "result", "n = ", "", ""},
    {"state_is_put_back",
     c("static int n; int f(int x) { return n++ + (x == 777); }",
       "static int n; int f(int x) { n += 2; return n - 2; }"),
     "result", "x = 777", "1", "0"},
    {"public_global", c("int total; void f(int x) { total |= x; }", "int total; void f(int x) { total = x; }"),
     "result", "global total = 1", "total = 1", "total = 0"},
    {"exported_table", c("const int f[] = {1, 2};", "const int f[] = {1, 3};"), "result", "", "f = {1, 2}",
     "f = {1, 3}"},
    {"errno_of_libm",
     c("#include <math.h>\nint f(signed char x) { return x < 0 ? 0 : sqrt(x); }",
       "#include <math.h>\nint f(signed char x) { double r = sqrt(x); return x < 0 ? 0 : r; }"),
     "result", "", "errno = 0", "errno = EDOM"},
    {"error_number", c("void f(void) { errno = EINVAL; }", "void f(void) { errno = ERANGE; }"), "result", "",
     "errno = EINVAL", "errno = ERANGE"},
    {"printing", c(R"(void f(int x) { printf("%d", x); })", R"(void f(int x) { printf("%u", x); })"), "result",
     "x = -1", R"(stdout gets "-1")", "4294967295"},
    {"exit_status", c("void f(void) { exit(1); }", "void f(void) { abort(); }"), "result", "", "exits with status 1",
     "aborts"},
    {"inline_with_no_external_definition", c("inline int f(int x) { return 1; }", "inline int f(int x) { return 2; }"),
     "result", "x = 0", "1", "2"},
    {"exception",
     {.before = "#include <stdexcept>\nvoid f(int& x) { if (x == 4) throw std::out_of_range(\"big\"); }",
      .after = "void f(int& x) {}",
      .file = "lib.cpp"},
     "result",
     "x = &4",
     "throws std::out_of_range(\"big\")",
     "returns"},
    {"inline_functions_are_not_shared",
     {.before = "inline int g() { return 1; } int f() { return g(); }",
      .after = "inline int g() { return 2; } int f() { return g(); }",
      .file = "lib.cpp"},
     "result",
     "",
     "1",
     "2"},
};

INSTANTIATE_TEST_SUITE_P(FuzzLoop, Witnesses, ::testing::ValuesIn(kDifferences),
                         [](const auto& test) { return test.param.name; });

TEST(Suspects, IncludeAFunctionWhoseCodeIsTheSameButWhoseFieldHasMoved) {
  const auto version = [](const std::string& fields, const std::string& first) {
    return "#include <stdlib.h>\n#include \"pair.h\"\nstruct pair { int " + fields + "; };\n" +
           "struct pair *pair_new(void) { return calloc(1, sizeof(struct pair)); }\n" +
           "void pair_set(struct pair *p, int x) { p->a = x; }\n" + "int pair_get(const struct pair *p) { return p->" +
           first + "; }";
  };
  const nlohmann::json result = Workspace()
                                    .check({.before = version("a, b", "a"),
                                            .after = version("b, a", "b"),
                                            .unchanged = {{"pair.h", "struct pair;"}}},
                                           {"--no-prove", "--function", "pair_set"})
                                    .of("pair_set");
  ASSERT_EQ(result["verdict"], "DIVERGES") << result;
  EXPECT_EQ(result["witnesses"][0].value("other_suspects", nlohmann::json()), nlohmann::json({"pair_get"})) << result;
}

TEST(Models, GoToReplayAndFindOneInputInTwoToTheSixtyFour) {
  const std::string mix =
      "static unsigned long mix(unsigned long h) { h ^= h >> 30; h *= 0x9e3779b97f4a7c15; return h ^ (h >> 27); }\n";
  const nlohmann::json result =
      Workspace()
          .check({.before = mix + "int f(unsigned long k) { return mix(k) == 0x0123456789abcdef; }",
                  .after = mix + "int f(unsigned long k) { return 0; }"},
                 with_ample_time({"--no-hunt"}))
          .of("f");
  ASSERT_EQ(result["verdict"], "DIVERGES") << result;
  std::uint64_t mixed = std::stoull(result["witnesses"][0]["input"].get<std::string>().substr(4));
  mixed = (mixed ^ (mixed >> 30)) * 0x9e3779b97f4a7c15;
  EXPECT_EQ(mixed ^ (mixed >> 27), 0x0123456789abcdefU);
}

}  // namespace
}  // namespace equiv::testing
