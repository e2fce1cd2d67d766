// From source to the facts about its inputs. Nothing is run.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "core/contract/derive.h"
#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

struct Row {
  std::string source;  // a comment, or whole code that declares f
  std::string facts;
};

std::string facts_in(const Project& project, const std::string& name) {
  const Subject subject = project.subject(name);
  const auto derived = contract::derive({subject, subject});
  if (const auto* obstacle = std::get_if<Obstacle>(&derived)) return obstacle->detail;
  std::vector<std::string> claims;
  for (const Form& form : std::get<Contract>(derived).forms) {
    for (const InputFact& fact : form.facts) claims.push_back(claim_of(fact));
  }
  return fmt::to_string(fmt::join(claims, "; "));
}

// Each row has a namespace, so that all are parsed at once.
void expect_facts(const std::vector<Row>& rows, std::string_view after_each = "") {
  std::string text = "#include <assert.h>\n#include <time.h>\n#define MAX_N (64U)\nenum { kLimit = 9 };\n";
  for (std::size_t i = 0; i < rows.size(); ++i)
    text += fmt::format("namespace n{} {{\n{}\n{}\n}}\n", i, rows[i].source, after_each);
  const Project project({{"lib.cpp", text}});
  for (std::size_t i = 0; i < rows.size(); ++i)
    EXPECT_EQ(facts_in(project, fmt::format("n{}::f", i)), rows[i].facts) << rows[i].source;
}

constexpr std::string_view kFunction = "int f(const int *v, int n, int lo, int hi) { return v[n - 1] + lo + hi; }";

TEST(Facts, CommentsThatCanBeRead) {
  expect_facts(
      {{"/* n must be > 0. */", "0 < n"},
       {"// Requires lo <= hi.", "lo <= hi"},
       {"/// \\pre `n` is at most MAX_N", "n <= 64"},
       {"// REQUIRES: 0 <= lo < kLimit && hi != 0", "0 <= lo; lo < 9; hi != 0"},
       {"/** @param lo must not be negative\n * @param hi the month, 1..12 */", "0 <= lo; 1 <= hi; hi <= 12"},
       {"/** @param lo an index in [0, n) */", "0 <= lo; lo < n"},
       {"// lo and hi must be positive.", "0 < lo; 0 < hi"},
       {"// lo must be between -5 and 5.", "-5 <= lo; lo <= 5"},
       {"// hi must be a power of two; lo has to be a multiple of 8.", "hi is a power of two; lo is a multiple of 8"},
       {"// The array must be sorted in descending order.", "v is sorted in descending order"},
       {"/// @pre v is sorted in ascending order.", "v is sorted"},
       {"// v must hold at least two elements, and must not be NULL.", "2 <= the length of v; v is not null"},
       {"// The hi provided MUST be MAX_N.", "64 <= hi; hi <= 64"},
       {"// v must be allocated and readable.", "v is not null"},
       {"// v must not be empty.", "0 < the length of v"}},
      kFunction);
}

TEST(Facts, CommentsThatCannot) {
  expect_facts({{"// hi must be prime.", "a precondition on hi"},
                {"// v must hold only digits from 0 to 9.", "a precondition on v"},
                {"/// @pre lo + hi < 100", "a precondition on lo and hi"},
                {"// hi must be less than the number of rows.", "a precondition on hi"},
                {"// The result is undefined if hi is 0.", "a precondition on hi"}},
               kFunction);
}

TEST(Facts, CommentsThatStateNoPrecondition) {
  expect_facts({{"// Returns a number from 0 to 9. The caller must free nothing.", ""},
                {"// hi must be positive, otherwise -1 is returned.", ""},
                {"// hi must be positive. Throws if hi is not.", ""},
                {"/// @param hi values above 100 saturate", ""},
                {"/// @param v the numbers to be sorted", ""},
                {"// The output must be sorted.", ""},
                {"// v must be allocated by malloc.", ""},
                {"// Must not be called from within a handler.", ""},
                {"// This requires O(n) time. It requires hi to do its work.", ""},
                {"int g(int hi);\n// hi must be positive.\n", ""},
                {"// v must stay alive, and v must point to enough memory.", ""}},
               kFunction);
}

