// A witness is an input that a real caller passes. Each case is an edit that shows only where a caller breaks some
// fact, or its twin, which shows where none does.
#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

struct Edit {
  std::string name;
  std::string expected;  // the verdict, or the reason for UNKNOWN
  std::string code;
  std::string words;  // a part of the witness, or of the doubt
  std::string rules;  // for f, and any tables after those
  std::string file = "lib.c";
  std::string function = "f";
};

void PrintTo(const Edit& edit, std::ostream* out) { *out << edit.name; }

const std::string kDiverges = "DIVERGES";
const std::string kProved = "EQUIVALENT";
const std::string kDoubtful = "doubtful-input";
const std::string kUnproved = "no-proof";

class LikelyInputs : public ::testing::TestWithParam<Edit> {};

TEST_P(LikelyInputs, Verdict) {
  const Edit& edit = GetParam();
  const std::string code = "#include <assert.h>\n#include <stdlib.h>\n#include <time.h>\n" + edit.code;
  Sources sources{.before = version_of(code, Side::Old), .after = version_of(code, Side::New), .file = edit.file};
  if (!edit.rules.empty()) sources.unchanged["equiv.toml"] = "version = 1\n[[function]]\nname = \"f\"\n" + edit.rules;
  const nlohmann::json result = Workspace().check(sources, with_fixed_search()).of(edit.function);
  ASSERT_EQ(result["verdict"] == "UNKNOWN" ? result["reason"] : result["verdict"], edit.expected) << result.dump();
  if (edit.expected == kDiverges) EXPECT_THAT(result["witnesses"][0]["input"], ::testing::HasSubstr(edit.words));
  if (edit.expected == kDoubtful) EXPECT_THAT(result["doubt"]["why"], ::testing::HasSubstr(edit.words));
}

// clang-format off
const std::string kRelease = "[build]\nflags = [\"-DNDEBUG\"]";
const std::string kMonths = "int f(int m) { assert(m >= 1 && m <= 3); "
    "[-static const int d[] = {31, 28, 31}; return d[m - 1];-]";

const std::vector<Edit> kAssertions{
    {"FaultBecomesAssert", kProved, "unsigned f(unsigned a, unsigned b) { {+assert(b > 0);+} return a % b; }"},
    {"FaultBecomesAbort", kDiverges, "unsigned f(unsigned a, unsigned b) { {+if (!b) abort();+} return a % b; }", "b = 0"},
    {"AssertRejectsMore", kDiverges, "unsigned f(unsigned a, unsigned b) { {+assert(b > 1);+} return a % b; }", "b = 1"},
    {"AssertDropped", kDoubtful, "int f(int a) { [-assert(a > 0);-] return a; }", "assertions hold"},
    {"CompiledOut", kDoubtful, kMonths + "{+return m == 2 ? 28 : 31;+} }", "assertion", kRelease},
    {"CompiledOutButWrong", kDiverges, kMonths + "{+return m == 1 ? 31 : 28;+} }", "m = 3", kRelease},
};

const std::string kSign = "int f(int n) { return n [->-]{+>=+} 0; }";
const std::string kLeast = "/* v must be sorted. */ int f(const int *v, unsigned n) { int m = n ? v[0] : 0; "
    "[-for (unsigned i = 0; i < n; i++) if (v[i] < m) m = v[i];-] ";
const std::string kScale = "static unsigned gain{+ = 1+};\n/* Must be called before any other function. */\n"
    "void configure(unsigned g) { gain = g; }\nunsigned f(unsigned x) { return x * gain";

