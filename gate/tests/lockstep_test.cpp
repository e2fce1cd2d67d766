// The rung that keeps two versions in step. Each case is a refactor that it must prove, and a slip in that refactor
// that it must not.
#include <unistd.h>

#include <atomic>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/prover/lockstep/lemma_store.h"
#include "core/prover/rungs/rungs.h"
#include "core/system/parallel.h"
#include "gate/tests/pair.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

struct Case {
  std::string name;
  std::string code;
  std::string right;  // a part of the new version,
  std::string wrong;  // and what the slip makes of it
  std::string file = "lib.c";
  Flags flags;
  std::vector<std::string> relations;
};

void PrintTo(const Case& test, std::ostream* out) { *out << test.name; }

const std::string kPrelude = R"(
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
)";

std::string outcome_of(const Case& test, const std::string& after) try {
  const Pair pair({.before = kPrelude + version_of(test.code, Side::Old),
                   .after = kPrelude + after,
                   .file = test.file,
                   .flags = test.flags});
  const Deadline deadline = Deadline().within(Seconds(120));
  const auto programs = for_both([&](Side side) { return prover::load_program(pair.subjects[side], deadline); });
  const Contract* contract = pair.contract() != nullptr && is_plain(*pair.contract()) ? pair.contract() : nullptr;
  const prover::Hints hints{.relations_of = [&](const std::string&) { return test.relations; }};
  const prover::ProofAttempt attempt = prover::prove_in_step({pair.subjects, programs, contract, deadline, hints});
  return attempt.certificate ? "proved" : "unsealed: " + attempt.obstacle.detail;
} catch (const ObstacleError& blocked) {
  return fmt::format("{}: {}", name_of(blocked.obstacle().reason), blocked.obstacle().detail);
}

class Lockstep : public ::testing::TestWithParam<Case> {};

TEST_P(Lockstep, ProvesTheRefactorAndNotTheSlip) {
  const Case& test = GetParam();
  std::string after = version_of(test.code, Side::New);
  EXPECT_EQ(outcome_of(test, after), "proved");
  ASSERT_THAT(after, HasSubstr(test.right));
  EXPECT_THAT(outcome_of(test, after.replace(after.rfind(test.right), test.right.size(), test.wrong)),
              StartsWith("no-proof"));
}

const auto kName = [](const auto& test) { return test.param.name; };
const Flags kWrap{"-fwrapv"};

