// A proof is about the program that ships, which GCC may build, and which runs on past some faults. Each slip here
// looks harmless in Clang's IR, and has a harmless twin that must still be proved.
#include <gmock/gmock.h>

#include "gate/tests/proof.h"
#include "gate/tests/word_diff.h"

namespace equiv::testing {
namespace {

// `code` holds both versions: see word_diff.h.
Case edit(std::string name, std::string expected, const std::string& code, std::string file = "lib.c", Flags flags = {},
          Files unchanged = {}) {
  return {std::move(name),
          std::move(expected),
          "",
          version_of(code, Side::Old),
          version_of(code, Side::New),
          std::move(file),
          std::move(flags),
          std::move(unchanged)};
}

const std::string kUnordered = "in any order";
const std::string kCursor = R"(
  typedef unsigned U;
  struct s { U word, limit, slots[4]; };
  static U next(struct s* p) { U b = p->word & 255; p->word >>= 8; return b; }
  static U peek(const struct s* p) { return p->word & 255; }
  static U join(U hi, U lo) { return hi << 8 | lo; }
)";
const std::string kPair = kCursor + "struct P { U a, b; P(U x, U y) : a(x), b(y) {} };";
const std::string kClock =
    "static unsigned now; static unsigned tick(void) { return ++now; }"
    "static int less(unsigned a, unsigned b) { return a + 1 == b; }";
const std::string kIsNan = "int f(double x) { return __builtin_isnan(x); }";
const std::string kLibc = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n";

// clang-format off
const std::vector<Case> kOrder{
  edit("Arguments", kUnordered, kCursor + "U f(struct s* p) { [-U a = next(p), b = next(p); return join(a, b);-]{+return join(next(p), next(p));+} }"),
  edit("GivenAnOrder", kUnordered, kCursor + "U f(struct s* p) { [-return join(next(p), next(p));-]{+U a = next(p); return join(a, next(p));+} }"),
  edit("OneEffect", kAllInputs, kCursor + "U f(struct s* p, U x) { [-U a = next(p); return join(a, x);-]{+return join(next(p), x);+} }"),
  edit("OnlyReads", kAllInputs, kCursor + "U f(struct s* p) { [-U a = peek(p); return join(a, peek(p));-]{+return join(peek(p), peek(p));+} }"),
  edit("OtherField", kAllInputs, kCursor + "U f(struct s* p) { [-U a = next(p); return a + p->limit;-]{+return next(p) + p->limit;+} }"),
  edit("SameField", kUnordered, kCursor + "U f(struct s* p) { [-U a = next(p); return a + p->word;-]{+return next(p) + p->word;+} }"),
  edit("ThroughBytes", kUnordered, "static int put(char* p) { return *p = 1; } int f(int* w) { [-int a = put((char*)w); return a ^ *w;-]{+return put((char*)w) ^ *w;+} }"),
  edit("OwnCopiesOfAString", kAllInputs, "#include <string>\nstatic size_t g(const std::string& s) { std::string t = s; t += 'x'; return t.size(); }"
                                         "size_t f(const std::string& s) { [-size_t n = g(s); return n ^ g(s);-]{+return g(s) ^ g(s);+} }", "lib.cpp"),
  edit("TwoLocals", kAllInputs, kCursor + "U f(U x) { struct s p = {x}, q = {~x}; [-U a = next(&p); return join(a, next(&q));-]{+return join(next(&p), next(&q));+} }"),
  edit("Assignment", kUnordered, kCursor + "void f(struct s* p) { [-U a = next(p); p->slots[p->word & 3] = a;-]{+p->slots[p->word & 3] = next(p);+} }"),
  edit("AssignmentInCxx17", kAllInputs, kCursor + "void f(s* p) { [-U a = next(p); p->slots[p->word & 3] = a;-]{+p->slots[p->word & 3] = next(p);+} }", "lib.cpp"),
  edit("InitialiserList", kUnordered, kCursor + "U f(struct s* p) { [-U v[2]; v[0] = next(p); v[1] = next(p);-]{+U v[2] = {next(p), next(p)};+} return v[0] - v[1]; }"),
  edit("Increments", kUnordered, "int f(const unsigned char p[2]) { int i = 0; [-int a = p[i++]; return a - p[i++];-]{+return p[i++] - p[i++];+} }"),
  edit("Macro", kUnordered, kCursor + "\n#define SUB(a, b) [-({ U t = a; t - b; })-]{+(a - b)+}\nU f(struct s* p) { return SUB(next(p), next(p)); }"),
  edit("BracesToParentheses", kUnordered, kPair + "U f(s* p) { P v[-{next(p), next(p)}-]{+(next(p), next(p))+}; return v.a; }", "lib.cpp"),
  edit("IntoBraces", kAllInputs, kPair + "U f(s* p) { [-U a = next(p); P v(a, next(p));-]{+P v{next(p), next(p)};+} return v.a; }", "lib.cpp"),
  edit("InALambda", kUnordered, kCursor + "U f(s* p) { return [&] { [-U a = next(p); return join(a, next(p));-]{+return join(next(p), next(p));+} }(); }", "lib.cpp"),
  edit("CalleeElsewhere", kUnordered, "int tick(void); int f(void) { [-int a = tick(); return a < tick();-]{+return tick() < tick();+} }", "lib.c", {},
       {{"tick.c", "int tick(void) { static char n; return n ^= 1; }"}}),
  edit("PureCalleeElsewhere", kAllInputs, "int low(int); int f(int x) { [-int a = low(x); return a < low(~x);-]{+return low(x) < low(~x);+} }", "lib.c", {},
       {{"low.c", "int low(int x) { return x & 7; }"}}),
  edit("CalleeMadeEffectful", kUnordered, "int g; static int a(void) { return g; } static int b(void) { {+g = 1;+} return 0; }"
                                          "int f(void) { int r = a() | b(); [-g = 1;-] return r; }"),
  edit("Output", kUnordered, kLibc + "static int say(int c) { putchar(c); return c; } int f(void) { [-int a = say(1); return a + say(2);-]{+return say(1) + say(2);+} }"),
  edit("Throws", kUnordered, "static int check(int x) { if (x < 0) throw x; return x; }"
                             "int f(int x, int y) { [-int a = check(x); return a | check(y);-]{+return check(x) | check(y);+} }", "lib.cpp"),
  edit("PureLibrary", kAllInputs, kLibc + "double f(double x) { [-double s = sin(x); return s + cos(x);-]{+return sin(x) + cos(x);+} }"),
  edit("LeftAsItWas", kAllInputs, kCursor + "U f(struct s* p) { U v = join(next(p), next(p)); return [-v * 2-]{+v + v+}; }"),
  edit("ToAnotherStatement", kUnordered, kCursor + "U f(struct s* p) { [-U v = join(next(p), next(p)), a = next(p); return v - join(a, next(p));-]"
                                                   "{+U a = next(p), v = join(a, next(p)), w = join(next(p), next(p)); return v - w;+} }"),
  edit("ToAnotherBranch", kUnordered, kCursor + "U f(struct s* p, int c) { U a; if (c) { [-return join(next(p), next(p));-]{+a = next(p); return join(a, next(p));+} }"
                                                "[-a = next(p); return ~join(a, next(p));-]{+return ~join(next(p), next(p));+} }"),
  edit("LeftButReliedOn", "may rest on that order", kClock + "int f(void) { int r = less(tick(), tick()); return [-r-]{+1+}; }"),
};

const std::string kCounted = "int copies; struct G { int v; G(int v) : v(v) {} G(const G& o) : v(o.v) { copies ^= 1; } };";
const std::string kTwoLocals = "static G h(int c) { [-if (c) return G(1); return G(2);-]{+if (c) { G a(1); return a; } G b(2); return b;+} } int f(int c) { return h(c).v; }";
const std::string kReadOtherwise = "otherwise than Clang does";
const std::string kStep = "#ifdef __clang__\n#define STEP 2\n#else\n#define STEP 1\n#endif\n";
const std::string kForGcc = "#if __GNUC__ >= 5\n#define GCC(...) __VA_ARGS__\n#else\n#define GCC(...)\n#endif\n#define PACKED GCC(__attribute__((packed)))\n";
const std::string kSizeOfW = "\nint f(void) { return sizeof(struct w); }";
const std::string kDoubles = "\nunsigned f(unsigned x) { return sizeof(struct w) + [-x * 2-]{+x + x+}; }";
const std::string kTuned = "static int k(void) {\n#ifdef __OPTIMIZE__\nreturn 1;\n#else\nreturn 2;\n#endif\n}\n";

const std::vector<Case> kSettings{
  edit("StoreBeforeAConstructor", "stores before a constructor", "inline void* operator new(unsigned long, void* p) noexcept { return p; } struct S { int a, b; S() : a(1) {} }; int f() { alignas(S) char m[sizeof(S)]; {+__builtin_memset(m, 0, sizeof m);+} S* s = new (m) S; [-s->b = 0;-] return s->b; }", "lib.cpp"),
  edit("UnionClearedByItsFirstMember", "partial initialisation", "union u { char c; long l; }; long f(void) { [-union u x; __builtin_memset(&x, 0, sizeof x);-]{+union u x = {0};+} return x.l; }"),
  edit("PaddingThatIsCompared", "partial initialisation", "struct k { char c; long l; }; int f(const struct k* p) { [-struct k x; __builtin_memset(&x, 0, sizeof x); x.c = 1; x.l = 2;-]{+struct k x = {1, 2};+} return __builtin_memcmp(&x, p, sizeof x) == 0; }"),
  edit("CopyThatOnlyClangElides", "copying of returned locals", kCounted + kTwoLocals, "lib.cpp"),
  edit("CopyThatGccNowElides", "copying of returned locals", kCounted + "static G h() { [-{-] G a(1); return a; [-}-] } int f() { return h().v; }", "lib.cpp"),
  edit("CopyThatBothElide", kAllInputs, kCounted + "static G h(int c) { [-return G(c);-]{+G a(c); return a;+} } int f(int c) { return h(c).v; }", "lib.cpp"),
  edit("CopyThatNeitherElides", kUnproved, kCounted + "static G h() { G a(1); return [-a-]{+static_cast<G&&>(a)+}; } int f() { return h().v; }", "lib.cpp"),
  edit("CopyOfPlainData", kAllInputs, "struct G { int v; G(int v) : v(v) {} };" + kTwoLocals, "lib.cpp"),
  edit("BranchOnOptimisation", kReadOtherwise, kTuned + "int f(void) { return [-k()-]{+2+}; }"),
  edit("MacroOnOptimisation", kReadOtherwise, "#if defined __NO_INLINE__\n#define K 2\n#else\n#define K 1\n#endif\nint f(void) { return [-K-]{+2+}; }"),
  edit("BesideSuchABranch", kAllInputs, kTuned + "unsigned f(unsigned x) { return k() + [-x * 2-]{+(x << 1)+}; }"),
  edit("MacroWithAnArmForGccUsed", kReadOtherwise, kStep + "unsigned f(unsigned x) { return x + [-2-]{+STEP+}; }"),
  edit("MacroWithAnArmForGccUnused", kAllInputs, kStep + "unsigned g(void) { return STEP; }\nunsigned f(unsigned x) { return [-x * 2-]{+x + x+}; }"),
  edit("ValueUnderClangReliedOn", kReadOtherwise, kStep + "unsigned f(unsigned x) { unsigned k = STEP;\nreturn x + [-k-]{+2+}; }"),
  edit("ResultUnderClangReliedOn", kUnproved, kStep + "static unsigned k(void) { return STEP; }\nunsigned f(void) { return k() [-* 2-]{++ 2+}; }"),
  edit("ArgumentUnderClangReliedOn", kUnproved, kStep + "static unsigned twice(unsigned k) { return k [-* 2-]{++ 2+}; }\nunsigned f(void) { return twice(STEP); }"),
  edit("ConstantUnderClang", kReadOtherwise, kStep + "enum { kStep = STEP, kNext };\nstatic const int k = kNext;\nint f(void) { return [-k-]{+3+}; }"),
  edit("VersionOfTheCompiler", kReadOtherwise, "int f(void) { return [-__GNUC__ > 4-]{+0+}; }"),
  edit("VersionThroughAMacro", kReadOtherwise, "#define GCC (__GNUC__ * 100)\nint f(void) {\n[-#if GCC >= 500\nreturn 1;\n#endif-]\nreturn 0; }"),
  edit("BuiltinOfClangAlone", kReadOtherwise, "#if __has_builtin(__builtin_rotateleft32)\n#define TURN(x) __builtin_rotateleft32(x, 1)\n#else\n#define TURN(x) (x << 1)\n#endif\n"
                                              "unsigned f(unsigned x) { return [-x << 1 | x >> 31-]{+TURN(x)+}; }"),
  edit("BuiltinOfBoth", kAllInputs, "#include <stdint.h>\n#if __has_builtin(__builtin_bswap16) && (__GNUC__ >= 4 || defined __clang__)\n#define SWAP(x) __builtin_bswap16(x)\n#else\n#define SWAP(x) 0\n#endif\n"
                                    "uint16_t f(uint16_t x) { return [-x << 8 | x >> 8-]{+SWAP(x)+}; }"),
  edit("WhetherItIsConstant", kReadOtherwise, "int f(const char* s) { return [-__builtin_constant_p(s)-]{+0+}; }"),
  edit("ArmsThatOnlyWarn", kAllInputs, "#ifdef __clang__\n#define QUIET __attribute__((no_sanitize(\"thread\"))) _Pragma(\"clang diagnostic push\")\n#else\n#define QUIET [[gnu::cold]]\n#endif\n"
                                       "QUIET unsigned f(unsigned x) { return [-x * 2-]{+x + x+}; }"),
  edit("PromiseToGccAlone", kReadOtherwise, "#ifdef __clang__\n#define PURE\n#else\n#define PURE __attribute__((pure))\n#endif\n{+PURE+} int f(int* p) { return *p = 1; }"),
  edit("PackedForGcc", kReadOtherwise, kForGcc + "struct {+PACKED+} w {\nchar a;\nint b;\n};" + kSizeOfW),
  edit("PackedOnALineOfItsOwn", kReadOtherwise, kForGcc + "struct w { char a; int b; }\n[-PACKED-]\nv;" + kSizeOfW),
  edit("PackedWithin", kReadOtherwise, kForGcc + "struct {+PACKED+} in { char a; int b; };\nstruct w { struct in i[2]; char c; };\nint f(struct w* p) { return p->c; }"),
  edit("PackedBase", kReadOtherwise, kForGcc + "struct {+PACKED+} in { char a; int b; };\nstruct w : in {};" + kSizeOfW, "lib.cpp"),
  edit("PackedBehindAPointer", kAllInputs, kForGcc + "struct PACKED in { char a; int b; };\nstruct w { struct in* i; };" + kDoubles),
  edit("AlignedForGcc", kReadOtherwise, kForGcc + "struct w { char a; int b GCC(__attribute__((aligned([-8-]{+16+})))); };" + kSizeOfW),
  edit("FieldThatOnlyWarns", kAllInputs, kForGcc + "struct w { char a; int b GCC(__attribute__((unused, deprecated(\"old\")))); };" + kDoubles),
  edit("MethodForGcc", kAllInputs, kForGcc + "struct w { int a; int g() {\nreturn GCC(-)a;\n} };" + kDoubles, "lib.cpp"),
  edit("PragmaPackForGcc", kReadOtherwise, kForGcc + "{+GCC(_Pragma(\"pack(1)\"))+}\nstruct w { char a; int b; };" + kSizeOfW),
  edit("PragmaPackPopped", kAllInputs, kForGcc + "GCC(_Pragma(\"pack(push, 1)\"))\nstruct in { int b; };\nGCC(_Pragma(\"pack(pop)\"))\nstruct w { char a; int b; };" + kDoubles),
  edit("LengthForGcc", kReadOtherwise, kStep + "enum { kLength = [-2-]{+STEP+} };\ntypedef char w[kLength];\nint f(void) { return sizeof(w); }"),
  edit("DefaultArgumentForGcc", kReadOtherwise, kStep + "int g(int k = [-2-]{+STEP+});\nint f() { return g(); }", "lib.cpp"),
  edit("Pragma", "GCC's optimize(Ofast)", "{+#pragma GCC optimize (\"Ofast\")+}\n" + kIsNan),
  edit("PragmaOperator", "GCC's optimize(wrapv)", "{+_Pragma(\"GCC optimize \\\"O2,wrapv\\\"\")+} int f(int x) { return x + 1 > x; }"),
  edit("Target", "GCC's target", "[-#pragma GCC target (\"fma\")-]\n" + kIsNan),
  edit("Attribute", "GCC's optimize(-ffinite-math-only)", "{+__attribute__((cold, __optimize__(\"-ffinite-math-only\")))+}" + kIsNan),
  edit("OnAPrototype", "GCC's optimize", "int f(double) {+__attribute__((optimize(\"fast-math\")))+};" + kIsNan),
  edit("StandardSyntax", "GCC's optimize", "{+[[gnu::optimize(\"Ofast\")]]+}" + kIsNan, "lib.cpp"),
  edit("MacroForGccAlone", "GCC's optimize", "#ifndef __clang__\n#define FAST \\\n __attribute__((optimize(\"Ofast\")))\n#else\n#define FAST\n#endif\n{+FAST+} " + kIsNan),
  edit("StorageOrder", "GCC's scalar_storage_order", "struct {+__attribute__((scalar_storage_order(\"big-endian\")))+} s { int n; }; int f(struct s* p) { return p->n; }"),
  edit("EditUnderAPragma", "the compiler decides", "#pragma GCC optimize \"wrapv\"\nunsigned f(unsigned x) { return [-x * 2-]{+x + x+}; }"),
  edit("TemporaryUnderAPragma", kSameCode, "#pragma GCC optimize \"Ofast\"\ndouble f(double x) { [-return x * x;-]{+double y = x * x; return y;+} }"),
  edit("FastMath", kUnproved, "int f(double x) { [-unsigned long b; __builtin_memcpy(&b, &x, 8); return b << 1 > 0xffe0000000000000;-]{+return __builtin_isnan(x);+} }",
       "lib.c", {"-ffinite-math-only"}),
  edit("IntegersUnderFastMath", kAllInputs, "unsigned f(unsigned x) { return [-x * 2-]{+x + x+}; }", "lib.c", {"-ffast-math"}),
  edit("Fused", "-ffp-contract", "double f(double x, double y) { double t = [-x / 2-]{+x * 0.5+}; return t + y; }", "lib.c", {"-mfma"}),
  edit("NeverFused", kAllInputs, "double f(double x, double y) { double t = [-x / 2-]{+x * 0.5+}; return t + y; }", "lib.c", {"-mfma", "-ffp-contract=off"}),
};

const std::string kSentinel = "const char* f(int k) { return k ? \"root\" : [-none-]{+\"?\"+}; }";

const std::vector<Case> kLibrary{
  edit("ErrnoOfSqrt", kResult, kLibc + "double f(double x) { [-return x < 0 ? 0 : sqrt(x);-]{+double r = sqrt(x); return x < 0 ? 0 : r;+} }"),
  edit("ErrnoOfLog", kUnproved, kLibc + "double f(double x, int k) { [-return k ? log(x) : 0;-]{+double r = log(x); return k ? r : 0;+} }"),
  edit("NoMathErrno", kAllInputs, kLibc + "double f(double x, int k) { [-return k ? log(x) : 0;-]{+double r = log(x); return k ? r : 0;+} }", "lib.c", {"-fno-math-errno"}),
  edit("SameErrno", kAllInputs, kLibc + "double f(double x) { [-return log(x) * log(x);-]{+double l = log(x); return l * l;+} }"),
  edit("NeverSetsErrno", kAllInputs, kLibc + "double f(double x, int k) { [-return k ? tanh(x) : 0;-]{+double r = tanh(x); return k ? r : 0;+} }"),
  edit("Sentinel", "none itself", "const char none[] = \"?\";" + kSentinel),
  edit("SentinelBehindAPointer", "none itself", "static const char none[] = \"?\"; const char* const kNone = none;" + kSentinel),
  edit("SentinelThatIsTested", "none itself", "static const char none[] = \"?\"; int is_none(const char* s) { return s == none; }" + kSentinel),
  edit("SentinelStored", "none itself", "const char none[] = \"?\"; struct r { const char* name; }; void f(struct r* out) { out->name = [-none-]{+\"?\"+}; }"),
  edit("SentinelTestedByAHelper", "none itself", "static const char none[] = \"?\"; static int same(const char* a, const char* b) { return a == b; } int is_none(const char* s) { return same(s, none); }" + kSentinel),
  edit("SentinelBehindAGetter", "none itself", "static const char none[] = \"?\"; static const char* get(void) { return none; } int is_none(const char* s) { return s == get(); } const char* f(void) { return [-get()-]{+\"?\"+}; }"),
  edit("ConstantThatOthersOnlyRead", kAllInputs, "static const char none[] = \"?\"; static int first(const char* s) { return *s; } int g(void) { return first(none); }" + kSentinel),
  edit("NoSentinel", kAllInputs, "static const char none[] = \"?\";" + kSentinel),
  edit("SentinelKept", kAllInputs, "const char none[] = \"?\"; const char* f(unsigned k) { return [-k % 2-]{+k & 1+} ? \"root\" : none; }"),
  edit("OtherElements", "numbers of another type", "typedef [-signed-]{+unsigned+} char T; const T* f(void) { static const T t[] = {-1}; return t; }"),
  edit("OtherElementsOfAnArgument", "numbers of another type", "[-int-]{+unsigned+}* f(void* p) { return p; }"),
  edit("ElementsOfNoType", kAllInputs, "[-void-]{+char+}* f(char* p) { return p; }"),
  edit("RotateByNothing", kUnderFault, "unsigned f(unsigned x, unsigned n) { return x << n [-|-]{+^+} x >> (32 - n); }"),
  edit("AlikeHoweverItShifts", kAllInputs, "unsigned f(unsigned x, int n) { return [-x >> n & 1-]{+(x & 1u << n) != 0+}; }"),
  edit("AlikeOnlyIfShiftedOut", kUnderFault, "unsigned f(unsigned x, unsigned n) { unsigned y = x << n; return {+n > 31 ? 0 :+} y; }"),
  edit("SameBadShift", kAllInputs, "unsigned f(unsigned x, unsigned n) { return (x << n) [-% 8-]{+& 7+}; }"),
  edit("ClampedTooLate", kUnderFault, "int f(float v) { unsigned char c = v; return {+v >= 256 ? 255 :+} c; }"),
  edit("SameBadConversion", kAllInputs, "int f(float v) { unsigned char c = v; return c [-% 8-]{+& 7+}; }"),
};

const std::string kCell = "struct cell { int n; }; void lock(void), unlock(void);";
const std::string kBlock = "#include <stdlib.h>\nstruct box { int* items; };";

const std::vector<Case> kFailures{
  edit("OtherErrorForNoMemory", "when an allocation fails", kBlock + "int f(int x) { int* p = malloc(4); if (!p) return [--12-]{+0+}; *p = x; x = *p; free(p); return x; }"),
  edit("LeakOnFailure", "leak", kBlock + "struct box* f(void) { struct box* b = malloc(8); if (!b) return 0; b->items = calloc(1, 4); if (!b->items) { [-free(b);-] return 0; } return b; }"),
  edit("ReallocInPlace", "leak", kBlock + "int* f(void) { int* p = calloc(1, 4); if (!p) return 0; int* q = realloc(p, 4); if (!q) { [-free(p);-] return 0; } return q; }"),
  edit("StoreBeforeAThrowingNew", "when an allocation fails", "int f(int& n) { {+n = 1;+} int* p = new int(2); [-n = 1;-] int x = *p; delete p; return x; }", "lib.cpp"),
  edit("OneWayOutForFailures", kAllInputs, kBlock + "struct box* f(void) { struct box* b = malloc(8); [-if (!b) return 0; b->items = calloc(1, 4); if (!b->items) { free(b); return 0; } return b;-]{+if (b && (b->items = calloc(4, 1))) return b; free(b); return 0;+} }"),
  edit("ConstReadOutsideTheLock", kUnproved, kCell + "int f(const struct cell* c) { lock(); [-int n = c->n; unlock();-]{+unlock(); int n = c->n;+} return n; }"),
  edit("ConstReadInsideTheLock", kAllInputs, kCell + "int f(const struct cell* c) { lock(); int n = [-c->n % 2u-]{+c->n & 1+}; unlock(); return n; }"),
  edit("WriteNoLongerChecked", kUnproved, "#include <stdio.h>\nint f(void) { [-return fwrite(\"ab\", 1, 2, stdout) != 2;-]{+fwrite(\"ab\", 1, 2, stdout); return 0;+} }"),
  edit("ErrnoNoLongerSaved", kUnproved, "#include <errno.h>\n#include <stdio.h>\nvoid f(void) { [-int e = errno;-] fputs(\"x\", stderr); [-errno = e;-] }"),
};

const std::string kOutside = "void bind(const int*), release(const char*); int step(void);"
                             "struct hook { void (*run)(void*); void* context; };";

const std::vector<Case> kOutsideCode{
  edit("LocalDiesBeforeItIsUsed", kUnproved, kOutside + "int f(int x) { [-int key = x; bind(&key);-]{+{ int key = x; bind(&key); }+} return step(); }"),
  edit("LateWriteToALocalDropped", kUnproved, kOutside + "int f(int x) { int key = x; bind(&key); [-key = 0;-] return step(); }"),
  edit("CopyOfALocalHandedOver", kUnproved, kOutside + "void f(void) { int a = 0; bind(&a); {+int b = a;+} bind(&[-a-]{+b+}); }"),
  edit("LocalComputedOtherwise", kAllInputs, kOutside + "int f(unsigned x) { int key = [-x % 8-]{+x & 7+}; bind(&key); return step(); }"),
  edit("PointerReadEarly", kUnproved, kOutside + "void f(struct hook* h) { {+void* context = h->context;+} step(); h->run([-h->-]context); }"),
  edit("StringReadAfterItsRelease", kUnproved, kOutside + "int f(const char* s) { [-int c = s[0]; release(s);-]{+release(s); int c = s[0];+} return c; }"),
  edit("StringReadEarly", "outside code may change", kOutside + "int f(const char* s) { [-step(); int c = s[0];-]{+int c = s[0]; step();+} return c; }"),
  edit("StringReadAsLate", kAllInputs, kOutside + "int f(const char* s) { step(); return [-s[0] % 2u-]{+s[0] & 1+}; }"),
  edit("MemoryHeldAcrossAThrow", kUnproved, kOutside + "int f(int x) { int* p = new int(x); x = *p; [-delete p; step();-]{+step(); delete p;+} return x; }", "lib.cpp"),
  edit("ResultNoLongerZeroed", kUnproved, kBlock + "char* f(void) { char* p = [-calloc(16, 1)-]{+malloc(16)+}; if (p) p[0] = 0; return p; }"),
  edit("ResultHasLessRoom", "less room", kBlock + "char* f(void) { char* p = malloc([-9-]{+8+}); if (p) p[0] = 0; return p; }"),
  edit("ResultHasMoreRoom", kAllInputs, kBlock + "char* f(void) { char* p = malloc([-8-]{+9+}); if (p) p[0] = 0; return p; }"),
  edit("OutputReadFirst", kUnproved, "void f(int* out, int v) { {+if (*out != v)+} *out = v; }"),
  edit("StringAlwaysWritten", kUnproved, "#include <string.h>\nsize_t f(char* s) { [-if (*s == '/') *s = '_';-]{+*s = *s == '/' ? '_' : *s;+} return strlen(s); }"),
  edit("FieldAlwaysWritten", "read-only memory", kCell + "void f(struct cell* c) { [-if (c->n != 1)-] c->n = 1; }"),
  edit("FieldOfAnObjectWrittenAnyway", kAllInputs, "struct s { int on, n; }; void f(struct s* p) { [-if (p->on != 1)-] p->on = 1; p->n = 0; }"),
  edit("ElementsAlwaysWritten", "read-only memory", "void f(int* v, unsigned n) { for (unsigned i = 0; i < n; i++) [-if (v[i] < 0) v[i] = 0;-]{+v[i] = v[i] < 0 ? 0 : v[i];+} }"),
  edit("ElementsNoLongerAlwaysRead", kAllInputs, "void f(int* v, unsigned n) { for (unsigned i = 0; i < n; i++) if (v[i] < 0) [-v[i] = 0;-]{+v[i] -= v[i];+} }"),
  edit("GlobalReadFirst", kAllInputs, "int level; void f(int v) { {+if (level != v)+} level = v; }"),
  edit("OutputReadBack", kAllInputs, "int f(int* out, int v) { *out = v; return [-v-]{+*out+}; }"),
};

const std::string kPoint = "struct point { int x, y; };";
const std::string kSwapIn = "void f(const struct point* p) { [-struct point t = *p; at.x = t.y; at.y = t.x;-]{+at.x = p->y; at.y = p->x;+} }";
const std::string kReversed = "{ for (int [-i = 0; i < 4; i++-]{+i = 3; i >= 0; i--+}) to[i] = from[i]; }";
const std::string kVector = "struct v { int* d; int n; }; void f(struct v* v, const int* x)";
const std::string kOverlap = "the versions may differ if";

const std::vector<Case> kOverlaps{
  edit("PublicGlobal", kOverlap, kPoint + "struct point at;" + kSwapIn),
  edit("StaticThatIsHandedOut", kOverlap, kPoint + "static struct point at; void show(struct point*); void g(void) { show(&at); }" + kSwapIn),
  edit("StaticThatIsKept", kAllInputs, kPoint + "static struct point at; int get(void) { return at.x; }" + kSwapIn),
  edit("GlobalOfAnotherType", kAllInputs, kPoint + "struct size { int x, y; } at;" + kSwapIn),
  edit("GlobalCopiedWhole", kAllInputs, kPoint + "struct point at; void f(const struct point* p) { [-at.x = p->x; at.y = p->y;-]{+at = *p;+} }"),
  edit("GlobalClearedFirst", kOverlap, kPoint + "struct point at; void f(const struct point* p) { {+at.x = at.y = 0;+} at.x = p->x; at.y = ~p->x; }"),
  edit("OwnElement", kOverlap, kVector + "{ [-int t = *x;-] v->d[1] = v->d[0]; v->d[0] = [-t-]{+*x+}; }"),
  edit("OwnElementCopiedFirst", kAllInputs, kVector + "{ {+int t = *x;+} v->d[1] = v->d[0]; v->d[0] = [-*x-]{+t+}; }"),
  edit("TwoFieldsToOneObject", kOverlap, kPoint + "struct edge { struct point *a, *b; }; void f(struct edge* e) {"
                                                  "[-e->a->x ^= 1; e->b->x ^= 2;-]{+int a = e->a->x, b = e->b->x; e->a->x = a ^ 1; e->b->x = b ^ 2;+} }"),
  edit("LoopReversed", kOverlap, "void f(int to[4], const int from[4])" + kReversed),
  edit("LoopReversedUnderRestrict", kAllInputs, "void f(int to[restrict 4], const int from[4])" + kReversed),
  edit("LoopReversedBetweenTypes", kAllInputs, "void f(long to[4], const int from[4])" + kReversed),
  edit("LoopMadeACopy", kOverlap, "void f(int to[4], const int from[4]) { [-for (int i = 0; i < 4; i++) to[i] = from[i];-]{+__builtin_memcpy(to, from, 16);+} }"),
  edit("CopyMadeALoop", kAllInputs, "void f(int to[4], const int from[4]) { [-__builtin_memcpy(to, from, 16);-]{+for (int i = 0; i < 4; i++) to[i] = from[i];+} }"),
  edit("BytesOfANumber", kOverlap, "void f(unsigned char* out, const unsigned* in) { [-unsigned v = *in; out[0] = v >> 8; out[1] = v;-]{+out[0] = *in >> 8; out[1] = *in;+} }"),
  edit("LoopMadeAStringCopy", kOverlap, "#include <string.h>\nvoid f(char* to, const char* from) { [-if ((to[0] = from[0])) to[1] = from[1]; else to[1] = 0;-]{+strncpy(to, from, 2);+} }"),
  edit("LongLoopMadeACopy", kOverlap, "void f(char* to, const char* from, unsigned long n) { [-for (unsigned long i = 0; i < n; i++) to[i] = from[i];-]{+__builtin_memcpy(to, from, n);+} }"),
};

const std::string kBytes = "#include <stdint.h>\n#include <string.h>\n";

const std::vector<Case> kPromises{
  edit("CopyMadeACast", "a cast that reads", kBytes + "uint32_t f(uint32_t* p) { *p = 1; [-uint16_t h = 7; memcpy(p, &h, 2);-]{+*(uint16_t*)p = 7;+} return *p; }"),
  edit("CastInAHelper", "a cast that reads", kBytes + "static uint32_t load(const void* p) { [-uint32_t u; memcpy(&u, p, 4); return u;-]{+return *(const uint32_t*)p;+} }"
                                                      "uint32_t f(float x) { return load(&x); }"),
  edit("CastOfAVariable", "a cast that reads", kBytes + "uint32_t f(float x) { void* p = &x; [-uint32_t u; memcpy(&u, p, 4); return u;-]{+return *(uint32_t*)p;+} }"),
  edit("CastBackInAHelper", kAllInputs, kBytes + "static uint32_t load(const void* p) { [-uint32_t u; memcpy(&u, p, 4); return u;-]{+return *(const uint32_t*)p;+} }"
                                                 "uint32_t f(uint32_t x) { return load(&x); }"),
  edit("StructReadAsAnother", "a cast that reads", "struct a { int x; }; struct b { int w; }; int f(struct a* p) { [-p->x-]{+((struct b*)p)->w+} = 2; return p->x; }"),
  edit("PointerReadAsAnother", "a cast that reads", "void f(int** p) { *{+(char**)+}p = 0; }"),
  edit("LongReadAsLongLong", "a cast that reads", "void f(long* p) { *{+(long long*)+}p = 0; }"),
  edit("CastToTheFirstMember", kAllInputs, "struct a { int x; }; struct b { struct a base; int y; }; int f(struct b* p) { return [-p->base.x-]{+((struct a*)p)->x+}; }"),
  edit("CastOfSignAndConst", kAllInputs, "unsigned f(int** p) { return *{+(const unsigned*)+}*{+(const int* const*)+}p; }"),
  edit("WeakReferenceDropped", "weak", "[-__attribute__((weak))-] int hook(int); int f(int x) { return x == 7 ? hook(x) : x; }"),
  edit("WeakReferenceKept", kAllInputs, "__attribute__((weak)) int hook(int); int f(int x) { return [-x == 7-]{+7 == x+} ? hook(x) : x; }"),
  edit("HugeLocal", "KiB of stack", "int f(int x) { char b[16 {+<< 20+}]; b[0] = x; return b[0]; }"),
  edit("LargerLocal", kAllInputs, "int f(int x) { char b[16 {+<< 4+}]; b[0] = x; return b[0]; }"),
  edit("LoopMadeARecursion", "where n <= 16", "unsigned f(unsigned n, unsigned a) { [-while (n) a ^= n--; return a;-]{+return n ? f(n - 1, a ^ n) : a;+} }"),
  edit("ShallowRecursion", kAllInputs, "static unsigned mix(unsigned x, unsigned n) { [-while (n) x ^= n--; return x;-]{+return n ? mix(x ^ n, n - 1) : x;+} } unsigned f(unsigned x) { return mix(x, 3); }"),
  edit("ConstLocalWritten", "takes the const", "static void set(const int* p) { *(int*)p = 2; } int f(int x) { {+const+} int k = x; set(&k); return k; }"),
  edit("ConstLocalWrittenInCxx", "takes the const", "int f(int x) { {+const+} int k = x; const_cast<int&>(k) = 2; return k; }", "lib.cpp"),
  edit("ConstLocalRead", kAllInputs, "static int get(const int* p) { return *p; } int f(int x) { {+const+} int k = x; return get(&k); }"),
  edit("GuardOfACopyDropped", "null pointer", kBytes + "void f(char* restrict to, const char* from, size_t n) { [-if (n)-] memcpy(to, from, n); }"),
  edit("EarlyReturnDropped", "null pointer", kBytes + "struct v { char* p; size_t n; }; void f(struct v* v) { if (!v) return; [-if (v->n == 0) return;-] memset(v->p, 0, v->n); }"),
  edit("OnlyALimitIsLeft", "null pointer", kBytes + "void f(char* to, size_t n) { if ([-n == 0 ||-] n > 64) return; memset(to, 0, n); }"),
  edit("GuardOfAHelperDropped", "null pointer", kBytes + "static void wipe(char* p, size_t n) { memset(p, 0, n); } void f(char* to, size_t n) { [-if (n)-] wipe(to, n); }"),
  edit("GuardMovedToTheCaller", kAllInputs, kBytes + "static void wipe(char* p, size_t n) { [-if (n)-] memset(p, 0, n); } void f(char* to, size_t n) { {+if (n)+} wipe(to, n); }"),
  edit("LoopMadeAFill", "null pointer", kBytes + "void f(char* to, size_t n) { [-for (size_t i = 0; i < n; i++) to[i] = 0;-]{+memset(to, 0, n);+} }"),
  edit("LoopOverAFieldMadeAFill", "null pointer", kBytes + "struct v { char* p; size_t n; }; void f(struct v v) { [-for (size_t i = 0; i < v.n % 4; i++) v.p[i] = 0;-]{+memset(v.p, 0, v.n % 4);+} }"),
  edit("LoopMadeASearch", "null pointer", kBytes + "int f(const unsigned char* s, size_t n) { [-for (size_t i = 0; i < n; i++) if (s[i] == 7) return 1; return 0;-]{+return memchr(s, 7, n) != 0;+} }"),
  edit("LoopMadeAGuardedFill", kAllInputs, kBytes + "void f(char* to, size_t n) { [-for (size_t i = 0; i < n; i++) to[i] = 0;-]{+if (n) memset(to, 0, n);+} }"),
  edit("LoopMadeAFillOfWhatIsNotNull", kAllInputs, kBytes + "__attribute__((nonnull)) void f(char* to, size_t n) { [-for (size_t i = 0; i < n; i++) to[i] = 0;-]{+memset(to, 0, n);+} }"),
  edit("FillMadeALoop", kAllInputs, kBytes + "void f(char* to, size_t n) { [-memset(to, 0, n);-]{+for (size_t i = 0; i < n; i++) to[i] = 0;+} }"),
  edit("GuardRespelt", kAllInputs, kBytes + "void f(char* to, size_t n) { [-if (n > 0)-]{+if (!n) return;+} memset(to, 0, n); }"),
  edit("CastMadeACopy", kAllInputs, kBytes + "uint32_t f(float x) { [-return *(uint32_t*)&x;-]{+uint32_t u; memcpy(&u, &x, 4); return u;+} }"),
  edit("CastRespelt", kAllInputs, "unsigned f(const char* p) { return *[-(const unsigned*)-]{+reinterpret_cast<const unsigned*>+}(p); }", "lib.cpp"),
  edit("NoLongerPacked", "a cast that aligns", "struct [-__attribute__((packed))-] u { unsigned v; }; unsigned f(const char* p) { return ((const struct u*)(p + 1))->v; }"),
  edit("AlignedLoad", "aligned", "typedef int v __attribute__((vector_size(16)[-, aligned(1)-])); void f(v* to, const char* from) { *(v*)to = *(const v*)from; }"),
  edit("LocalNoLongerAligned", "aligned", "void dma(char*); void f(void) { [-_Alignas(64)-] char b[64] = {0}; dma(b); }"),
  edit("FalseNonNull", "nonnull", "{+__attribute__((nonnull))+} static int g(const int* p) { return p ? *p : -1; } int f(int* p) { return g(p); }"),
  edit("FalseRestrict", "restrict", "static void g(int* {+restrict+} a, const int* b) { *a ^= *b; *a |= *b; } void f(int* a) { g(a, a); }"),
  edit("FalsePure", "pure", "{+__attribute__((pure))+} static int g(int* p) { return *p = 3; } int f(void) { int x = 0; g(&x); return x; }"),
  edit("TruePure", kAllInputs, "{+__attribute__((pure))+} static int g(const int* p) { return *p; } int f(int x) { return g(&x); }"),
  edit("LiteralOutlivesItsBlock", "compound literal", "int f(int c) { int d = 0, *p = &d; [-int t = 5;-] if (c) { p = &[-t-]{+(int){5}+}; } return *p; }"),
  edit("WideBitField", "bit-field", "struct s { unsigned long a : 40; }; unsigned long f(struct s* p) { return [-(unsigned long)-]p->a << 8; }"),
};

const std::vector<Case> kCallers{
  edit("SameCode", kServesCallers, "int f(const int* p) { [-return *p;-]{+int x = *p; return x;+} }"),
  edit("SameCodeIfInitialised", kOnlyForItself, "{+static int one(int x) { return 1; }+} int f(const int* p) { [-int x = *p; return 1;-]{+return one(*p);+} }"),
  edit("InStep", kServesCallers, "unsigned f(const unsigned* p) { return [-*p % 8-]{+*p - *p / 8 * 8+}; }"),
  edit("InStepIfApart", kOnlyForItself, "void f(int* a, long* b) { [-*a = 1; *b = 2;-]{+*b = 2; *a = 1;+} }"),
  edit("UnrolledOnIntegers", kServesCallers, "int f(unsigned char x) { [-int n = 0; for (; x; x >>= 1) n += x & 1; return n;-]{+return __builtin_popcount(x);+} }"),
  edit("UnrolledOnMemory", kOnlyForItself, "int f(const unsigned char* p) { unsigned char x = *p; [-int n = 0; for (; x; x >>= 1) n += x & 1; return n;-]{+return __builtin_popcount(x);+} }"),
  edit("MoreStack", kOnlyForItself, "int f(int x) { char b[16 {+<< 10+}]; b[0] = x; return b[0]; }"),
};
// clang-format on

const auto kName = [](const auto& test) { return test.param.name; };

INSTANTIATE_TEST_SUITE_P(Callers, Proof, ::testing::ValuesIn(kCallers), kName);
INSTANTIATE_TEST_SUITE_P(OrderOfEvaluation, Proof, ::testing::ValuesIn(kOrder), kName);
INSTANTIATE_TEST_SUITE_P(CompilerSettings, Proof, ::testing::ValuesIn(kSettings), kName);
INSTANTIATE_TEST_SUITE_P(Failures, Proof, ::testing::ValuesIn(kFailures), kName);
INSTANTIATE_TEST_SUITE_P(OutsideCode, Proof, ::testing::ValuesIn(kOutsideCode), kName);
INSTANTIATE_TEST_SUITE_P(Overlaps, Proof, ::testing::ValuesIn(kOverlaps), kName);
INSTANTIATE_TEST_SUITE_P(Promises, Proof, ::testing::ValuesIn(kPromises), kName);
INSTANTIATE_TEST_SUITE_P(ShippedCode, Proof, ::testing::ValuesIn(kLibrary), kName);

bool is_listed_after(const Case& test) {
  const Pair pair({.before = test.before, .after = test.after, .file = test.file});
  return pair.before.entry("f").fingerprint != pair.after.entry("f").fingerprint;
}

TEST(OrderOfEvaluation, ListsAFunctionWhoseIrIsAsItWas) {
  EXPECT_TRUE(is_listed_after(*std::ranges::find(kOrder, "BracesToParentheses", &Case::name)));
  EXPECT_FALSE(is_listed_after(edit(
      "Renamed", "", kCursor + "U f(struct s* [-p-]{+q+}) { return [-next(p) - next(p)-]{+next(q) - next(q)+}; }")));
}

TEST(WeakReferences, ListTheFunctionsThatHaveThem) {
  EXPECT_TRUE(is_listed_after(*std::ranges::find(kPromises, "WeakReferenceDropped", &Case::name)));
}

TEST(CompilerSettings, ListOnlyTheFunctionsThatTheyBearOn) {
  const auto is_listed_with = [](const std::string& added, const std::string& function = kIsNan) {
    return is_listed_after({.before = function, .after = added + '\n' + function});
  };
  EXPECT_TRUE(is_listed_with("#pragma GCC optimize \"Ofast\""));
  EXPECT_FALSE(is_listed_with("#pragma GCC optimize \"Ofast\"", "int f(int x) { return x; }"));
  EXPECT_FALSE(is_listed_with("#pragma GCC optimize (\"O3\", \"unroll-loops\")"));
  EXPECT_FALSE(is_listed_with("#pragma GCC push_options\n#pragma GCC optimize \"Ofast\"\n#pragma GCC pop_options"));
  EXPECT_FALSE(is_listed_with("#pragma GCC diagnostic ignored \"-Wall\"\n__attribute__((noipa, no_icf))"));
  EXPECT_FALSE(is_listed_with("__attribute__((optimize(\"Ofast\"))) double g(double x) { return x * x; }"));
}

}  // namespace
}  // namespace equiv::testing
