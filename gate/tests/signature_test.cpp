// Functions whose signatures have changed.
#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;

struct Change {
  std::string name;
  std::string before;
  std::string after;
  std::string expected;  // a part of what summary() says
  std::string file = "lib.c";
};

const std::string kCxx = "lib.cpp";
const std::string kProved = "EQUIVALENT all-inputs";
const std::string kNothingFound = "UNKNOWN no-proof: no difference";
const std::string kRefused = "UNKNOWN signature-changed";

std::string summary(const nlohmann::json& result) {
  const auto text = [](const nlohmann::json& value) { return value.is_null() ? "" : value.get<std::string>(); };
  std::string words = text(result["verdict"]) + ' ';
  if (result["verdict"] == "UNKNOWN") return words + text(result["reason"]) + ": " + text(result["detail"]);
  if (result["verdict"] == "DIVERGES") {
    const nlohmann::json& witness = result["witnesses"][0];
    return words + text(witness["input"]) + ": " + text(witness["old"]) + ", " + text(witness["new"]);
  }
  words += text(result["scope"]) + (result["bound"].is_null() ? "" : " to " + text(result["bound"]));
  for (const nlohmann::json& assumption : result["assumptions"]) words += "; " + text(assumption);
  return words;
}

std::string judged(const Change& change, Arguments options) {
  const std::string prelude = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <string.h>\n";
  append(options, {"--function", "f"});
  const Sources sources{.before = prelude + change.before, .after = prelude + change.after, .file = change.file};
  return summary(Workspace().check(sources, options).of("f"));
}

const auto kNameOf = [](const auto& test) { return test.param.name; };

// clang-format off
const Change kDifferences[] = {
    {"narrowed", "bool f(uint64_t id) { return id == 0; }", "bool f(uint32_t id) { return id == 0; }",
     "DIVERGES id = 4294967296: returns false, returns true"},
    {"sign_dropped", "int f(int x) { return x < 0; }", "int f(unsigned x) { return 0; }",
     "DIVERGES x = -1: returns 1, returns 0"},
    {"negative_is_extended", "int f(int x) { return 0; }", "int f(long x) { return x == -7; }", "DIVERGES x = -7"},
    {"result_as_a_number", "int f(void) { return -1; }", "unsigned f(void) { return -1; }",
     "returns -1, returns 4294967295"},
    {"result_of_64_bits", "int64_t f(void) { return -1; }", "uint64_t f(void) { return -1; }",
     "returns -1, returns 18446744073709551615"},
    {"result_made_bool", "int f(int x) { return x & 4; }", "bool f(int x) { return x & 4; }", "returns 4, returns 1"},
    {"parameter_made_enum", "int f(int m) { return m == 7; }",
     "enum mode { A = 3, B = 7 }; int f(enum mode m) { return 0; }", "DIVERGES m = 7"},
    {"field_narrowed", "struct s { int a; }; int f(struct s v) { return v.a == 256; }",
     "struct s { uint8_t a; }; int f(struct s v) { return 0; }", "DIVERGES v = {.a = 256}"},
    {"field_written", "struct s { int n; }; void f(struct s *p) { p->n = -1; }",
     "struct s { size_t n; }; void f(struct s *p) { p->n = -1; }", "{.n = 18446744073709551615}"},
    {"default_added", "int f(int x) { return x == 1; }", "int f(int x, int k = -2) { return x == 1 && k != -2; }",
     "DIVERGES x = 1: returns 1, returns 0", kCxx},
    {"reference_for_value", "struct s { int a; char b; }; int f(s v) { return v.b == 'x'; }",
     "struct s { int a; char b; }; int f(const s& v) { return 0; }", "DIVERGES v = {.a = 0, .b = 'x'}", kCxx},
};