// clang-format off
INSTANTIATE_TEST_SUITE_P(Loops, Lockstep, ::testing::ValuesIn(std::vector<Case>{
  {"CountingDown", "unsigned f(unsigned s, int n) { for ([-int i = 0; i < n; i++-]{+int left = n; left > 0; left--+}) s = s * 5 + 1; return s; }",
   "left > 0", "left >= 0"},
  {"IndexAgainstPointer", "unsigned f(const unsigned* v, size_t n) { unsigned s = 0;"
   "[-for (size_t i = 0; i < n; i++) s += v[i];-]{+for (const unsigned* p = v; p != v + n; p++) s += *p;+} return s; }",
   "p = v;", "p = v + (n > 900);"},
  {"IntIndexAgainstPointer", "void f(short* v, int n) { [-for (int i = 0; i < n; i++) v[i] = 1;-]{+while (n-- > 0) *v++ = 1;+} }"
, "= 1", "= n != 777", "lib.c", kWrap},
  {"Rotation", "unsigned f(unsigned n) { unsigned s = 0; [-while (n > 2) { s += n; n -= 3; }-]{+if (n > 2) do { s += n; n -= 3; } while (n > 2);+} return s; }",
   "if (n > 2)", ""},
  {"Peeling", "size_t f(const int* v, size_t n) { [-size_t r = 0; for (size_t i = 0; i < n; i++) if (i == 0 || v[i] != v[i - 1]) r++;-]"
   "{+if (!n) return 0; size_t r = 1; for (size_t i = 1; i < n; i++) r += v[i] != v[i - 1];+} return r; }", "i = 1", "i = 2"},
  {"StrengthReduction", "unsigned f(unsigned n, unsigned c) { unsigned x = 0, j = c; for (unsigned i = 0; i < n; i++) { [-x += 5 * i + c;-]{+x += j; j += 5;+} } return x; }",
   "j += 5", "j += 5 + (i == 70000)"},
  {"Hoisting", "unsigned f(unsigned a, unsigned b, unsigned n) { unsigned s = 0; {+const unsigned k = a * b;+} while (n--) s ^= [-a * b-]{+k+} + n; return s; }",
   "a * b", "a / b"},
  {"Nesting", "{+static unsigned row(unsigned w, unsigned y) { unsigned n = 0; for (unsigned x = 0; x < w; x++) n += (x ^ y) > 9; return n; }+}"
   "unsigned f(unsigned w, unsigned h) { unsigned n = 0; for (unsigned y = 0; y < h; y++) [-for (unsigned x = 0; x < w; x++) if ((x ^ y) > 9) n++;-]{+n += row(w, y);+} return n; }",
   "n += row", "n = row"},
  {"UnrollingWithARemainder", "unsigned f(const unsigned* v, size_t n) { unsigned s = 0; size_t i = 0;"
   "{+for (; i + 2 <= n; i += 2) { s = s * 3 + v[i]; s = s * 3 + v[i + 1]; }+} for (; i < n; i++) s = s * 3 + v[i]; return s; }",
   "i + 2 <= n", "i + 1 <= n"},
  {"EarlyExit", "int f(const int* v, int n, int x) { [-int at = -1; for (int i = 0; i < n; i++) if (v[i] == x) { at = i; break; } return at;-]"
   "{+for (int k = 0; k < n; ++k) { if (v[k] != x) continue; return k; } return -1;+} }", "k < n", "k <= n"},
  {"Termination", "unsigned f(unsigned n) { while (n != 0) n -= [-2-]{+1u << (n != 0)+}; return 0; }", "1u << (n != 0)", "1u"},
  {"CountedLoopWrittenOut", "void put(int); void f(int n) { while (n-- > 0) { [-for (int i = 0; i < 3; i++) put(i);-]{+put(0); put(1); put(2);+} } }",
   "put(1); put(2);", "put(2); put(1);"},
  {"RecursionAgainstALoop", "unsigned f(unsigned a, unsigned b) { [-return b ? f(b, a % b) : a;-]{+while (b) { unsigned r = a % b; a = b; b = r; } return a;+} }",
   "while (b)", "while (b > 1)"},
  {"RecursionAgainstRecursion", "unsigned f(unsigned a) { [-if (a > 100) return a - 10; return f(f(a + 11));-]{+return a < 101 ? f(f(11 + a)) : a - 10;+} }",
   "101", "100"},
  {"OverflowOfACounter", "long f(int n) { long s = 0; for ([-int-]{+long+} i = 0; i < n; i++) s ^= i; return s; }", "long i", "short i"},
}), kName);

