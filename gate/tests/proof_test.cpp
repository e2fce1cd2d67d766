// The prover on real source: what it proves, which inputs it suspects, and what it refuses.
#include "gate/tests/proof.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/prover/rungs.h"

namespace equiv::testing {
namespace {

std::string summary(const prover::Attempt& attempt) {
  if (attempt.certificate) {
    const ProofRecord& record = attempt.certificate->record();
    return fmt::format("proved: {}; {}; assuming {}", record.method,
                       record.bound ? "where " + *record.bound : kAllInputs, fmt::join(record.assumptions, "; "));
  }
  std::string text = fmt::format("{}, {}: {}", name_of(attempt.obstacle.reason),
                                 attempt.candidates.empty() ? "refused" : "candidate", attempt.obstacle.detail);
  if (attempt.candidates.empty()) return text;
  for (const Value& argument : attempt.candidates.front().input.items.at(kArguments).items) {
    text += fmt::format(" {:#x}", argument.bits);
  }
  return text;
}

Pair pair_of(const Case& test) {
  return Pair({.before = test.shared + '\n' + test.before,
               .after = test.shared + '\n' + test.after,
               .file = test.file,
               .flags = test.flags,
               .unchanged = test.unchanged});
}

Deadline ample_time() { return Deadline().within(Seconds(120)); }

prover::Attempt unroll(const Case& test) {
  const Pair pair = pair_of(test);
  const auto programs = for_both([&](Side side) { return prover::load_program(pair.subjects[side], Deadline()); });
  prover::Attempt attempt;
  for (const auto rung : {prover::prove_by_unrolling, prover::prove_within_bound}) {
    try {
      prover::Attempt next = rung({pair.subjects, programs, pair.contract(), ample_time(), {.bound = test.bound}});
      if (next.certificate || !next.candidates.empty()) return next;
      if (!next.obstacle.detail.empty()) attempt = std::move(next);
    } catch (const Blocked& blocked) {
      attempt = {.obstacle = blocked.obstacle()};
    }
  }
  return attempt;
}

prover::Attempt climb(const Case& test) {
  const Pair pair = pair_of(test);
  return prover::prove(pair.subjects, pair.contract(), ample_time(), {.bound = test.bound});
}

// An earlier rung may well prove what is meant to test a later one.
TEST_P(Proof, Attempt) {
  const Case& test = GetParam();
  EXPECT_THAT(summary(test.expected == kUnrolled ? unroll(test) : climb(test)), ::testing::HasSubstr(test.expected));
}

TEST_P(Unrolling, Attempt) { EXPECT_THAT(summary(unroll(GetParam())), ::testing::HasSubstr(GetParam().expected)); }

// clang-format off
const std::vector<Case> kRefactors{
    {"Temporaries", kSameCode, "",
     "double f(const double *v, int n) { double s = 0; for (int i = 0; i < n; i++) s += v[i] * v[i]; return s; }",
     "double f(const double *v, int n) { double s = 0; for (int i = 0; i < n; i++) { double x = v[i]; s += x * x; } return s; }"},
    {"ForAgainstWhile", kSameCode, "",
     "int f(const int *v, int n) { int s = 0; for (int i = 0; i < n; i++) s = s + v[i]; return s; }",
     "int f(const int *v, int n) { int i = 0, s = 0; while (n > i) { s = v[i] + s; ++i; } return s; }"},
    {"HelperExtracted", kSameCode, "",
     "int f(const char *s) { int n = 0; for (; *s; s++) if (*s >= '0' && *s <= '9') n++; return n; }",
     "static int digit(char c) { return c >= '0' && c <= '9'; }"
     "int f(const char *s) { int n = 0; for (; *s; s++) if (digit(*s)) n++; return n; }"},
    {"EarlyReturn", kSameCode, "int put(int);",
     "int f(int x) { int r; if (x > 0) { r = put(x); } else { r = -1; } return r; }",
     "int f(int x) { if (x <= 0) return -1; return put(x); }"},
    {"ReturnFromLoop", kSameCode, "",
     "int f(const int *v, int n, int k) { for (int i = 0; i < n; i++) { if (v[i] == k) return i; } return -1; }",
     "int f(const int *v, int n, int k) { int i = 0; while (i < n) { if (k != v[i]) { i++; continue; } return i; } return -1; }"},
    {"BoolFlag", kSameCode, "#include <stdbool.h>\nvoid put(int);",
     "void f(int a, int b) { if (a > 1 && b > 2) put(a); }",
     "static bool both(int a, int b) { return a >= 2 && b >= 3; } void f(int a, int b) { if (!both(a, b)) return; put(a); }"},
    {"OutParameter", kSameCode, "void put(float);",
     "void f(float x) { put(x * 2); }",
     "static void twice(float x, float *out) { *out = 2 * x; } void f(float x) { float y; twice(x, &y); put(y); }"},
    {"AssertText", kSameCode, "#include <assert.h>",
     "float f(float x) { assert(x > 0); return x; }",
     "float f(float value) { assert(value > 0); return value; }"},
    {"Recursion", kSameCode, "",
     "unsigned f(unsigned n) { if (n < 2) return n; return f(n - 1) + f(n - 2); }",
     "unsigned f(unsigned n) { if (n >= 2) { unsigned a = f(n - 1); return a + f(n - 2); } else return n; }"},
    {"RenamedTable", kSameCode, "",
     "static const float a[2] = {1, 2}; float f(int i) { return a[i] + 1; }",
     "static const float b[2] = {1, 2}; float f(int i) { return b[i] + 1; }"},
    {"CalleeDefinedLater", kSameCode, "void put(float) noexcept; struct Guard { ~Guard() { put(0); } };",
     "static void g(float x) { put(x); } void f(float x) { Guard guard; g(x); }",
     "static void g(float x); void f(float x) { Guard guard; g(x); } static void g(float x) { put(x); }", "lib.cpp"},
    {"Strings", kSameCode, "#include <string>",
     "std::string f(const std::string& a) { return a + \"x\"; }",
     "std::string f(const std::string& text) { return (text + \"x\"); }", "lib.cpp"},
};

// Each of these would pass for the same code after a careless normalisation.
const std::vector<Case> kLookalikes{
    {"MinimumOfTwoZeros", kUnproved, "#include <math.h>",
     "double f(double a, double b) { return fmin(a, b); }",
     "double f(double a, double b) { return fmin(b, a); }"},
    {"PrivateFieldsSwapped", kUnproved, "",
     "static struct s { int a, b; } v; void set(int x) { v.a = x; } int f(void) { return v.a; }",
     "static struct s { int b, a; } v; void set(int x) { v.a = x; } int f(void) { return v.b; }"},
    {"UnusedLoad", kUnproved, "",
     "float f(float *v, int n) { return n; }",
     "float f(float *v, int n) { float unused = v[n]; return n; }"},
    {"UnusedDivision", kUnproved, "",
     "float f(int a) { return a; }",
     "static int rest(int a, int b) { return a % b; } float f(int a) { rest(a, -1); return a; }", "lib.c", {"-fwrapv"}},
    {"MaybeUninitialised", kUnproved, "",
     "float f(int a) { float x = 1; if (a) x = 1; return x; }",
     "float f(int a) { float x; if (a) x = 1; return x; }"},
    {"UninitialisedArgument", kUnproved, "#include <stdlib.h>\nstatic void ignore(int x) {}",
     "void f(void) { int *p = malloc(4); int x = *p; free(p); }",
     "void f(void) { int *p = malloc(4); int x = *p; ignore(x); free(p); }"},
    {"EmptyBranchOnUninitialised", kUnproved, "#include <stdlib.h>",
     "void f(void) { int *p = malloc(4); int x = *p; free(p); }",
     "void f(void) { int *p = malloc(4); int x = *p; if (x) {} free(p); }"},
    {"DanglingHelperLocal", kUnproved, "",
     "float f(float x) { return x; }",
     "static float *keep(float x) { float y = x; float *p = &y; return p; } float f(float x) { return *keep(x); }"},
    {"LoadAcrossStore", "b does not overlap a", "",
     "float f(float *a, float *b) { float x = *a; *b = x + 1; return x; }",
     "float f(float *a, float *b) { *b = *a + 1; return *a; }"},
    {"CallsSwapped", kUnproved, "int a(void); int b(void);",
     "int f(void) { int x = a(); return x ^ b(); }",
     "int f(void) { int x = b(); return x ^ a(); }"},
    {"CheckAcrossCall", kUnproved, "void put(void);",
     "int f(int a, int b) { put(); return a / b; }",
     "int f(int a, int b) { int q = a / b; put(); return q; }"},
    {"CleanupOnException", kUnproved, "void put(int); void done() noexcept; struct Guard { ~Guard() { done(); } };",
     "void f(int x) { Guard guard; put(x); }",
     "void f(int x) { put(x); done(); }", "lib.cpp"},
    {"HelperMadeNoexcept", kUnproved, "void put(int);",
     "static void g(int x) { put(x); } void f(int x) { g(x); }",
     "static void g(int x) noexcept { put(x); } void f(int x) { g(x); }", "lib.cpp"},
    {"RoundingMode", kUnproved, "#include <fenv.h>",
     "float f(float x) { float y = x / 3; fesetround(FE_UPWARD); return y; }",
     "float f(float x) { fesetround(FE_UPWARD); return x / 3; }"},
    {"VolatileReadTwice", "volatile", "",
     "unsigned f(volatile unsigned *p) { unsigned x = *p; return x + x; }",
     "unsigned f(volatile unsigned *p) { return *p + *p; }"},
    {"OtherStatic", kUnproved, "static float a, b; void set(float x) { a = x; b = -x; }",
     "float f(void) { return a; }",
     "float f(void) { return b; }"},
    {"OtherCallback", kUnproved, "static void a(void) {} static void b(void) {} void on(void (*)(void));",
     "void f(void) { on(a); }",
     "void f(void) { on(b); }"},
    {"FieldsSwapped", kResult, "",
     "struct s { int a, b; }; int f(struct s *p) { return p->a; }",
     "struct s { int b, a; }; int f(struct s *p) { return p->b; }"},
    {"GlobalFieldsSwapped", kResult, "",
     "struct { int a, b; } g; int f(void) { return g.a; }",
     "struct { int b, a; } g; int f(void) { return g.b; }"},
    {"EnumeratorsSwapped", kResult, "",
     "enum e { A, B }; int f(enum e x) { return x == 0; }",
     "enum e { B, A }; int f(enum e x) { return x == 0; }"},
    {"EndlessLoop", kUnproved, "",
     "int f(unsigned x) { return 0; }",
     "int f(unsigned x) { while (x != 1) x += 2; return 0; }"},
    {"FoldedOverflow", "folded", "#include <limits.h>",
     "int f(void) { return INT_MIN; }",
     "int f(void) { return INT_MAX + 1; }"},
};

const std::vector<Case> kArithmetic{
    {"DivisionByMultiplication", kUnrolled, "",
     "unsigned f(unsigned x) { return x / 10; }",
     "unsigned f(unsigned x) { return x * 0xcccccccdull >> 35; }"},
    {"Remainder", kUnrolled, "",
     "unsigned f(unsigned x, unsigned y) { return x % y; }",
     "unsigned f(unsigned x, unsigned y) { return x - x / y * y; }"},
    {"OperandsReachedOtherwise", kUnrolled, "",
     "unsigned f(unsigned a, unsigned b, unsigned c) { return (a + b) * c / (c > 9 ? c : 9) * a; }",
     "unsigned f(unsigned a, unsigned b, unsigned c) { return ((a | b) + (a & b)) * c / (c < 10 ? 9 : c) * a; }"},
    {"OperandsAlmostEqual", kResult, "",
     "unsigned f(unsigned char a, unsigned char c) { return a * (c > 9 ? c : 9); }",
     "unsigned f(unsigned char a, unsigned char c) { return a * (c < 10 || c == 177 ? 9 : c); }"},
    {"Needle", kResult + " 0x9e26aaab", "",
     "int f(unsigned x) { return x * 3 == 0xda740001; }",
     "int f(unsigned x) { return 0; }"},
    {"ShiftIsNotDivision", kResult, "", "int f(int x) { return x / 16; }", "int f(int x) { return x >> 4; }"},
    {"LowestOverMinusOne", kNewFault + " 0x80000000 0xffffffff", "",
     "int f(int a, int b) { return b == -1 ? -a : b ? a / b : 0; }",
     "int f(int a, int b) { return b ? a / b : 0; }", "lib.c", {"-fwrapv"}},
    {"Midpoint", kFixedFault, "",
     "int f(int a, int b) { return (a + b) / 2; }",
     "int f(int a, int b) { return ((long)a + b) / 2; }"},
    {"Reassociated", kNewFault, "",
     "int f(int a, int b, int c) { return (a + b) + c; }",
     "int f(int a, int b, int c) { return a + (b + c); }"},
    {"ReassociatedWrapping", kUnrolled, "",
     "int f(int a, int b, int c) { return (a + b) + c; }",
     "int f(int a, int b, int c) { return a + (b + c); }", "lib.c", {"-fwrapv"}},
    {"BothOverflowAlike", kUnrolled, "", "int f(int x) { return x * 2; }", "int f(int x) { return x + x; }"},
    {"BothOverflowApart", kUnderFault, "",
     "int f(int x) { return x + 1 > x; }",
     "int f(int x) { int y = x + 1; return 1; }"},
    {"RotateByZero", kNewFault, "",
     "unsigned f(unsigned x, unsigned n) { return __builtin_rotateleft32(x, n); }",
     "unsigned f(unsigned x, unsigned n) { n &= 31; return x << n | x >> (32 - n); }"},
    {"Rotate", kUnrolled, "",
     "unsigned f(unsigned x, unsigned n) { return __builtin_rotateright32(x, n); }",
     "unsigned f(unsigned x, unsigned n) { return x >> (n & 31) | x << (-n & 31); }"},
    {"ByteSwap", kUnrolled, "",
     "unsigned f(unsigned x) { return __builtin_bswap32(x); }",
     "unsigned f(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }"},
    {"FirstSetBit", kUnrolled, "",
     "int f(int x) { return __builtin_ffs(x); }",
     "int f(int x) { return x ? __builtin_ctz(x) + 1 : 0; }"},
    {"LeadingZerosOfZero", kNewFault + " 0x0", "",
     "int f(unsigned x) { return x ? __builtin_clz(x) : 32; }",
     "int f(unsigned x) { return __builtin_clz(x); }"},
    {"Absolute", kUnrolled, "#include <stdlib.h>", "int f(int x) { return abs(x); }", "int f(int x) { return x < 0 ? -x : x; }"},
    {"Clamp", kUnrolled, "#include <algorithm>",
     "int f(int x) { return std::clamp(x, -5, 9); }",
     "int f(int x) { return std::min(9, std::max(x, -5)); }", "lib.cpp"},
    {"AlwaysFaults", "faults on every input", "",
     "int f(int x) { return x / (x - x); }",
     "int f(int x) { return (x + 1) % (x ^ x); }"},
    {"FalseAssumption", "assumes something", "",
     "int f(int x) { return x; }",
     "int f(int x) { __builtin_assume(x > 0); return x; }"},
    {"Unreachable", kNewFault + " 0x7", "",
     "int f(int x) { return x; }",
     "int f(int x) { if (x == 7) __builtin_unreachable(); return x; }"},
};

const std::vector<Case> kControl{
    {"SwitchAgainstTable", kUnrolled, "",
     "int f(unsigned i) { switch (i) { case 0: case 2: return 5; case 1: return 7; default: return 0; } }",
     "static int t[] = {5, 7, 5}; int f(unsigned i) { return i < 3 ? t[i] : 0; }"},
    {"TableOfFunctions", kUnrolled, "static int a(int x) { return ~x; } static int b(int x) { return x / 2; }",
     "static int (*const t[])(int) = {b, a}; int f(int x, _Bool k) { return t[!k](x); }",
     "static int (*const t[])(int) = {a, b}; int f(int x, _Bool k) { return t[k](x); }"},
    {"CountedLoop", kUnrolled, "",
     "int f(unsigned short x) { int n = 0; for (int i = 0; i < 16; i++) n += x >> i & 1; return n; }",
     "int f(unsigned short x) { return __builtin_popcount(x); }"},
    {"LoopBoundedByWidth", kUnrolled, "",
     "int f(unsigned x) { int n = 0; while (x) { x >>= 1; n++; } return n; }",
     "int f(unsigned x) { return x ? 32 - __builtin_clz(x) : 0; }"},
    {"LoopBoundedByCheck", kUnrolled, "",
     "int f(int n) { if (n < 0 || n > 12) return 0; int s = 0; for (int i = 1; i <= n; i++) s += i; return s; }",
     "int f(int n) { return n < 0 || n > 12 ? 0 : n * (n + 1) / 2; }"},
    {"DifferenceOnLastTrip", kResult + " 0x28", "",
     "int f(int n) { if (n < 0 || n > 40) return 0; int s = 0; for (int i = 0; i < n; i++) s += i != 39; return s; }",
     "int f(int n) { return n < 0 || n > 40 ? 0 : n; }"},
    {"UnboundedLoop", "a loop in f has no fixed trip count", "",
     "unsigned f(unsigned n) { unsigned s = 0; while (n--) s++; return s; }",
     "unsigned f(unsigned n) { return n < 1000 ? n : 0; }"},
    {"RecursionBoundedByCheck", kUnrolled, "static int sum(int n) { return n > 0 ? n + sum(n - 1) : 0; }",
     "int f(int n) { return n > 7 ? 0 : sum(n); }",
     "int f(int n) { return n > 7 || n < 0 ? 0 : n * (n + 1) / 2; }"},
    {"UnboundedRecursion", "where n <= 16", "",
     "unsigned f(unsigned n) { return n ? f(n - 1) + 1 : 0; }",
     "unsigned f(unsigned n) { return n; }"},
    {"AssertAgainstAbort", kUnrolled, "#include <assert.h>\n#include <stdlib.h>",
     "int f(int x) { assert(x != 3); return x; }",
     "int f(int x) { if (x - 3u == 0) abort(); return x; }"},
    {"AssertDropped", kResult + " 0x3", "#include <assert.h>",
     "int f(int x) { assert(x != 3); return x; }",
     "int f(int x) { return x; }"},
    {"ExitStatus", kResult + " 0x3", "#include <stdlib.h>",
     "int f(int x) { if (x == 3) exit(1); return x; }",
     "int f(int x) { if (x == 3) exit(2); return x; }"},
    {"UnknownCall", kResult + " 0x3039", "void put(int);",
     "int f(int x) { if (x == 12345) put(1); return x; }",
     "int f(int x) { if (x == 12345) put(2); return x; }"},
    {"UnknownCallNeverReached", kUnrolled, "void put(int);",
     "int f(unsigned x) { if (x * x % 4 == 2) put(1); return 0; }",
     "int f(unsigned x) { return 0; }"},
    {"FloatingPoint", kResult, "", "int f(int x) { return x * 0.5 + 0.5; }", "int f(int x) { return x / 2; }"},
    {"Exception", kResult + " 0x9", "",
     "int f(int x) { if (x == 9) throw 1; return x; }",
     "int f(int x) { if (x == 9) throw 2; return x; }", "lib.cpp"},
    {"StrongBeatsWeak", kUnrolled, "__attribute__((weak)) int g(void) { return 1; }",
     "int f(int x) { return g() & x; }",
     "int f(int x) { return x & 2 & g(); }", "lib.c", {}, {{"g.c", "int g(void) { return 2; }"}}},
    {"StaticsOfOneName", kResult, "int g(void); static int k(void) { return 1; }",
     "int f(void) { return k(); }",
     "int f(void) { return g(); }", "lib.c", {}, {{"g.c", "static int k(void) { return 2; } int g(void) { return k(); }"}}},
};

const std::vector<Case> kMemory{
    {"Uninitialised", kNewFault + " 0x0", "",
     "int f(unsigned a) { return 1; }",
     "int f(unsigned a) { int x; if (a > 0) x = 1; return x; }"},
    {"UninitialisedButOnlyCopied", kUnrolled, "struct s { int a, b; };",
     "int f(int a) { return a; }",
     "int f(int a) { struct s x, y; x.a = a; y = x; return y.a; }"},
    {"UninitialisedButOnlyAdded", kUnproved, "",
     "int f(int a) { int x; int y = x + 1; return a; }",
     "int f(int a) { int x; int y = x + 1; return a + (a == 5); }"},
    {"UninitialisedOnEachTrip", kNewFault, "",
     "int f(int a) { return a; }",
     "int f(int a) { for (int i = 0; i < 2; i++) { int x; if (i == 0) x = a; else a = x; } return a; }"},
    {"UninitialisedFieldHidesNothing", kUnproved, "struct s { int a, b; };",
     "struct s f(int a) { struct s r; r.a = 1; if (a) r.b = 0; return r; }",
     "struct s f(int a) { struct s r; r.a = a != 0; if (a) r.b = 0; return r; }"},
    {"UninitialisedFieldAgainstCrash", kUnproved, "struct s { int ok, value; };",
     "struct s f(unsigned a) { struct s r; r.ok = a != 0; if (a) r.value = 9 / a; return r; }",
     "struct s f(unsigned a) { struct s r = {a != 0, 9 / a}; return r; }"},
    {"IgnoredMissingResult", "may return no value", "static int g(int a) { if (a) return 1; }",
     "int f(int a) { return a; }",
     "int f(int a) { g(a); return a; }"},
    {"UnusedReadPastEnd", kNewFault, "",
     "int f(unsigned i) { return 0; }",
     "int f(unsigned i) { int v[4] = {0}; int *p = v; int x = p[i % 5]; return 0; }"},
    {"StrayPointerIsNoExcuse", kUnproved, "static const int t[4] = {1, 2, 3, 4};",
     "int f(unsigned i) { const int *p = t; p += i; return i < 4 ? *p : 0; }",
     "int f(unsigned i) { const int *p = t; return i == 4 ? 0 : p[i]; }"},
    {"PointerBeforeItsBlock", "candidate: it may form a pointer out of bounds", "static const int t[2] = {1, 2};",
     "int f(int a) { int s = 0; if (a) for (const int *p = t + 1; p >= t; p--) s += *p; return s; }",
     "int f(int a) { int s = 0; if (a) for (const int *p = t + 1; p >= t; p--) s -= *p; return s; }"},
    {"UseAfterScope", kNewFault, "",
     "int f(int a) { return a; }",
     "int f(int a) { int *p; { int x = a; p = &x; } return *p; }"},
    {"WriteToConstant", kNewFault, "static const int t[2] = {1, 2};",
     "int f(int a) { return a; }",
     "int f(int a) { int *p = (int *)t; p[a & 1] = 0; return a; }"},
    {"SwapWithItself", kResult, "",
     "int f(int i, int j) { int v[2] = {1, 2}, *a = v + (i & 1), *b = v + (j & 1), t = *a; *a = *b; *b = t; return v[0]; }",
     "int f(int i, int j) { int v[2] = {1, 2}, *a = v + (i & 1), *b = v + (j & 1); *a ^= *b; *b ^= *a; *a ^= *b; return v[0]; }"},
    {"PointerLoop", kUnrolled, "",
     "unsigned f(unsigned v[3]) { return v[0] + v[1] + v[2]; }",
     "unsigned f(unsigned v[3]) { unsigned s = 0; for (unsigned *p = v; p < v + 3; p++) s += *p; return s; }"},
    {"Punning", kUnrolled, "#include <string.h>",
     "unsigned f(unsigned x) { unsigned char b[4]; memcpy(b, &x, 4); return b[1]; }",
     "unsigned f(unsigned x) { return x >> 8 & 255; }"},
    {"AddressAsNumber", "address", "",
     "int f(int x) { return 0; }",
     "int f(int x) { return (unsigned long)&x >> 12 & 1; }"},
    {"PartOfAnAddress", "address", "#include <string.h>",
     "int f(int x) { return 0; }",
     "int f(int x) { int *p = &x; int low; memcpy(&low, &p, 4); return low; }"},
    {"BeyondDeclaredCount", "outside what v is taken to point to", "",
     "int f(int v[2], int i) { return v[i & 3]; }",
     "int f(int v[2], int i) { return v[i & 3] ^ (i & 2); }"},
    {"StringsByContent", kUnrolled, "",
     "const char *f(int x) { return x ? \"yes\" : \"no\"; }",
     "const char *f(int x) { static const char t[2][4] = {\"no\", \"yes\"}; return t[x != 0]; }"},
    {"OtherString", kResult, "",
     "const char *f(int x) { return x ? \"yes\" : \"no\"; }",
     "const char *f(int x) { return x ? \"yes\" : \"No\"; }"},
    {"OtherArgumentReturned", kResult, "",
     "int *f(int *a, int *b) { return *a < *b ? a : b; }",
     "int *f(int *a, int *b) { return *a <= *b ? a : b; }"},
};

const std::vector<Case> kInterfaces{
    {"ReturnedStream", "refused", "#include <iosfwd>\nextern std::ostream one, two;",
     "std::ostream& f() { return one; }", "std::ostream& f() { return two; }", "lib.cpp"},
    {"StructInRegisters", kUnrolled, "struct s { char a; int b; short c; };",
     "struct s f(struct s x) { x.b ^= x.c; return x; }",
     "struct s f(struct s x) { struct s r = {0}; r.c = x.c; r.b = x.c ^ x.b; r.a = x.a; return r; }"},
    {"LastFieldInRegisters", kResult, "struct s { char a; int b; short c; };",
     "struct s f(int k, struct s x, int m) { return x; }",
     "struct s f(int k, struct s x, int m) { if (x.c == 77 && m == 5) x.c = 0; return x; }"},
    {"StructInMemory", kUnrolled, "struct s { long v[3]; };",
     "struct s f(struct s x) { long t = x.v[0]; x.v[0] = x.v[2]; x.v[2] = t; return x; }",
     "struct s f(struct s x) { struct s r; for (int i = 0; i < 3; i++) r.v[i] = x.v[2 - i]; return r; }"},
    {"StructsOnAArch64", kUnrolled, "struct two { int a; long b; }; struct big { long v[3]; }; struct odd { char c[3]; };",
     "struct two f(struct odd o, struct two t, struct big b) { t.a = o.c[2]; t.b ^= b.v[2]; return t; }",
     "struct two f(struct odd o, struct two t, struct big b) { return (struct two){o.c[2], b.v[2] ^ t.b}; }",
     "lib.c", {"--target=aarch64-linux-gnu"}},
    {"LastFieldOnAArch64", kResult, "struct two { int a; long b; };",
     "struct two f(struct two t) { return t; }",
     "struct two f(struct two t) { if (t.b == 1L << 40) t.b = 0; return t; }", "lib.c", {"--target=aarch64-linux-gnu"}},
    {"OptionalInside", kUnrolled, "#include <optional>",
     "int f(int x) { return x > 0 ? x / 2 : -1; }",
     "static std::optional<int> half(int x) { if (x <= 0) return {}; return x >> 1; } int f(int x) { return half(x).value_or(-1); }",
     "lib.cpp", {"-std=c++17"}},
    {"IndexPastSize", kNewFault, "#include <array>",
     "int f(unsigned i) { return i == 1; }",
     "int f(unsigned i) { std::array<int, 3> v{0, 1, 0}; return i > 3 ? 0 : v[i]; }", "lib.cpp"},
    {"UntouchedPointerField", kUnrolled, "struct s { void *context; unsigned n; };",
     "void f(struct s *p) { p->n *= 2; }",
     "void f(struct s *p) { struct s copy = *p; copy.n <<= 1; *p = copy; }"},
    {"PointerFieldCleared", kUnproved, "struct s { void *context; unsigned n; };",
     "void f(struct s *p) { p->n = 0; }",
     "void f(struct s *p) { *p = (struct s){0}; }"},
    {"FieldsReordered", kUnrolled, "",
     "struct s { char a; long b; }; void f(struct s *p) { p->b = p->a; }",
     "struct s { long b; char a; }; void f(struct s *p) { p->b = p->a; }"},
    {"BitFields", kUnrolled, "struct s { unsigned a : 3; int b : 7; unsigned c : 9; };",
     "struct s f(struct s x) { x.a = x.b < 0; return x; }",
     "struct s f(struct s x) { struct s r; r.c = x.c; r.b = x.b; r.a = x.b >> 6 & 1; return r; }"},
    {"WriteThroughPointer", kResult, "",
     "void f(int *p, int x) { *p = x; }",
     "void f(int *p, int x) { if (x != 99) *p = x; }"},
    {"PointerAssumption", "p is not null and points to one", "struct job { unsigned runs; };",
     "void f(struct job *p, int n) { if (n) p->runs += 2; }",
     "void f(struct job *p, int n) { p->runs += n ? 2 : 0; }"},
    {"NullCheckDropped", kNewFault, "", "int f(int *p) { return p ? *p : 0; }", "int f(int *p) { return *p; }"},
    {"AliasCheckDropped", kResult, "",
     "void f(int *a, int *b) { if (a == b) return; *a ^= *b; }",
     "void f(int *a, int *b) { *a ^= *b; }"},
    {"DisguisedNullCheck", kUnproved, "",
     "int f(int *p) { unsigned long a = (unsigned long)p; return a == 0 ? -1 : *p; }",
     "int f(int *p) { return *p; }"},
    {"DisguisedAliasCheck", kUnproved, "",
     "int f(int *a, int *b) { unsigned long x = (unsigned long)a, y = (unsigned long)b; return x == y ? 0 : *a ^ *b ^ 1; }",
     "int f(int *a, int *b) { return *a ^ *b ^ 1; }"},
    {"EnumRenumbered", kUnrolled, "",
     "enum e { A, B, C }; enum e f(enum e x) { return x == A ? B : x; }",
     "enum e { C = 4, B, A }; enum e f(enum e x) { return x == A ? B : x; }"},
    {"EnumeratorsOnly", "each enum holds one of its enumerators", "enum e { A, B, C };",
     "int f(enum e x) { return x == C; }",
     "int f(enum e x) { return x > B; }"},
    {"PublicGlobal", kResult, "unsigned total;",
     "void f(unsigned x) { total += x; }",
     "void f(unsigned x) { if (total != 4242) total += x; }"},
    {"PrivateCounter", "holds the same value in both versions", "static unsigned n;",
     "unsigned f(void) { n += 2; return n; }",
     "unsigned f(void) { ++n; return ++n; }"},
    {"PrivateStateLeftApart", "refused: there is an input on which the versions leave", "static unsigned n;",
     "unsigned f(void) { return n++; }",
     "unsigned f(void) { n += 2; return n - 2; }"},
    {"DiffersOnALaterCall", "refused: there is an input on which the outcomes differ, given", "static unsigned n;",
     "unsigned f(void) { return n++; }",
     "unsigned f(void) { return n++ % 1000; }"},
    {"OtherInitialValue", "initial value", "",
     "static unsigned n = 1; unsigned f(void) { return n++; }",
     "static unsigned n = 2; unsigned f(void) { return n++; }"},
    {"StaticWrittenElsewhere", kUnproved, "static int k = 3; void set(int x) { k = x; }",
     "int f(void) { return k; }",
     "int f(void) { return 3; }"},
    {"ExportedTable", "candidate", "", "const int f[2] = {1, 2};", "const int f[2] = {1, 3};"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Refactors, Proof, ::testing::ValuesIn(kRefactors), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Lookalikes, Proof, ::testing::ValuesIn(kLookalikes), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Arithmetic, Proof, ::testing::ValuesIn(kArithmetic), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Control, Proof, ::testing::ValuesIn(kControl), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Memory, Proof, ::testing::ValuesIn(kMemory), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Interfaces, Proof, ::testing::ValuesIn(kInterfaces), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace equiv::testing