const std::vector<Edit> kComments{
    {"Range", kDoubtful, "/* n must be > 0. */ " + kSign, "0 < n: the old version's comment"},
    {"InsideRange", kDiverges, "/* n must be >= 0. */ " + kSign, "n = 0"},
    {"OnlyInNewVersion", kDiverges, "{+/* n must be > 0. */+} " + kSign, "n = 0"},
    {"Confirmed", kUnproved, "/* n must be > 0. */ " + kSign, "", "preconditions = true"},
    {"Denied", kDiverges, "/* n must be > 0. */ " + kSign, "n = 0", "preconditions = false"},
    {"Sorted", kDoubtful, kLeast + "return m; }", "v is sorted"},
    {"SortedButWrong", kDiverges, kLeast + "return {+n > 20 ? v[1] :+} m; }"},
    {"Unread", kDoubtful, "/* n must be prime. */ " + kSign, "a precondition on n"},
    {"UnreadButUnrelated", kDiverges, "/* p must be prime. */ int f(int n, int p) { return n [->-]{+>=+} 0; }", "n = 0"},
    {"CallOrder", kDoubtful, kScale + "; }", "configure has been called"},
    {"CallOrderKept", kDiverges, kScale + "{+ + 1+}; }", "configure("},
    {"OrderOfEachObject", kDoubtful, "class Port { int n_ = 0; public:\n// Must be called first.\n"
     "void open() { n_ = 1; } friend int f(const Port &); };\nint f(const Port &p) { return [-p.n_-]{+1+}; }",
     "open has been called", "", "lib.cpp"},
    {"Predicate", kDoubtful, "class Box { int n_ = 0; public: void fill() { n_ = 1; } bool empty() const { return !n_; }\n"
     "/// @pre !empty()\nint f() const { return [-n_-]{+1+}; } };", "empty <= 0", "", "lib.cpp", "Box::f"},
    {"Observer", kDoubtful, "class Cursor { unsigned left_; public: Cursor(unsigned char n) : left_(n) {}\n"
     "unsigned left() const { return left_; }\n// REQUIRES: left() >= n\nvoid skip(unsigned n) { left_ -= n; } };\n"
     "unsigned f(Cursor &c) { c.skip(0); return c.left() {+& 255+}; }\nCursor make() { return Cursor(1); }",
     "n <= left", "", "lib.cpp"},
};

const std::string kStack = "struct stack { int items[4]; int top; };\nvoid stack_init(struct stack *s) { s->top = 0; }\n"
    "int f(struct stack *s, int v) { if (s->top ";
const std::string kPush = ") return -1; s->items[s->top++] = v; return 0; }";
const std::string kReader = "int f(long (*rd)(void *, size_t), size_t n) { return rd(0, n % 8) ";

const std::vector<Edit> kConventions{
    {"InitialisedStruct", kDoubtful, kStack + "[-==-]{+>=+} 4" + kPush, "the library initialises"},
    {"InitialisedButWrong", kDiverges, kStack + "== [-4-]{+3+}" + kPush, "stack_init("},
    {"InitialisedAndProved", kProved, kStack + "[-== 4-]{+>= 4 && s->top < 5+}" + kPush},
    {"CalledPrivate", kDoubtful, "/* These fields are private. */ struct span { int n; };\n"
     "struct span span_of(unsigned char n) { return (struct span){n}; }\n"
     "int f(const struct span *s) { return s->n [-> 0-]{+!= 0+}; }", "the library initialises"},
    {"Constructed", kUnproved, "struct Ratio { Ratio(int n, int d) : num(n), den(d > 0 ? d : 1) {} int num, den; };\n"
     "bool f(const Ratio &r) { return [-r.den > 0 &&-] r.num < 0; }", "", "", "lib.cpp"},
    {"Settings", kDiverges, "struct config { int depth; };\nvoid config_init(struct config *c) { c->depth = 1; }\n"
     "int f(struct config *c) { return c->depth [->-]{+>=+} 9; }", "depth = 9"},
    {"Timespec", kDoubtful, "int f(struct timespec t) { return [-t.tv_nsec < 1000000000-]{+1+}; }", "struct timespec"},
    {"TimespecInRange", kDiverges, "int f(struct timespec t) { return [-t.tv_nsec < 999999999-]{+1+}; }", "999999999"},
    {"Reader", kDoubtful, kReader + "[-==-]{+>=+} (long)(n % 8); }", "the result of rd"},
    {"ShortRead", kDiverges, kReader + "[-==-]{+<=+} (long)(n % 8); }"},
    {"StubRange", kDoubtful, "/* Returns 0..9. */ int adc(void);\nint f(void) { return adc() {+% 10+}; }", "0..9"},
    {"InsideStubRange", kDiverges, "/* Returns 0..9. */ int adc(void);\nint f(void) { return adc() {+% 9+}; }", "9"},
    {"Clocks", kUnproved, "long f(void) { [-return time(0);-]"
     "{+struct timespec t; timespec_get(&t, TIME_UTC); return t.tv_sec;+} }"},
    {"Entropy", kUnproved, "#include <sys/random.h>\nlong f(void) { long n; "
     "[-getentropy(&n, sizeof n)-]{+getrandom(&n, sizeof n, 0)+}; return n; }"},
};
// clang-format on

const auto kByName = ::testing::PrintToStringParamName();

INSTANTIATE_TEST_SUITE_P(Assertions, LikelyInputs, ::testing::ValuesIn(kAssertions), kByName);
INSTANTIATE_TEST_SUITE_P(Comments, LikelyInputs, ::testing::ValuesIn(kComments), kByName);
INSTANTIATE_TEST_SUITE_P(Conventions, LikelyInputs, ::testing::ValuesIn(kConventions), kByName);

}  // namespace
}  // namespace equiv::testing