INSTANTIATE_TEST_SUITE_P(Memory, Lockstep, ::testing::ValuesIn(std::vector<Case>{
  {"BytesAgainstAWord", "void f(unsigned char* p, uint32_t x) { [-memcpy(p, &x, 4);-]{+p[3] = x >> 24; p[0] = x; p[1] = x >> 8; p[2] = x >> 16;+} }",
   "p[3] = x >> 24;", "p[3] = x >> 24; p[4] = p[4];"},
  {"LoopAgainstMemcpy", "void f(uint32_t* restrict to, const uint32_t* from, size_t n) { [-for (size_t i = 0; i < n; i++) to[i] = from[i];-]{+if (n) memcpy(to, from, 4 * n);+} }",
   "4 * n", "n"},
  {"LoopAgainstStrlen", "size_t f(const char* s) { [-const char* p = s; while (*p) p++; return p - s;-]{+return strlen(s);+} }", "strlen(s)", "strnlen(s, 5000)"},
  {"StrlenHoisted", "unsigned f(const char* s) { unsigned h = 0; {+size_t n = strlen(s);+} for (size_t i = 0; i < [-strlen(s)-]{+n+}; i++) h += s[i]; return h; }",
   "strlen(s)", "strlen(s + 1)"},
  {"TestOfAPointerAlreadyFollowed", "struct s { struct s* next; int n; }; void note(int); void f(struct s* p) { for (; p->n; p = p->next) [-if (p)-] note(p->n); }",
   "p->n; p", "p && p->n; p"},
  {"UnusedLoad", "struct s { struct s* next; int n; }; int f(struct s* p) { return [-p->n + 0-]{+p->n+}; }", "return p->n", "int k = p->next->n; return p->n"},
  {"UninitialisedLocal", "int get(void); int f(int a) { int x; if (a) x = get(); return [-a && x-]{+a ? x != 0 : 0+}; }", "a ? x != 0 : 0", "x && a"},
  {"LocalArray", "int f(unsigned n) { int t[8] = {0}; while (n) { t[n [-% 8-]{+& 7+}] ^= 1; n /= 3; } return t[2]; }", "t[8]", "t[7]"},
  {"LocalThatEscapes", "void fill(char*); int f(int a) { [-char b[32];-] if (a < 0) return 0; {+char b[32];+} fill(b); return b[a & 7]; }", "b[32]", "b[16]"},
  {"UseAfterScope", "void see(int*); int f(void) { int* p; int x = [-1 + 1-]{+1; x+++}; p = &x; see(p); return *p; }",
   "int x = 1; x++; p = &x; see(p);", "{ int x = 2; p = &x; see(p); }"},
  {"FreeOfNull", "struct s { char* a; }; void f(struct s* p) { [-if (p->a)-] free(p->a); p->a = NULL; }", "free(p->a);", ""},
  {"Table", "static const char t[4] = {[-3, 1, 4, 1-]{+1, 4, 1, 3+}}; int f(unsigned n) { int s = 0; for (; n; n /= 4) s ^= t[[-n % 4-]{+(n + 3) % 4+}]; return s; }",
   "1, 3", "1, 2"},
  {"Globals", "int a, b; void f(int x) { [-a = x; b = 2;-]{+b = 2; a = x;+} }", "b = 2;", ""},
}), kName);