TEST(Facts, WhereCommentsStand) {
  expect_facts({{"int f(int x);  // x must be > 1.\nint g(int x);\nint f(int x) { return x; }", "1 < x"},
                {"int f(int x);\n/* x must be > 2. */\n\nint g(int x);\nint f(int x) { return x; }", "2 < x"},
                {"int f(int x);\n\n/* x must be > 2. */\nint g(int x);\nint f(int x) { return x; }", ""},
                {"int f(int x) {\n  // x must be > 3.\n  return x;\n}", "3 < x"},
                {"int f(int x)\n/* x must be > 4. */\n{ return x; }", "4 < x"},
                {"int f(int x) {\n  x |= 8;\n  // x must be > 3.\n  return x;\n}", ""},
                {"int f(int x,  // 1..12\n  int y /* positive */) { return x + y; }", "1 <= x; x <= 12; 0 < y"},
                {"struct S {\n  int lo;  // must be <= hi\n  int hi;\n};\nint f(S s) { return s.lo; }", "lo <= hi"},
                {"struct S {\n  // The number of rows.\n  int n;\n};\nint f(S s) { return s.n; }", ""},
                {"typedef int Percent;  // 0..100\n\nint f(Percent p) { return p; }", "0 <= p; p <= 100"},
                {"// Returns 0..9.\ntypedef int (*Digit)();\nint f(Digit next) { return next(); }",
                 "0 <= the result of next; the result of next <= 9"},
                {"#define own_check(c)\nstatic int g(int i) { own_check(i < 8); return i; }\n"
                 "int f(int x) { return g(x); }",
                 "x < 8"},
                {"#define live_check(c) if (!(c)) return 0\nint f(int x) { live_check(x < 8); return x; }", ""},
                {"#define DEPRECATED(why)\nint g();\nDEPRECATED(\"It is unsafe\") int f(int x) { return x; }",
                 "its input is valid"},
                {"// It is not protected against malformed input.\nint f(int x) { return x; }", "its input is valid"},
                {"// It is unsafe to call from two threads.\nint f(int x) { return x; }", ""}});
}

TEST(Facts, SizesThatAreNotPaired) {
  expect_facts(
      {{"int f(const int *v, int len, int count) { return v[len - 1] + count; }", "len <= the length of v; 0 <= len"},
       {"int f(const int *v, int len, int count) { return len < 0 ? count : v[len - 1]; }", "len <= the length of v"},
       {"int f(const int *a, const int *b, int a_len, int b_len) { return a[a_len - 1] + b[b_len - 1]; }", ""},
       {"int f(int size) { return size; }", ""}});
}

TEST(Facts, OtherSources) {
  expect_facts({{"// x must be > 1.\nint f(int x);\nint f(int y) { return y; }", "1 < y"},
                {"int f(const int *sorted, int n) { return sorted[n - 1]; }", "sorted is sorted"},
                {"int f(int x) { assert(x); return x; }", "the old version's assertions hold"},
                {"long f(const timespec *t) { return t->tv_nsec; }", "0 <= tv_nsec; tv_nsec <= 999999999"},
                {"struct timespec { long tv_nsec; };\nlong f(timespec t) { return t.tv_nsec; }", ""},
                {"long f(long (*read)(void *, unsigned long)) { return read(0, 0); }",
                 "the result of read <= the length that it is given"},
                {"int f(int (*write)(const char *, int, void *)) { return write(0, 0, 0); }",
                 "the result of write <= the length that it is given"},
                {"long f(long (*hash)(void *, unsigned long)) { return hash(0, 0); }", ""},
                {"// Returns 0..4095.\nint adc();\nint f() { return adc(); }",
                 "0 <= the result of n8::adc; the result of n8::adc <= 4095"},
                {"// Requires p != end.\nint f(const char *p, const char *end) { return p < end && *p; }",
                 "0 != the length of p"},
                {"// Returns 0..4095, or -1.\nint adc();\nint f() { return adc(); }", ""}});
}

}  // namespace
}  // namespace equiv::testing