const Change kProofs[] = {
    {"widened", "int f(int x) { return x / 2; }", "long f(long x) { return x / 2; }",
     kProved + "; x is within the range of its old type, int"},
    {"unsigned_is_not_sign_extended", "size_t f(unsigned n) { return n; }", "size_t f(size_t n) { return n; }", kProved},
    {"true_is_one", "int f(int x) { return x > 0; }", "bool f(int x) { return x > 0; }", kProved},
    {"flag_made_bool", "int f(int on) { return on ? 5 : 6; }", "int f(bool on) { return on ? 5 : 6; }", kProved},
    {"number_made_bool", "int f(int on) { return on & 3; }", "int f(bool on) { return on; }",
     "doubtful-input: with on = 2,"},
    {"count_made_unsigned", "int f(int n) { return n > 9; }", "int f(size_t n) { return n > 9; }",
     "doubtful-input: with n = -1,"},
    {"number_made_enum", "int f(int m) { return m == 7; }",
     "enum mode { A = 3, B = 7 }; int f(enum mode m) { return m != A; }", "doubtful-input: with m = 0,"},
    {"enum_made_number", "enum e { A = -1, B = 7 }; int f(enum e m) { return m == A; }", "int f(long m) { return m == -1; }",
     kProved},
    {"field_widened", "struct s { short a; char b; }; void f(struct s *p) { p->b = p->a < 0; }",
     "struct s { long a; char b; }; void f(struct s *p) { p->b = p->a < 0; }", kProved},
    {"global_widened", "short g; int f(void) { return g; }", "long g; int f(void) { return g; }", "initialise their globals"},
    {"const_added", "int f(int *p) { return *p | 1; }", "int f(const int *p) { return *p % 2 ? *p : *p + 1; }", kProved},
    {"default_added", "int f(int x) { return x / 2; }",
     "enum e { A, B }; int f(int x, int k = 2, bool b = true, e m = B, int* p = nullptr) { return b && m == B && !p ? x / k : 0; }",
     kProved, kCxx},
    {"default_given", "int f(int x) { return x & 1; }", "int f(int x = 3) { return x % 2 != 0; }", kProved, kCxx},
    {"default_renumbered", "enum e { A, B }; int f(e m = A) { return m == A; }",
     "enum e { B, A }; int f(e m = A) { return m == A; }", kProved, kCxx},
    {"value_for_reference", "int f(const int& x) { return x / 2; }", "int f(int x) { return x / 2; }", kProved, kCxx},
    {"reference_for_large_value", "struct s { long a, b, c; }; long f(s v) { v.a = v.c; return v.a; }",
     "struct s { long a, b, c; }; long f(const s& v) { return v.c; }", kProved, kCxx},
    {"string_stays_a_string", "int f(const char *s) { return strlen(s) > 1; }",
     "int f(const uint8_t *s) { return s[0] && s[1]; }", "EQUIVALENT bounded to strlen(s) <= "},
};

// What only running the code can decide.
const Change kFuzzes[] = {
    {"length_widened", "int f(const char *p, int n) { int s = 0; for (int i = 0; i < n; i++) s ^= p[i]; return s; }",
     "int f(const char *p, size_t n) { int s = 0; while (n--) s ^= p[n]; return s; }", kNothingFound},
    {"length_narrowed", "int f(const char *p, size_t n) { return !!memchr(p, 0, n); }",
     "int f(const char *p, uint8_t n) { return !!memchr(p, 0, n); }", "returns 1, returns 0"},
    {"bytes_renamed", "int f(const char *p, size_t n) { return !!memchr(p, 7, n); }",
     "int f(const void *p, size_t n) { const uint8_t *b = p; while (n--) if (b[n] == 7) return 1; return 0; }", kNothingFound},
    {"bytes_lose_their_sign", "int f(const signed char *s) { return *s > 0; }",
     "int f(const unsigned char *s) { return *s > 0; }", "returns 0, returns 1"},
    {"float_widened", "float f(float x) { return -x; }", "double f(double x) { return -x; }", kNothingFound},
    {"float_narrowed", "double f(double x) { return x; }", "float f(float x) { return x; }", "DIVERGES"},
    {"zero_keeps_its_sign", "float f(void) { return 0.0f; }", "double f(void) { return -0.0; }", "returns 0.0, returns -0.0"},
    {"whole_result_made_double", "int f(int x) { return x; }", "double f(double x) { return x; }", kNothingFound},
    {"fraction_appears", "int f(int x) { return x / 2; }", "double f(int x) { return x / 2.0; }", "x = 1: returns 0, returns 0.5"},
    {"default_of_a_float", "double f(double x) { return x * -0.5; }",
     "double f(double x, float k = -0.5) { return x * k; }", "EQUIVALENT all-inputs", kCxx},
    {"default_changed", "int f(int x, int k = 1, int j = 5) { return k + j; }", "int f(int x, int k = 2, int j = 5) { return k + j; }",
     "DIVERGES x = 0, k = its default, j = its default: returns 6, returns 7", kCxx},
    {"default_changed_to_no_effect", "int f(int k = 1) { return k > 0; }", "int f(int k = 2) { return k > 0; }",
     "not proved: a default argument has changed", kCxx},
    {"default_keeps_only_its_number", "enum e { A, B }; int f(e m = A) { return m == A; }",
     "enum e { B, A }; int f(e m = B) { return m == A; }", "DIVERGES m = its default", kCxx},
};