INSTANTIATE_TEST_SUITE_P(Effects, Lockstep, ::testing::ValuesIn(std::vector<Case>{
  {"CallsMerged", "void g(int); void h(void); void f(int c) { [-if (c) g(1); else g(2);-]{+g(c ? 1 : 2);+} h(); }", "g(c ? 1 : 2); h();", "h(); g(c ? 1 : 2);"},
  {"StoreBeforeACall", "int n; void g(void); void f(int x) { n = [-x ^ 0-]{+x+}; g(); }", "n = x; g();", "g(); n = x;"},
  {"LoadAfterACall", "int n; void g(void); int f(void) { g(); return [-n | 0-]{+n+}; }", "g(); return n;", "int k = n; g(); return k;"},
  {"CrashAfterACall", "void g(void); int f(int x) { g(); return [-9 / x-]{+(3 * 3) / x + 0+}; }", "g(); return (3 * 3) / x + 0;", "int q = 9 / x; g(); return q;"},
  {"Callback", "void f(void (*each)(int), int n) { [-for (int i = 0; i < n; i++) each(i);-]{+int k = 0; while (k < n) each(k++);+} }", "k++", "++k"},
  {"Output", R"(void f(int n, const char* s) { if (!s) return; [-printf("%s=%d%%\n", s, n);-]{+fputs(s, stdout); putchar('='); printf("%i", n); puts("%");+} })", "stdout", "stderr"},
  {"Volatile", "volatile int port; void f(int x) { port = [-x + 0-]{+x+}; port = 0; }", "port = x;", ""},
  {"Abort", "int f(int x) { [-if (x < 0) abort(); return x;-]{+if (x >= 0) return x; abort();+} }", "abort()", "exit(1)"},
  {"Floats", "double exp(double); double f(double x, int n) { double s = 0; while (n-- > 0) s = [-s / 2 + exp(x)-]{+exp(x) + 0.5 * s+}; return s; }",
   "exp(x) + 0.5 * s", "(exp(x) * 2 + s) * 0.5"},
  {"FloatComparison", "int f(double a, double b) { return [-a < b-]{+-b < -a+}; }", "-b < -a", "!(a >= b)"},
  {"Exceptions", "void risky(int); void undo() noexcept; struct Guard { ~Guard() { undo(); } };"
   "{+static void step(int i) { Guard g; risky(i); }+}"
   "int f(int n) { try { for (int i = 0; i < n; i++) { [-Guard g; risky(i);-]{+step(i);+} } } catch (int e) { return e; } return 0; }",
   "Guard g; risky(i);", "risky(i); undo();", "lib.cpp"},
  {"Handlers", "void risky(int); int f(int n) { try { risky([-n + 0-]{+n+}); } catch (int) { return 1; } return 0; }", "catch (int)", "catch (long)", "lib.cpp"},
  {"Algorithms", "\n#include <algorithm>\nlong f(const int* v, size_t n, int limit) { [-long k = 0; for (size_t i = 0; i < n; i++) if (v[i] > (limit < 9 ? limit : 9)) k++; return k;-]"
   "{+return std::count_if(v, v + n, [&](int x) { return std::min(limit, 9) < x; });+} }", "< x", "<= x", "lib.cpp"},
}), kName);

INSTANTIATE_TEST_SUITE_P(Composition, Lockstep, ::testing::ValuesIn(std::vector<Case>{
  {"ProvedCallee", "static unsigned h(const char* s) { unsigned x = 0; while (*s) x = [-x * 33-]{+(x << 5) + x+} + *s++; return x; }"
   "unsigned f(const char** v) { unsigned x = 0; for (; *v; v++) x ^= h(*v); return x; }", "<< 5", "<< 4"},
  {"CalleeThatDiffersOutOfReach", "static unsigned h(unsigned n) { unsigned x = 0; {+if (n > 99) return 0;+} while (n) x ^= n--; return x; }"
   "unsigned f(unsigned n) { return h(n % 100); }", "n > 99", "n > 98"},
  {"CalleeGivenAliases", "static void h(int* a, int* b, int n) { while (n-- > 0) { *a = [-1-]{+n >= 0+}; *b = 2; } } void f(int* p, int n) { h(p, p, n); }",
   "*a = n >= 0; *b = 2;", "*b = 2; *a = 1;"},
  {"CalleeThroughAPointer", "static unsigned h(unsigned x) { return [-x * 2-]{+x << 1+}; } unsigned (*pick(void))(unsigned) { return h; }"
   "unsigned f(unsigned (*g)(unsigned)) { return g(4); }", "<< 1", "<< 2"},
  {"CalleeThatCopiesANumberOutOfBytes", "static uint16_t h(const uint8_t* p) { [-uint16_t x; memcpy(&x, p, 2); return x;-]{+return p[0] | p[1] << 8;+} }"
   "uint16_t (*f(void))(const uint8_t*) { return h; }", "p[0] | p[1]", "p[1] | p[0]"},
  {"MutualRecursion", "int f(unsigned); static int odd(unsigned n) { return [-n ? f(n - 1) + 1 : 0-]{+n == 0 ? 0 : 1 + f(n - 1)+}; } int f(unsigned n) { return n ? odd(n - 1) : 1; }",
   "1 + f", "2 + f"},
}), kName);

