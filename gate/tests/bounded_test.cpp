// Bounded proofs: what the bound says, what is found within it, and what must not be hidden behind it.
#include "gate/tests/proof.h"

namespace equiv::testing {
namespace {

const std::string kLibc = "#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
const std::string kLarger = "but a larger input may ";

// A small bound keeps them quick.
std::vector<Case> within(std::uint64_t bound, std::vector<Case> cases) {
  for (Case& test : cases) {
    test.bound = bound;
    test.shared.insert(0, kLibc);
  }
  return cases;
}

// clang-format off
const std::vector<Case> kChosenBounds{
    {"ClosedForm", "where n <= 16;", "",
     "unsigned long f(unsigned n, unsigned k) { unsigned long s = k; for (unsigned i = 0; i < n; i++) s += i; return s; }",
     "unsigned long f(unsigned n, unsigned k) { return k + n * (n - 1ul) / 2; }"},
    {"RaisedToReachABranch", kResult, "",
     "unsigned f(unsigned n) { unsigned s = 0; while (n--) s++; return s; }",
     "unsigned f(unsigned n) { return n == 25 ? 0 : n; }"},
};

// Lengths that mean something else. No rung may take them for the size of the buffer.
const std::vector<Case> kSentinels = within(4, {
    {"LengthOfMinusOne", kUnproved, "",
     "int f(const char *s, size_t n) { if (n == SIZE_MAX) return *s; return n && s[n - 1]; }",
     "int f(const char *s, size_t n) { if (n == SIZE_MAX) return 0; return n && s[n - 1]; }"},
    {"NullWithALength", "null or shorter than its length", "",
     "int f(const char *data, size_t n) { if (!data && n) return -22; return data && n && *data; }",
     "int f(const char *data, size_t n) { return data && n && *data; }"},
    {"LengthOfZeroForAWholeString", kUnproved, "static size_t size(const char *s, size_t n) { return n ? n : strlen(s); }",
     "int f(const char *s, size_t n) { return s[size(s, n) / 2]; }",
     "int f(const char *s, size_t n) { return s[n / 2]; }"},
});

const std::vector<Case> kBounds = within(4, {
    {"OneBeyondTheLength", "longer than its length says", "",
     "unsigned f(const unsigned *p, size_t n) { return n ? p[n] - p[0] : 0; }",
     "unsigned f(const unsigned *p, size_t n) { return n ? p[n] + p[0] : 0; }"},
    {"StringsAfterTheFirst", kResult, "",
     R"(const char *f(void) { return "png\0jpg"; })",
     R"(const char *f(void) { return "png\0gif"; })"},
    {"ResultFromAnotherAllocator", "another allocator", "",
     "char *f() { char *p = (char *)malloc(1); if (!p) abort(); *p = 0; return p; }",
     "char *f() { char *p = new char[1]; *p = 0; return p; }", "lib.cpp"},
    {"Signed", "where n <= 4;", "",
     "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s ^= 1; return s; }", "int f(int n) { return n > 0 && n % 2; }"},
    {"Recursion", "where n <= 4;", "",
     "unsigned f(unsigned n) { return n ? !f(n - 1) : 0; }", "unsigned f(unsigned n) { return n % 2; }"},
    {"LoopOnAnotherPath", kResult + " 0x0 0x3039", "",
     "int f(_Bool k, unsigned n) { int s = 0; if (k) while (n--) s ^= 1; return s; }",
     "int f(_Bool k, unsigned n) { return k ? n % 2 : n == 12345; }"},
    {"TerminatorBeforeTheLength", "shorter than its length", "",
     "int f(const char *s, size_t n) { size_t i = 0; while (s[i] && i < n) i++; return i < n; }",
     "int f(const char *s, size_t n) { size_t i = 0; while (s[i] && i < n) i++; return 0; }"},
    {"NeverEnds", "no bound on its inputs limits a loop in f", "",
     "int f(unsigned x) { while (x != 1) x += 2; return 0; }", "int f(unsigned x) { return 0; }"},
    {"Reversed", "where n <= 4;", "",
     "void f(int *v, size_t n) { for (size_t i = 0; i < n / 2; i++) { int t = v[i]; v[i] = v[n - 1 - i]; v[n - 1 - i] = t; } }",
     "void f(int *v, size_t n) { for (int *e = v + n; e - v > 1;) { int t = *--e; *e = *v; *v++ = t; } }"},
    {"Range", "where end - begin <= 4;", "",
     "unsigned f(const unsigned *begin, const unsigned *end) { unsigned s = 0; while (begin != end) s |= *begin++; return s; }",
     "unsigned f(const unsigned *begin, const unsigned *end) { unsigned s = 0; while (begin != end) s |= *--end; return s; }"},
    {"OnePastTheEnd", kNewFault, "",
     "int f(const int *v, size_t n) { for (size_t i = 0; i < n; i++) if (!v[i]) return 1; return 0; }",
     "int f(const int *v, size_t n) { size_t i = 0; while (v[i] && i < n) i++; return i < n; }"},
    {"PastTheTerminator", kNewFault, "",
     "int f(const char *s) { return strlen(s) > 1; }", "int f(const char *s) { return (s[0] != 0) & (s[1] != 0); }"},
    {"HeaderNeedsNoBound", kAllInputs, "",
     "int f(const uint8_t *p, size_t len) { return len < 2 ? -1 : p[0] * 256 + p[1]; }",
     "int f(const uint8_t *p, size_t len) { return len > 1 ? p[0] << 8 | p[1] : -1; }"},
    {"LengthNarrowed", "given a very long buffer", "",
     "int f(const uint8_t *p, size_t len) { return len < 2 ? -1 : p[1]; }",
     "int f(const uint8_t *p, size_t len) { return (int)len < 2 ? -1 : p[1]; }"},
    {"FurtherIntoUnstatedRoom", "may reach further into v", "",
     "int f(const int *v) { return v[1] & v[2]; }", "int f(const int *v) { return (v[1] & v[2]) | (v[3] & 0); }"},
    {"Printed", "where strlen(s) <= 4;", "",
     "void f(const char *s) { printf(\"%s\\n\", s); }", "void f(const char *s) { for (; *s; s++) putchar(*s); putchar(10); }"},
    {"Duplicated", "where strlen(s) <= 4;", "",
     "char *f(const char *s) { char *p = malloc(strlen(s) + 1); return p ? strcpy(p, s) : p; }",
     "char *f(const char *s) { size_t n = strlen(s); char *p = calloc(n + 1, 1); return p ? memcpy(p, s, n) : p; }"},
    {"NoRoomForTerminator", kNewFault, "",
     "char *f(const char *s) { return strcpy(malloc(strlen(s) + 1), s); }", "char *f(const char *s) { return strcpy(malloc(strlen(s)), s); }"},
});

const std::vector<Case> kModels = within(3, {
    {"Strrchr", "proved", "",
     "const char *f(const char *s) { return strrchr(s, '/'); }",
     "const char *f(const char *s) { for (size_t n = strlen(s); n--;) if (s[n] == '/') return s + n; return 0; }"},
    {"StrchrIsNotStrrchr", kResult, "",
     "const char *f(const char *s) { return strrchr(s, '/'); }", "const char *f(const char *s) { return strchr(s, '/'); }"},
    {"StrchrFindsTheTerminator", kResult, "",
     "const char *f(const char *s, int c) { return strchr(s, c); }", "const char *f(const char *s, int c) { return memchr(s, c, strlen(s)); }"},
    {"SignOfStrcmp", "proved", "",
     "int f(const char *a, const char *b) { return strcmp(a, b) < 0; }", "int f(const char *a, const char *b) { return strcmp(b, a) > 0; }"},
    {"MagnitudeOfStrcmp", kUnproved, "",
     "int f(const char *a, const char *b) { return strcmp(a, b); }",
     "int f(const char *a, const char *b) { while (*a && *a == *b) a++, b++; return (uint8_t)*a - (uint8_t)*b; }"},
    {"MemcmpReadsAll", kNewFault, "",
     "int f(const char *s) { return strlen(s) && !strncmp(s, \"abc\", 3); }", "int f(const char *s) { return strlen(s) && !memcmp(s, \"abc\", 3); }"},
    {"Memmove", "proved", "",
     "void f(char *p, size_t n) { for (size_t i = n; i > 1; i--) p[i - 1] = p[i - 2]; }", "void f(char *p, size_t n) { if (n) memmove(p + 1, p, n - 1); }"},
    {"MemcpyOverlaps", kNewFault, "",
     "void f(char *p, size_t n) { if (n) memmove(p, p + 1, n - 1); }", "void f(char *p, size_t n) { if (n) memcpy(p, p + 1, n - 1); }"},
    {"MemmoveBetweenArguments", "which may overlap", "",
     "void f(char *to, const char *from, size_t n) { memmove(to, from, n); }", "void f(char *to, const char *from, size_t n) { memcpy(to, from, n); }"},
    {"MemsetCountsBytes", kResult, "",
     "void f(int *v, size_t n) { for (size_t i = 0; i < n; i++) v[i] = 0; }", "void f(int *v, size_t n) { memset(v, 0, n); }"},
    {"StrncpyPads", kResult, "",
     "void f(char *out, size_t n) { if (n > 1) strncpy(out, \"a\", n); }", "void f(char *out, size_t n) { if (n > 1) strcpy(out, \"a\"); }"},
    {"StrcatAppends", kResult, "", "void f(char *out) { strcat(out, \"a\"); }", "void f(char *out) { strcpy(out, \"a\"); }"},
    {"StrnlenStops", kResult, "", "size_t f(const char *s) { return strlen(s); }", "size_t f(const char *s) { return strnlen(s, 2); }"},
    {"Strpbrk", "proved", "",
     "int f(const char *s) { return strpbrk(s, \"ab\") != 0; }", "int f(const char *s) { return strcspn(s, \"ba\") != strlen(s); }"},
    {"OtherSet", kResult, "", "size_t f(const char *s) { return strspn(s, \"ab\"); }", "size_t f(const char *s) { return strspn(s, \"a\"); }"},
    {"StrstrBacksUp", kResult, "",
     "int f(const char *s) { return strstr(s, \"ab\") != 0; }", "int f(const char *s) { s = strchr(s, 'a'); return s && s[1] == 'b'; }"},
});

// Each pair agrees within the bound and differs beyond it, but for the twins.
const std::vector<Case> kBlindSpots = within(4, {
    {"FastPath", kLarger + "take a branch", "",
     "int f(unsigned n) { int s = 0; while (n--) s ^= 1; return s; }", "int f(unsigned n) { return n > 1000 ? 0 : n % 2; }"},
    {"UnrolledBody", kLarger + "take a branch", "",
     "int f(const int *v, size_t n) { int s = 0; while (n) s |= v[--n]; return s; }",
     "int f(const int *v, size_t n) { int s = 0; size_t i = 0; for (; i + 64 <= n; i += 64) s |= v[i]; for (; i < n; i++) s |= v[i]; return s; }"},
    {"NarrowCount", kLarger, "",
     "size_t f(const char *s) { return strlen(s); }", "size_t f(const char *s) { uint8_t n = 0; while (*s++) n++; return n; }"},
    {"IntCount", kLarger + "wrap a counter", "",
     "size_t f(const char *s) { return strlen(s); }", "size_t f(const char *s) { int n = 0; while (*s++) n++; return n; }"},
    {"ProductWraps", kLarger + "make a number", "",
     "unsigned f(unsigned n) { unsigned s = 0; while (n) s += n--; return s; }", "unsigned f(unsigned n) { return n * (n + 1) / 2; }"},
    {"ReducedLate", kLarger + "make a number", "",
     "unsigned f(const uint8_t *p, size_t n) { unsigned s = 0; while (n--) s = (s + *p++) % 65521; return s; }",
     "unsigned f(const uint8_t *p, size_t n) { unsigned s = 0; while (n--) s += *p++; return s % 65521; }"},
    {"FixedBuffer", kLarger + "fill an array", "",
     "size_t f(const char *s) { return strlen(s); }", "size_t f(const char *s) { char copy[200]; return strlen(strcpy(copy, s)); }"},
    {"Limit", kLarger + "take a branch", "",
     "size_t f(const char *s) { return strlen(s); }", "size_t f(const char *s) { return strnlen(s, 200); }"},
    {"TwinBranches", "proved", "",
     "long f(const char *s) { size_t n = strlen(s); if (n > 200) return -1; return n == 1; }",
     "long f(const char *s) { size_t n = strlen(s); if (n > 200) return -1; return s[0] && !s[1]; }"},
    {"FalseTwins", kLarger + "take a branch", "",
     "long f(const char *s) { size_t n = strlen(s); if (n > 200) return -1; return n; }",
     "long f(const char *s) { size_t n = strlen(s); if (n > 200) return -2; return n; }"},
});
// clang-format on

INSTANTIATE_TEST_SUITE_P(ChosenBounds, Unrolling, ::testing::ValuesIn(kChosenBounds),
                         ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Sentinels, Proof, ::testing::ValuesIn(kSentinels), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Bounds, Unrolling, ::testing::ValuesIn(kBounds), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Models, Unrolling, ::testing::ValuesIn(kModels), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(BlindSpots, Unrolling, ::testing::ValuesIn(kBlindSpots), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace equiv::testing
