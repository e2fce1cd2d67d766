// Proofs about floats, calls of outside code, output, exceptions and the heap. Beside each stands a subtly different
// version that must not be proved.
#include "gate/tests/proof.h"

namespace equiv::testing {
namespace {

const std::string kMath = "#include <errno.h>\n#include <fenv.h>\n#include <math.h>\n";
const std::string kLibc =
    "#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n";
const std::string kExceptions = "#include <stdexcept>\n";
const std::string kNode =
    kLibc +
    "struct node { int value; struct node *next; };"
    "static struct node *make(int v, struct node *next) {"
    "  struct node *n = malloc(sizeof *n); if (!n) abort(); n->value = v; n->next = next; return n; }";

// clang-format off
const std::vector<Case> kFloats{
    {"Halved", kAllInputs, "", "double f(double x) { return x / 2; }", "double f(double x) { return 0.5 * x; }"},
    {"Tenth", kResult, "", "double f(int x) { return x / 10.0; }", "double f(int x) { return x * 0.1; }"},
    {"Rounded", kResult, "", "float f(float x) { return x + 1 - 1; }", "float f(float x) { return x + 0; }"},
    {"NotANumber", kResult, "", "int f(double x) { return x < 1; }", "int f(double x) { return !(x >= 1); }"},
    {"NegativeZero", kResult + " 0x8000000000000000", kMath,
     "double f(double x) { return fabs(x); }", "double f(double x) { return x < 0 ? -x : x; }"},
    {"AllNaNsAlike", "which NaN", kMath,
     "double f(double x) { return x; }", "double f(double x) { return x != x ? NAN : x; }"},
    {"NeedsTheTheory", kAllInputs, "", "int f(signed char x) { return (float)x; }", "int f(signed char x) { return x; }"},
    {"ConversionOutOfRange", kNewFault, "",
     "int f(float x) { return x > -9 && x < 9 ? (int)x : 0; }",
     "int f(float x) { int n = x; return x > -9 && x < 9 ? n : 0; }"},
    {"PureLibrary", kAllInputs, kMath,
     "double f(double x, int k) { return k ? sin(x) : -sin(x); }",
     "double f(double x, int k) { double s = sin(x); return k == 0 ? -s : s; }"},
    {"OtherLibraryFunction", kUnproved, kMath, "double f(double x) { return sin(x); }", "double f(double x) { return sinh(x); }"},
    {"ErrnoOfLibrary", kResult, kMath,
     "int f(double x) { errno = 0; sqrt(x); return errno; }", "int f(double x) { errno = 0; return errno; }"},
    {"FastMath", kUnproved, "", "double f(double x) { return x / 2; }", "double f(double x) { return 0.5 * x; }",
     "lib.c", {"-ffast-math"}},
    {"PairInOneRegister", kAllInputs, "struct v { float x, y, z; };",
     "struct v f(struct v a) { a.y *= 2; return a; }", "struct v f(struct v a) { return (struct v){a.x, a.y + a.y, a.z}; }"},
    {"PairSwapped", kResult, "struct v { float x, y; };",
     "struct v f(struct v a) { return a; }", "struct v f(struct v a) { return (struct v){a.y, a.x}; }"},
};

const std::vector<Case> kCalls{
    {"SameCalls", kAllInputs, "int get(int); void put(int);",
     "int f(int x) { if (x & 1) put(get(1)); else put(get(0)); return 0; }", "int f(int x) { put(get(x % 2 != 0)); return 0; }"},
    {"CallRepeated", kResult, "int get(void);",
     "int f(void) { int x = get(); return x & x; }", "int f(void) { return get() & get(); }"},
    {"CallBeforeAbort", kResult, kLibc + "void put(int);",
     "void f(int x) { if (x) { put(1); abort(); } }", "void f(int x) { if (x) { put(2); abort(); } }"},
    {"FatalErrorDropped", "which may never return", "void die(void);",
     "unsigned f(unsigned x) { if (!x) die(); return 9 / x; }", "unsigned f(unsigned x) { return 9 / x; }"},
    {"FaultAfterTheSameCall", kAllInputs, "void put(void);",
     "int f(int x) { put(); return x * 2; }", "int f(int x) { put(); return x + x; }"},
    {"GlobalReadAcrossCall", kResult, "int level; void put(void);",
     "int f(void) { put(); return level; }", "int f(void) { int was = level; put(); return was; }"},
    {"GlobalWrittenAcrossCall", kResult, "int busy; void put(void);",
     "void f(void) { busy = 1; put(); busy = 0; }", "void f(void) { put(); busy = 0; }"},
    {"PrivateStateSeenByReentry", kUnproved, "static int busy; void put(void); int is_busy(void) { return busy; }",
     "void f(void) { busy = 1; put(); busy = 0; }", "void f(void) { put(); busy = 0; }"},
    {"OutParameter", kAllInputs, "int get(unsigned *);",
     "unsigned f(void) { unsigned x = 0; get(&x); return x * 2; }", "unsigned f(void) { unsigned y = 0; get(&y); return y << 1; }"},
    {"OutParameterIgnored", kResult, "int get(int *);",
     "int f(void) { int x = 0; get(&x); return x; }", "int f(void) { int x = 0; get(&x); return 0; }"},
    {"OutParameterUnset", kUnproved, "int get(int *);",
     "int f(void) { int x = 0; get(&x); return x; }", "int f(void) { int x; get(&x); return x; }"},
    {"OtherMessage", kResult, "void say(const char *);", "void f(void) { say(\"on\"); }", "void f(void) { say(\"no\"); }"},
    {"Callback", kAllInputs, "",
     "int f(int (*g)(void *, unsigned), void *context, unsigned x) { return g ? g(context, x * 2) : 0; }",
     "int f(int (*g)(void *, unsigned), void *context, unsigned x) { if (!g) return 0; return g(context, x + x); }"},
    {"OtherCallback", kResult, "",
     "void f(void (*a)(int), void (*b)(int)) { a(1); b(1); }", "void f(void (*a)(int), void (*b)(int)) { b(1); a(1); }"},
    {"FieldCachedAcrossCallback", kResult, "struct s { int n; };",
     "int f(struct s *p, void (*g)(void)) { g(); return p->n; }", "int f(struct s *p, void (*g)(void)) { int n = p->n; g(); return n; }"},
    {"EnumeratorsSwapped", kUnproved, "",
     "enum e { A, B }; void put(enum e); void f(int k) { if (k) put(A); }", "enum e { B, A }; void put(enum e); void f(int k) { if (k) put(B); }"},
    {"Digit", kAllInputs, "#include <ctype.h>",
     "int f(char c) { return isdigit(c) != 0; }", "int f(char c) { return c >= '0' && c <= '9'; }"},
    {"LetterOfAnotherLocale", kResult, "#include <ctype.h>",
     "int f(unsigned char c) { return isupper(c) != 0; }", "int f(unsigned char c) { return c >= 'A' && c <= 'Z'; }"},
    {"OtherCase", kUnproved, "#include <ctype.h>", "int f(char c) { return tolower(c); }", "int f(char c) { return toupper(c); }"},
    {"Clock", kAllInputs, kLibc,
     "long f(void) { long t = time(0); return t ^ rand() % 8; }", "long f(void) { long t = time(0); return t ^ (rand() & 7); }"},
    {"RandomNumberSkipped", kResult, kLibc,
     "int f(int k) { int r = rand(); return k ? r : 0; }", "int f(int k) { return k ? rand() : 0; }"},
    {"Errno", kAllInputs, kLibc,
     "int f(int x) { if (x < 0) { errno = 1; return -1; } return 0; }", "int f(int x) { if (x >> 31) errno = 1; return x >> 31; }"},
    {"OtherErrno", kResult, kLibc, "void f(int x) { if (x) errno = 1; }", "void f(int x) { errno = x != 0; }"},
    {"Throw", kAllInputs, kExceptions,
     "int f(int x) { if (x < 0 || x > 9) throw std::out_of_range(\"x\"); return x; }",
     "int f(int x) { if (x + 0u < 10) return x; throw std::out_of_range(\"x\"); }", "lib.cpp"},
    {"OtherExceptionText", kResult, kExceptions,
     "void f() { throw std::out_of_range(\"x\"); }", "void f() { throw std::out_of_range(\"y\"); }", "lib.cpp"},
    {"OtherExceptionType", kResult, kExceptions,
     "void f() { throw std::out_of_range(\"x\"); }", "void f() { throw std::range_error(\"x\"); }", "lib.cpp"},
    {"WrittenBeforeThrow", kResult, "",
     "void f(int &r, int x) { if (x) throw 1; r = 1; }", "void f(int &r, int x) { r = 1; if (x) throw 1; }", "lib.cpp"},
    {"ThrowCaught", "an exception may pass", "static void g(int x) { if (x) throw 1; }",
     "void f(int x) { g(x); }", "void f(int x) { try { g(x); } catch (int) {} }", "lib.cpp"},
};

const std::vector<Case> kOutput{
    {"SplitOtherwise", kAllInputs, kLibc,
     "void f(int x, char c) { printf(\"%s=%d%c 7%%\\n\", x ? \"a\" : \"bc\", x, c); }",
     "void f(int x, char c) { fputs(x ? \"a=\" : \"bc=\", stdout); printf(\"%ld\", (long)x); putchar(c); printf(\" %d\", 7); puts(\"%\"); }"},
    {"Fwrite", kAllInputs, kLibc, "void f(void) { fwrite(\"abcde\", 2, 2, stderr); }", "void f(void) { fprintf(stderr, \"abcd\"); }"},
    {"NewlineLost", kResult, kLibc, "void f(void) { puts(\"a\"); }", "void f(void) { fputs(\"a\", stdout); }"},
    {"OtherStream", kResult, kLibc, "void f(void) { fputs(\"a\", stderr); }", "void f(void) { fputs(\"a\", stdout); }"},
    {"OtherSign", kResult, kLibc, "void f(int x) { printf(\"%d\", x); }", "void f(int x) { printf(\"%u\", x); }"},
    {"OtherWidth", kResult, kLibc, "void f(int x) { printf(\"%2d\", x); }", "void f(int x) { printf(\"%02d\", x); }"},
    {"ShortConversion", kResult, kLibc, "void f(int x) { printf(\"%hd\", x); }", "void f(int x) { printf(\"%d\", x); }"},
    {"CountReturned", kUnproved, kLibc,
     "int f(void) { return printf(\"ab\"); }", "int f(void) { printf(\"a\"); return printf(\"b\"); }"},
    {"OutputBeforeExit", kResult, kLibc, "void f(void) { puts(\"a\"); exit(1); }", "void f(void) { exit(1); }"},
};

const std::vector<Case> kHeap{
    {"Scratch", "at most one allocation fails", kLibc,
     "int f(int x) { int *p = calloc(2, 4); if (!p) abort(); p[0] = x; x = p[0] | p[1]; free(p); return x; }", "int f(int x) { return x; }"},
    {"MallocIsNotZero", kNewFault, kLibc,
     "int f(void) { int *p = calloc(1, 4), x = *p; free(p); return x; }", "int f(void) { int *p = malloc(4), x = *p; free(p); return x; }"},
    {"UseAfterFree", kNewFault, kLibc,
     "int f(void) { int *p = calloc(1, 4), x = *p; free(p); return x; }", "int f(void) { int *p = calloc(1, 4); free(p); return *p; }"},
    {"DoubleFree", kNewFault, kLibc,
     "void f(int k) { void *p = malloc(4); free(p); }", "void f(int k) { void *p = malloc(4); if (k == 5) free(p); free(p); }"},
    {"NewLeak", "may leak", kLibc,
     "void f(int k) { void *p = malloc(4); free(p); }", "void f(int k) { void *p = malloc(4); if (k != 5) free(p); }"},
    {"CheckDropped", "new version faults, when an allocation fails", kLibc,
     "int f(void) { int *p = malloc(4); if (!p) return -1; *p = 1; free(p); return 0; }",
     "int f(void) { int *p = malloc(4); *p = 1; free(p); return 0; }"},
    {"Realloc", kAllInputs, kLibc,
     "int f(int x) { int *p = malloc(4); *p = x; p = realloc(p, 8); x = *p; free(p); return x; }", "int f(int x) { return x; }"},
    {"StaleAfterRealloc", kNewFault, kLibc,
     "int f(int x) { return x; }", "int f(int x) { int *p = malloc(4); *p = x; int *q = realloc(p, 8); x = *p; free(q); return x; }"},
    {"NewAndDelete", kAllInputs, "",
     "int f(int x) { int *p = new int[2]{x, 0}; x = p[0]; delete[] p; return x; }", "int f(int x) { return x; }", "lib.cpp"},
    {"WrongDelete", kUnproved, "", "void f() { delete[] new int[2]; }", "void f() { int *p = new int[2]; delete p; }", "lib.cpp"},
    {"ListReturned", kAllInputs, kNode,
     "struct node *f(int a, int b) { return make(a, make(b, 0)); }",
     "struct node *f(int a, int b) { struct node *n = make(a, 0); n->next = make(b, 0); return n; }"},
    {"OtherTail", kResult, kNode,
     "struct node *f(int a, int b) { return make(a, make(b, 0)); }", "struct node *f(int a, int b) { return make(a, make(a, 0)); }"},
    {"ListClosed", kUnproved, kNode,
     "struct node *f(int a) { struct node *n = make(a, 0); return n->next = n; }",
     "struct node *f(int a) { struct node *n = make(a, 0); return n->next = make(a, n); }"},
    {"StringReturned", kAllInputs, kLibc,
     "char *f(void) { return strcpy(malloc(3), \"ab\"); }", "char *f(void) { char *s = calloc(9, 1); s[0] = 'a'; s[1] = 'b'; return s; }"},
    {"OtherStringReturned", kResult, kLibc,
     "char *f(void) { return strcpy(malloc(3), \"ab\"); }", "char *f(void) { return strcpy(malloc(4), \"abc\"); }"},
    {"NoLongerTheCallers", kUnproved, kLibc, "char *f(void) { return strcpy(malloc(3), \"ab\"); }", "char *f(void) { return \"ab\"; }"},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Floats, Unrolling, ::testing::ValuesIn(kFloats), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Calls, Unrolling, ::testing::ValuesIn(kCalls), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Output, Unrolling, ::testing::ValuesIn(kOutput), ::testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Heap, Unrolling, ::testing::ValuesIn(kHeap), ::testing::PrintToStringParamName());

}  // namespace
}  // namespace equiv::testing