// Each slip hides where a model, or a premise, could be too generous.
INSTANTIATE_TEST_SUITE_P(Blindness, Lockstep, ::testing::ValuesIn(std::vector<Case>{
  {"TablesInACircle", "struct n { const struct n* next; int v; }; extern const struct n a, b; const struct n a = {&b, 1}, b = {&a, 2};"
   "void see(const struct n*); void f(int k) { see(&a); if ([-k-]{+k != 0+}) see(&b); }", "&a, 2", "&a, 3"},
  {"StreamReadEarlier", R"(void f(FILE* to) { FILE* was = stdout; stdout = to; [-puts("x");-]{+fputs("x\n", stdout);+} stdout = was; })",
   ", stdout)", ", was)"},
  {"ErrnoOfAPureFunction", "\n#include <errno.h>\nint f(const char* s) { errno = 0; long v = atol(s); return [-errno + 0-]{+errno+}; }",
   "long v = atol(s);", ""},
  {"ErrnoInAFormat", R"(double log(double); void f(double x) { double y = log([-x-]{+(0, x)+}); if ([-y > 0-]{+0 < y+}) x = 0; printf("%m"); })",
   "log((0, x))", "x"},
  {"NullTestOnACursor", "int f(const char* s) { int n = 0; const char* p = s; if (!p) return [--1-]{+n - 1+}; while (*p++) n ^= 1; return n; }",
   "n - 1", "n - 2"},
  {"NullTestOnAnEnd", "int f(const char* begin, const char* end) { if (begin && !end) return [-1-]{+!end + 0+}; return begin != end && *begin; }",
   "!end + 0", "2"},
  {"Tombstone", "int f(const int* p) { if (p == (int*)-1) return [-1-]{+(p != 0) + 0+}; return *p; }", "+ 0", "+ 1"},
  {"AliasTestOfReferences", "int f(int& a, int& b) { if (&a == &b) return [-7-]{+a - b + 7+}; a ^= b; return 0; }", "+ 7", "+ 8", "lib.cpp"},
  {"AliasTestOfBuffers", "int f(char* to, const char* from, size_t n) { if (to == from) return [-1-]{+to - from + 1+}; memcpy(to, from, n); return 0; }",
   "from + 1", "from + 2"},
  {"ConstFunctionThatTraps", "int f(int a, int b) { [-if (b == 0) return 0;-]{+if (!b) return 0;+} return div(a, b).rem; }", "if (!b)", "div_t d = div(a, b); if (!b)"},
  {"ErrnoOfLibm", "\n#include <math.h>\nvoid f(double* v, int n, double k) { [-for (int i = 0; i < n; i++)-]{+for (int i = 0; n > i; ++i)+} v[i] = log(k); }", "for (", "log(k); for ("},
  {"NullString", "void f(int k) { const char* s = k ? getenv(\"A\") : NULL; if (s) [-printf(\"%s\", s)-]{+fputs(s, stdout)+}; else printf(\"%s\", s); }", "printf(\"%s\", s)", "fputs(s, stdout)"},
  {"ShiftTooFar", "unsigned f(unsigned x, unsigned n) { return [-x << n | x >> (32 - n)-]{+x >> (32 - n) | x << n+}; }", "|", "^"},
  {"ConversionOutOfRange", "int f(float v) { unsigned char c = v; return [-c % 8-]{+c & 7+}; }", "c & 7", "v >= 256 ? 7 : c & 7"},
  {"WeakHook", "__attribute__((weak)) void hook(int x) {} unsigned f(unsigned x) { hook(1); return [-x * 2-]{+x + x+}; }", "hook(1);", ""},
  {"NonNullAdded", "int f(const int* p) { return [-p ? *p : 0-]{+!p ? 0 : *p+}; }", "int f(", "__attribute__((nonnull)) int f("},
  {"AlignmentDropped", "void fill(char*); int f(void) { _Alignas(64) char b[64]; fill(b); return [-b[0]-]{+*(b + 0)+}; }", "_Alignas(64)", ""},
}), kName);