// The types convert, or nearly, but that does not make it the same call.
const Change kLookAlikes[] = {
    {"reordered", "long f(int a, long b) { return a - b; }", "long f(long b, int a) { return a - b; }", kRefused},
    {"internal_repurposed", "static long f(int seconds) { return seconds * 1000L; }",
     "static long f(long millis) { return millis; }", kRefused},
    {"internal_result_recoded", "static int f(int x) { return x ? 0 : -1; }", "static bool f(int x) { return x; }", kRefused},
    {"inserted_before_a_default", "int f(int x, int k = 1) { return x ^ k; }",
     "int f(int x, int j = 0, int k = 1) { return x ^ k ^ j; }", kRefused, kCxx},
    {"added_without_a_default", "int f(int x) { return 0; }", "int f(int x, int k) { return k; }", kRefused},
    {"removed", "int f(int x, int k) { return k; }", "int f(int x) { return 0; }", kRefused},
    {"default_removed", "int f(int k = 1) { return k; }", "int f(int k) { return k; }", kRefused, kCxx},
    {"default_is_no_constant", "int k; int f(int x) { return x; }", "int k; int f(int x, int j = k) { return x ^ j; }",
     kRefused, kCxx},
    {"default_is_a_length", "int f(const char *p, size_t n = 4) { return !memchr(p, 0, n); }",
     "int f(const char *p, size_t n = 8) { return !memchr(p, 0, n); }", kRefused, kCxx},
    {"result_dropped", "int f(int *p) { return *p = 1; }", "void f(int *p) { *p = 1; }", kRefused},
    {"elements_widened", "int f(const int *p) { return *p; }", "int f(const long *p) { return *p; }", kRefused},
    {"number_for_pointer", "int f(long x) { return x > 0; }", "int f(const long *x) { return *x > 0; }", kRefused},
    {"value_for_mutable_reference", "void f(int x) { x = 1; }", "void f(int& x) { x = 1; }", kRefused, kCxx},
    {"float_made_integer", "int f(double x) { return x > 0; }", "int f(int x) { return x > 0; }", kRefused},
    {"number_made_enum_class", "int f(int m) { return m == 1; }",
     "enum class e { Fast, Slow }; int f(e m) { return m == e::Fast; }", kRefused, kCxx},
    {"untouched_field_narrowed", "struct s { long a; int b; }; int f(const struct s *p) { return p->b; }",
     "struct s { int a; int b; }; int f(const struct s *p) { return p->b; }", kRefused},
    {"field_replaced", "struct s { int ms; }; long f(struct s v) { return v.ms / 1000; }",
     "struct s { long secs; }; long f(struct s v) { return v.secs; }", kRefused},
};
// clang-format on

// Each engine works alone, so that they are checked against each other.
class SignatureDifferences : public ::testing::TestWithParam<Change> {};
class SignatureProofs : public ::testing::TestWithParam<Change> {};
class SignatureVerdicts : public ::testing::TestWithParam<Change> {};

TEST_P(SignatureDifferences, AreFoundByEachEngine) {
  EXPECT_THAT(judged(GetParam(), with_fixed_search({"--no-prove"}, kManyCalls)), HasSubstr(GetParam().expected));
  EXPECT_THAT(judged(GetParam(), with_ample_time({"--no-hunt"})), HasSubstr("DIVERGES"));
}

TEST_P(SignatureProofs, HoldInTheFuzz) {
  EXPECT_THAT(judged(GetParam(), with_ample_time({"--no-hunt"})), HasSubstr(GetParam().expected));
  EXPECT_THAT(judged(GetParam(), with_fixed_search({"--no-prove"})), HasSubstr(kNothingFound));
}

TEST_P(SignatureVerdicts, AreAsStated) {
  // Whether the prover settles these too is not their point.
  const Arguments options = GetParam().expected == kNothingFound ? Arguments{"--no-prove"} : Arguments();
  EXPECT_THAT(judged(GetParam(), with_fixed_search(options)), HasSubstr(GetParam().expected));
}

INSTANTIATE_TEST_SUITE_P(Changed, SignatureDifferences, ::testing::ValuesIn(kDifferences), kNameOf);
INSTANTIATE_TEST_SUITE_P(Changed, SignatureProofs, ::testing::ValuesIn(kProofs), kNameOf);
INSTANTIATE_TEST_SUITE_P(Fuzzed, SignatureVerdicts, ::testing::ValuesIn(kFuzzes), kNameOf);
INSTANTIATE_TEST_SUITE_P(LookAlike, SignatureVerdicts, ::testing::ValuesIn(kLookAlikes), kNameOf);

TEST(Signatures, ThatDoNotPairLeaveTheVerdictToTheCallers) {
  const Answer answer =
      Workspace().check({.before = "static int g(int a) { return a & 1; } int f(int x) { return g(x); }",
                         .after = "static int g(int m, int a) { return a & m; } int f(int x) { return g(1, x); }"});
  EXPECT_EQ(answer.of("g")["reason"], "signature-changed");
  EXPECT_EQ(answer.of("f")["verdict"], "EQUIVALENT");
  EXPECT_EQ(answer.status, 0);
}

}  // namespace
}  // namespace equiv::testing