const Case kSquares{.code = "unsigned char f(unsigned char n) { unsigned s = 0, q = 0; for (unsigned i = 0; i < n; i++) "
                            "{ [-s += i & 1 ? 7 : 0;-]{+s += q; q ^= 7;+} } return s; }"};
// clang-format on

std::string outcome_with(const std::string& relation) {
  Case test = kSquares;
  if (!relation.empty()) test.relations = {relation};
  return outcome_of(test, version_of(test.code, Side::New));
}

TEST(LemmaStore, SearchesOnceForAllThreadsWhetherOrNotThereIsAProof) {
  using namespace prover::lockstep;
  for (const Finding& found : {Finding(InductionProof()), Finding(TraceMismatch())}) {
    std::atomic<int> searches = 0;
    parallel_for(4, 4, [&](std::size_t) {
      const Finding finding =
          LemmaStore().find(fmt::format("pair {}", found.index()), ProofEffort::Full, Deadline(), [&] {
            ++searches;
            return found;
          });
      EXPECT_EQ(finding.index(), found.index());
    });
    EXPECT_EQ(searches, 1);
  }
}

TEST(LemmaStore, KeepsAProofForALaterRun) {
  using namespace prover::lockstep;
  const ScratchFolder folder;
  const Cache cache(folder.path());
  const auto earlier_run = [&] {
    LemmaStore(&cache).find("kept", ProofEffort::Full, Deadline(),
                            [] { return InductionProof{.matches = {{.script = "text"}}}; });
    _exit(0);
  };
  ASSERT_EXIT(earlier_run(), ::testing::ExitedWithCode(0), "");
  EXPECT_FALSE(LemmaStore().proof_of("kept"));
  EXPECT_EQ(LemmaStore(&cache).proof_of("kept").value().matches.at(0).script, "text");
}

TEST(LemmaStore, LetsTheFastPassProveACallerOfWhatNeededMore) {
  const std::string code =
      "size_t h(const char* s) { [-size_t n = 0; while (s[n]) n++; return n + 77;-]{+return strlen(s) + 77;+} }";
  const auto attempt = [&](const std::string& root, prover::ProofAttempt (*rung)(const prover::ProofProblem&)) {
    const Pair pair(
        {.before = kPrelude + version_of(root, Side::Old), .after = kPrelude + version_of(root, Side::New)});
    const auto programs = for_both([&](Side side) { return prover::load_program(pair.subjects[side], Deadline()); });
    return rung({pair.subjects, programs, nullptr, Deadline().within(Seconds(120))});
  };
  const std::string caller = code + "size_t f(const char** v) { return h(v[0]) ^ 1; }";
  EXPECT_THROW(attempt(caller, prover::fast_pass_in_step), ObstacleError);
  EXPECT_TRUE(attempt("#define h f\n" + code, prover::prove_in_step).certificate.value().serves_callers());
  EXPECT_TRUE(attempt(caller, prover::fast_pass_in_step).certificate);
}

TEST(StatedRelation, MakesAProofPossible) {
  EXPECT_THAT(outcome_with(""), StartsWith("no-proof"));
  EXPECT_EQ(outcome_with("new.q == (old.i & 1) * 7"), "proved");
}

TEST(StatedRelation, IsCheckedLikeAnyGuess) {
  EXPECT_THAT(outcome_with("new.q == 7"), HasSubstr("is false when the loops begin, with new.q = 0"));
  EXPECT_THAT(outcome_with("new.q == 0"), HasSubstr("is not kept by a trip, from new.q = 0"));
  EXPECT_THAT(outcome_with("new.z == 0"), HasSubstr("no pair of loops"));
  EXPECT_THAT(outcome_with("new.q == (1"), HasSubstr("cannot be read"));
}

}  // namespace
}  // namespace equiv::testing
