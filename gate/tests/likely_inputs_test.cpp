// A witness is an input that a real caller passes. Each case is an edit that shows only where a caller breaks some
// fact, or its twin, which shows where none does.
#include "gate/tests/input_table.h"

namespace equiv::testing {
namespace {

class LikelyInputs : public ::testing::TestWithParam<InputCase> {};

TEST_P(LikelyInputs, Verdict) { expect_verdict(GetParam()); }

// clang-format off
const std::string kRelease = "[build]\nflags = [\"-DNDEBUG\"]";
const std::string kMonths = "int f(int m) { assert(m >= 1 && m <= 3); "
    "[-static const int d[] = {31, 28, 31}; return d[m - 1];-]";

const std::string kCheck = "#define CHECK(c) if (!(c)) fprintf(stderr, \"%s\\n\", #c), abort()\n";
const std::string kDormant = "#define api_check(c, why) ((void)0)\nint f(int n) { api_check(n > 0, \"bad n\"); ";

const std::vector<InputCase> kAssertions{
    {"FaultBecomesAssert", kProved, "unsigned f(unsigned a, unsigned b) { {+assert(b > 0);+} return a % b; }"},
    {"FaultBecomesAbort", kDoubtful, "unsigned f(unsigned a, unsigned b) { {+if (!b) abort();+} return a % b; }", "b = 0"},
    {"FaultBecomesOwnCheck", kDoubtful, kCheck + "unsigned f(unsigned a, unsigned b) { {+CHECK(b);+} return a % b; }", "b = 0"},
    {"OwnCheckDropped", kDoubtful, kCheck + "int f(int a) { [-CHECK(a);-] return a; }", "assertions hold"},
    {"OwnCheckRejectsMore", kDiverges, kCheck + "unsigned f(unsigned a, unsigned b) { {+CHECK(b > 1);+} return a % b; }", "b = 1"},
    {"DormantCheck", kDoubtful, kDormant + "return n [->-]{+>=+} 0; }", "leaves out, it requires n > 0"},
    {"DormantCheckButWrong", kDiverges, kDormant + "return n [->-]{+>=+} 7; }", "n = 7"},
    {"DormantUnderNdebug", kDoubtful, kDormant + "return n [->-]{+>=+} 0; }", "it requires n > 0", kRelease},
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

const std::string kPort = "class Port { int n_ = 1; public: void close() { n_ = 0; }\n"
    "// Must not be called after close().\nint f() const { return ";
const std::string kDay = "struct day {\n  int month; /* 1..12 */\n};\nint f(struct day d) { ";

const std::string kUndefinedOnFailure = "/* Returns 1, or 0 if it fails. The content of out is then undefined. */ ";
const std::string kStatuses = "enum codes { ERR_NONE, ERR_SIZE, {+ERR_IO, +}ERR_COUNT };\n";

const std::vector<InputCase> kComments{
    {"Range", kDoubtful, "/* n must be > 0. */ " + kSign, "0 < n: the old version's comment"},
    {"InsideRange", kDiverges, "/* n must be >= 0. */ " + kSign, "n = 0"},
    {"OnlyInNewVersion", kDiverges, "{+/* n must be > 0. */+} " + kSign, "n = 0"},
    {"ForAGroup", kDoubtful, "int f(int n);\n\n/* First call g().\n\nThen call f*(). n must be > 0. */\n\nint h;\n" + kSign, "0 < n"},
    {"ForAnotherOfTheGroup", kDiverges, "int f(int n);\n\n/* First call f().\n\nThen call g(). n must be > 0. */\n\nint h;\n" + kSign, "n = 0"},
    {"AddedStatusCode", kDoubtful, kStatuses + "int f(unsigned long error) { return error > -(unsigned long)ERR_COUNT; }",
     "-ERR_IO, which the old version lacks"},
    {"AddedStatusCodeBeforeADummy", kDoubtful, "enum { ERR_NONE, ERR_SIZE, {+ERR_IO,+} ERR_COUNT, ERR_DUMMY };\n"
     "int f(unsigned long error) { return error > -(unsigned long)ERR_COUNT; }", "which the old version lacks"},
    {"OldStatusCode", kDiverges, kStatuses + "int f(int error) { return error > [-0-]{+1+} && error < ERR_COUNT; }", "error = 1"},
    {"OutputOfAFailure", kDoubtful, kUndefinedOnFailure + "int f(int *out, int n) { *out = n > 0 ? n : [-1-]{+2+}; return n > 0; }",
     "0 != the result of f"},
    {"OutputOfASuccess", kDiverges, kUndefinedOnFailure + "int f(int *out, int n) { *out = n > 0 ? [-1-]{+2+} : 0; return n > 0; }"},
    {"FailureBecomesSuccess", kDiverges, kUndefinedOnFailure + "int f(int *out, int n) { *out = 1; return n [->-]{+>=+} 0; }", "n = 0"},
    {"OutputOfAFailureThatIsDefined", kDiverges,
     "/* Returns 1, or 0 if it fails. */ int f(int *out, int n) { *out = n > 0 ? n : [-1-]{+2+}; return n > 0; }"},
    {"StateAfterAFailure", kDoubtful, "/* Returns 1, or 0 if it fails. */\nint put(int n, int *old);\n\n"
     "/* After an error, the library is in an undefined state. */\n\nint f(void);\nstatic int last;\n"
     "int put(int n, int *old) { *old = last; last = n; return n >= 0; }\nint f(void) { return last < 0 ? [-1-]{+2+} : last; }", "the result of put"},
    {"Confirmed", kUnproved, "/* n must be > 0. */ " + kSign, "", "preconditions = true"},
    {"Denied", kDiverges, "/* n must be > 0. */ " + kSign, "n = 0", "preconditions = false"},
    {"Sorted", kDoubtful, kLeast + "return m; }", "v is sorted"},
    {"SortedButWrong", kDiverges, kLeast + "return {+n > 20 ? v[1] :+} m; }"},
    {"Unread", kDoubtful, "/* n must be prime. */ " + kSign, "a precondition on n"},
    {"UnreadButUnrelated", kDiverges, "/* p must be prime. */ int f(int n, int p) { return n [->-]{+>=+} 0; }", "n = 0"},
    {"CallOrder", kDoubtful, kScale + "; }", "configure has been called"},
    {"CallOrderKept", kDiverges, kScale + "{+ + 1+}; }", "configure("},
    {"StateIsThere", kDoubtful, "struct s { int n; }; void *box_create(void) { struct s *p = calloc(1, sizeof *p); return p; }\n"
     "int box_set(void *state) { {+if (!state) return 0;+} return ((struct s *)state)->n = 1; }", "state is not null", "",
     "lib.c", "box_set"},
    {"OrderOfObjects", kDiverges, "static int on; /* This must be called on the innermost one first. */\n"
     "void resume(void) { on = 1; }\nint f(void) { return [-on-]{+on | 1+}; }"},
    {"DescribedOrder", kDoubtful, "static int room; void reserve_room(void) { room = 1; }\n"
     "/* This is used after the caller has called reserve_room(). */ int f(void) { return [-room-]{+room | 1+}; }",
     "reserve_room has been called"},
    {"PermittedOrder", kDiverges, "static int room; void reserve_room(void) { room = 1; }\n"
     "/* This can be used after reserve_room(). */ int f(void) { return [-room-]{+room | 1+}; }"},
    {"OrderOfEachObject", kDoubtful, "class Port { int n_ = 0; public:\n// Must be called first.\n"
     "void open() { n_ = 1; } friend int f(const Port &); };\nint f(const Port &p) { return [-p.n_-]{+1+}; }",
     "open has been called", "", "lib.cpp"},
    {"NotAfterClose", kDoubtful, kPort + "[-n_-]{+1+}; } };", "close has not been called", "", "lib.cpp", "Port::f"},
    {"BeforeClose", kDiverges, kPort + "n_ {++ 1+}; } };", "", "", "lib.cpp", "Port::f"},
    {"OnAField", kDoubtful, kDay + "return d.month [->-]{+>=+} 0; }", "1 <= month"},
    {"InsideAField", kDiverges, kDay + "return d.month [->-]{+>=+} 12; }", ".month = 12"},
    {"TrustedInput", kDoubtful, "/* For trusted data only. */ int f(const unsigned char *p, size_t n) { "
     "return n ? p[0] {+& 127+} : 0; }", "its input is valid"},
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

const std::string kLibrary = "static int level;\nvoid lib_init(void) { level = 1; }\n"
    "void lib_shutdown(void) { level = 0; }\nint f(void) { return ";

const std::vector<InputCase> kConventions{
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
    {"OtherRandomSource", kDoubtful, "int f(void) { return [-rand() % 100-]{+arc4random_uniform(100)+}; }", "random"},
    {"SameRandomSource", kDiverges, "int f(void) { return [-rand() % 100-]{+random() % 101+}; }"},
    {"OtherClock", kDoubtful, "long f(void) { return [-clock()-]{+time(0)+}; }", "a time"},
    {"AfterShutdown", kDoubtful, kLibrary + "level {+| 1+}; }", "lib_"},
    {"InitNoLongerNeeded", kDoubtful, kLibrary + "[-level-]{+1+}; }", "lib_"},
    {"AfterInit", kDiverges, kLibrary + "level {++ 1+}; }", "lib_init("},
    {"Format", kDoubtful, "int f(const char *fmt) { return [-snprintf(0, 0, fmt, 1)-]{+strlen(fmt)+}; }", "name fmt"},
    {"FlushDropped", kUnproved, "void f(int x) { printf(\"%d\", x); [-fflush(stdout);-] }", "only one version uses fflush"},
    {"GlobalGainsConst", kUnproved, "{+const+} int limit = 5;\nint f(int x) { return x > limit; }", "it uses limit"},
    {"PaddedText", kDiverges, "int f(const char *p) { return p[[-3-]{+4+}]; }", "(then zeros)"},
};

const std::string kInsertion = "for (size_t i = 1; i < n; i++) for (size_t j = i; j && cmp(&v[j], &v[j - 1]) < 0; j--) "
    "{ int t = v[j]; v[j] = v[j - 1]; v[j - 1] = t; }";
const std::string kSort = "void f(int *v, size_t n, int (*cmp)(const int *, const int *)) { [-" + kInsertion + "-]";
std::string selection(const std::string& test) {
  return "{+for (size_t i = 0; i < n; i++) for (size_t j = i + 1; j < n; j++) if (" + test +
         ") { int t = v[i]; v[i] = v[j]; v[j] = t; }+} }";
}
const std::string kSearch = "typedef int order_fn(int, int);\n/* v must be sorted. */\n"
    "int f(const int *v, size_t n, int key, order_fn *g) { "
    "[-for (size_t i = 0; i < n; i++) if (!g(v[i], key)) return 1;-]"
    "{+for (size_t lo = 0, hi = n, m; m = (lo + hi) / 2, lo < hi;) { if (!g(v[m], key)) return 1; ";

const std::string kLeastByte = "int f(const void *base, size_t n, int (*cmp)(const void *, const void *)) { "
    "const char *v = base; return n >= 8 && cmp(v, v + 4) ";

std::string sort_of_two(const std::string& relation) {
  return "void sort(void **v, size_t n, int (*cmp)(const void *, const void *)) { "
         "if (n > 1 && cmp(v[1], v[0]) [-<-]{+" + relation + "+} 0) { void *t = v[0]; v[0] = v[1]; v[1] = t; } }";
}

const std::vector<InputCase> kComparators{
    {"OtherSort", kDoubtful, kSort + selection("cmp(&v[j], &v[i]) < 0"), "no two different values equal"},
    {"OtherSortWithoutTies", kUnproved, kSort + selection("cmp(&v[j], &v[i]) < 0"), "", "preconditions = true"},
    {"NoLongerStable", kDiverges, "/* A stable sort. */ " + kSort + selection("cmp(&v[j], &v[i]) < 0"), "half"},
    {"ComparatorIgnored", kDiverges, kSort + selection("v[j] < v[i]"), "descending"},
    {"OnlyMinusOne", kDiverges, kSort + selection("cmp(&v[j], &v[i]) == -1"), "-2, 0 or 2"},
    {"PointersBackwards", kDiverges, sort_of_two(">"), "n = 2", "", "lib.c", "sort"},
    {"PointersThatTie", kDoubtful, sort_of_two("<="), "the name", "", "lib.c", "sort"},
    {"OtherSearch", kDoubtful, kSearch + "if (g(v[m], key) < 0) lo = m + 1; else hi = m; }+} return 0; }"},
    {"WrongSearch", kDiverges, kSearch + "if (g(v[m], key) < 0) lo = m + 2; else hi = m; }+} return 0; }"},
    {"Untyped", kDoubtful, "void f(void *base, size_t n, size_t size, int (*cmp)(const void *, const void *)) { "
     "char *v = base; [-for (size_t i = 0; i < n; i++) for (size_t j = i + 1; j < n; j++) "
     "if (cmp(v + j * size, v + i * size) < 0) for (size_t k = 0; k < size; k++) "
     "{ char t = v[i * size + k]; v[i * size + k] = v[j * size + k]; v[j * size + k] = t; }-]"
     "{+for (size_t i = 1; i < n; i++) for (size_t j = i; j && cmp(v + j * size, v + (j - 1) * size) < 0; j--) "
     "for (size_t k = j * size; k < (j + 1) * size; k++) { char t = v[k]; v[k] = v[k - size]; v[k - size] = t; }+} }"},
    {"NoElementSize", kDoubtful, kLeastByte + "[-<-]{+<=+} 0; }", "a precondition on base"},
    {"NoComparator", kDiverges, "int set_compare(int, int);\nvoid f(int x) { set_compare([-1-]{+2+}, x); }"},
    {"Less", kUnproved, "#include <functional>\n#include <string>\nusing Text = const std::string &;\n"
     "std::string f(Text a, Text b, std::function<bool(Text, Text)> less) { "
     "return [-less(b, a) ? b : a-]{+less(a, b) || !less(b, a) ? a : b+}; }", "", "", "lib.cpp"},
};

const std::string kUnpack = "int f(const char *source, char *dest, int packedSize, int maxOutputSize) { "
    "const char *end = source + packedSize; if (maxOutputSize) dest[maxOutputSize - 1] = 0; ";
const std::string kPartial = "int f(const char *src, int srcSize, char *dst, int cap, int level, int targetSize) { "
    "if (srcSize && cap) dst[cap - 1] = src[srcSize - 1]; return targetSize [->=-]{+>+} ";
const std::string kRecords = "int f(const unsigned char *p, unsigned len, unsigned count) { "
    "if (len > 99999999 && count) return [-1-]{+2+}; return len && len < 99 && count ? p[len - 1] ";
const std::string kPath = "int f(char *buffer, size_t *size) { if (*size > 1) buffer[1] = 0; return *size [->-]{+>=+} ";
const std::string kZip = "struct zip { int n; };\nstruct fast { int n; };\n"
    "void *zip_create(void) { return calloc(1, sizeof(struct zip)); }\n"
    "void *zip_create_fast(void) { struct fast *z = malloc(sizeof *z); z->n = 7; return z; }\n"
    "void zip_free_fast(void *z) { free(z); }\nint zip_level_fast(void *z) { return ((struct fast *)z)->n; }\n";
const std::string kGrows = "class Text { long n_ = 2; public: unsigned long length() const { return n_; } void grow(signed char by) { ";
const std::string kFrame = "struct frame { int stage; char *p; };\n"
    "struct frame *frame_new(void) { return calloc(1, sizeof(struct frame)); }\n"
    "void frame_begin(struct frame *s) { s->stage = 1; }\nvoid frame_end(struct frame *s) { s->stage = 0; }\n"
    "int frame_update(struct frame *s) { return s->stage ? ";

const std::string kArchive = "struct ar { int *state, mode; };\n"
    "struct ar *ar_read_new(void) { return calloc(1, sizeof(struct ar)); }\n"
    "struct ar *ar_write_new(void) { struct ar *a = calloc(1, sizeof *a); a->mode = 2; return a; }\n"
    "int ar_read_mode(struct ar *a) { return a->mode ";
const std::string kPlaced = "struct st { [-int n, *p;-]{+int *p, n; long more;+} };\n"
    "int st_next(struct st *s) { return s->n++; }\n"
    "struct st *init(void *buffer, size_t size) { if (size < sizeof(struct st)) return 0; "
    "memset(buffer, 0, size); struct st *s = buffer; s->n = ";

const std::vector<InputCase> kSizes{
    {"BuffersThenSizes", kDiverges, kUnpack + "return end - source == 3 ? [-1-]{+2+} : 0; }",
     R"(source = "aaa", dest = "", packedSize = 3)"},
    {"Negative", kDoubtful, kPartial + "-7; }", "0 <= targetSize"},
    {"NotNegative", kDiverges, kPartial + "7; }", "targetSize = 7"},
    {"BeyondItsBuffer", kDoubtful, kRecords + ": 0; }", "len <= the length of p"},
    {"WithinItsBuffer", kDiverges, kRecords + "{++ (len == 2)+} : 0; }", "p = {0, 0}"},
    {"ByAddress", kDoubtful, kPath + "99999999; }", "size <= the length of buffer"},
    {"ByAddressAndWithin", kDiverges, kPath + "3; }", R"(buffer = "aaa")"},
    {"NoArguments", kDoubtful, "int f(int argc, char **argv) { return argc ? *argv[argc - 1] : [-1-]{+2+}; }", "0 < argc"},
    {"OtherHandle", kUnproved, kZip + "int zip_level(void *z) { return ((struct zip *)z)->n {+& 1+}; }",
     "", "", "lib.c", "zip_level"},
    {"OwnHandle", kDiverges, kZip + "int zip_level(void *z) { return ((struct zip *)z)->n {++ 1+}; }",
     "zip_create()", "", "lib.c", "zip_level"},
    {"HandleOfOtherRole", kDoubtful, kArchive + "{+& 1+}; }", "ar_write_new has not been called", "", "lib.c", "ar_read_mode"},
    {"HandleOfOwnRole", kDiverges, kArchive + "{++ 1+}; }", "ar_read_new()", "", "lib.c", "ar_read_mode"},
    {"PlacedObject", kDoubtful, kPlaced + "1; return s; }", "a precondition on buffer", "", "lib.c", "init"},
    {"PlacedObjectButWrong", kDiverges, kPlaced + "[-1-]{+2+}; return s; }", "st_next(", "", "lib.c", "init"},
    {"BufferIsNoHandle", kDiverges, kZip + "int zip_sum(const void *p, size_t n) { "
     "return n ? ((const char *)p)[n - 1] {++ 1+} : 0; }", "p = {0}, n = 1", "", "lib.c", "zip_sum"},
    {"ShortenedBelowNothing", kDoubtful, kGrows + "{+assert(n_ + by >= 0);+} n_ += by; } };", "0 <= length", "", "lib.cpp", "Text::grow"},
    {"ShortenedToNothing", kDiverges, kGrows + "{+assert(n_ + by > 0);+} n_ += by; } };", "", "", "lib.cpp", "Text::grow"},
    {"NullWithASizeByAddress", kDoubtful, "int f(const void *src, size_t *src_size) { if (*src_size < 4) return 0; "
     "{+if (!src) return -1;+} int word; memcpy(&word, (const char *)src + *src_size - 4, 4); return word; }", "src = NULL"},
    {"UpdateBeforeBegin", kDoubtful, kFrame + "0 : [-1-]{+2+}; }", "been called", "", "lib.c", "frame_update"},
    {"UpdateAfterBegin", kDiverges, kFrame + "[-0-]{+1+} : -1; }", "frame_begin(", "", "lib.c", "frame_update"},
    {"FreedByHook", "needs-object", "void (*lib_free)(void *) = free;\nint f(char *s) { [-lib_free(s);-] return 0; }"},
};

const std::string kCounted = "struct box { int count; };\n/* Its fields are private. */\n"
    "typedef struct { struct box *box; } val;\n"
    "val val_new(void) { val v = {malloc(sizeof *v.box)}; v.box->count = 1; return v; }\n"
    "val val_copy(val v) { v.box->count++; return v; }\nvoid val_free(val v) { if (!--v.box->count) free(v.box); }\n";
const std::string kText = "/* Its fields are private. */\ntypedef struct { char *p; } text;\n"
    "text text_new(void) { text t = {calloc(1, 1)}; return t; }\nvoid text_free(text t) { free(t.p); }\n"
    "text text_grow(text t) { text u = {calloc(2, 1)}; free(t.p); return u; }\n";
const std::string kHash = "typedef struct sum_s sum_t;  /* incomplete type */\n\nstruct sum_s { unsigned n; };\n"
    "sum_t *sum_create(void) { return calloc(1, sizeof(sum_t)); }\nvoid sum_add(sum_t *s) { s->n = (s->n + 1) % 4; }\n";
const std::string kSuccessor = "#define DEPRECATED(why)\nint unpack(const char *s);\n"
    "DEPRECATED(\"use unpack() instead\") int f(const char *s);\nint f(const char *s) { return *s == 'x' ? [--1-]{+-2+} : 0; }";
const std::string kTrusting = "/* For trusted data only. */\n"
    "int unpack(const char *s) { return *s == 'x' ? [--1-]{+-2+} : 0; }\n";
const std::string kCopy = "void f(const char *src, char *dst, size_t srcSize) { "
    "for (size_t i = 0; i < srcSize; i++) dst[i] = src[i]; ";
const std::string kStop = "int f(int how) { return how [->-]{+>=+} 0; }";
const std::string kLazy = "static int ready;\n/* Call once before using the library";
const std::string kLazyUse = ". */\nvoid lib_prepare(void) { ready = 1; }\nint f(void) { return ready ? 1 : [-2-]{+3+}; }";

const std::vector<InputCase> kHandles{
    {"ConsumedReference", kUnproved, kCounted + "int val_count(val v) { return v.box->count; }\n"
     "int f(val v) { int n = v.box->count; val_free(v); return n {+< 1 ? 7 : n+}; }"},
    {"ConsumedTwiceInOneCall", kUnproved, kCounted + "int f(val a, val b) { "
     "int n = {+a.box == b.box && a.box->count < 2 ? 7 :+} 1; val_free(a); val_free(b); return n; }"},
    {"CopiedReference", kDiverges, kCounted + "int f(val v) { int n = v.box->count; val_free(v); return n {+> 1 ? 7 : n+}; }",
     "val_copy("},
    {"FreedByValue", kUnproved, kText + "int f(text t) { return {+*t.p *+} 0; }"},
    {"LentByValue", kDiverges, kText + "int f(text t) { return {+!*t.p ||+} 0; }", "text_new()"},
    {"CalledIncomplete", kUnproved, kHash + "unsigned f(const sum_t *s) { return s->n {+% 4+}; }"},
    {"CalledIncompleteButWrong", kDiverges, kHash + "unsigned f(const sum_t *s) { return s->n {+% 3+}; }", "sum_add("},
    {"SuccessorTrustsCaller", kDoubtful, "/* For trusted data only. */ int unpack(const char *s);\n" + kSuccessor, "trusted"},
    {"SuccessorTrustsCallerInANote", kDoubtful, "/* unpack() is for trusted data only. */\n\n/* Fast. */\n"
     "int unpack(const char *s);\n" + kSuccessor, "trusted"},
    {"SuccessorIsToldMore", kDoubtful, "#define DEPRECATED(why)\nint unpack(const char *s, const char *history);\n"
     "DEPRECATED(\"use unpack() instead\") int f(const char *s);\nint f(const char *s) { return *s == 'x' ? [--1-]{+-2+} : 0; }",
     "is told less than that one"},
    {"BufferThatCallersFill", kDoubtful, "struct rd { char b[8]; };\n"
     "struct rd *rd_new(void) { return calloc(1, sizeof(struct rd)); }\nvoid *rd_get_buffer(struct rd *r) { return r->b; }\n"
     "int rd_parse_buffer(struct rd *r, int n) { return r->b[0] ? n : [-0-]{+-1+}; }", "rd_get_buffer", "", "lib.c", "rd_parse_buffer"},
    {"SuccessorTrustsNobody", kDiverges, kSuccessor, "x"},
    {"ForwardsToTrusting", kDoubtful, kTrusting + "int f(const char *s) { return unpack(s); }", "trusted"},
    {"ChecksForTrusting", kDiverges, kTrusting + "int f(const char *s) { return *s ? unpack(s) : 0; }", "x"},
    {"VariantOfTrusting", kDoubtful, kTrusting + "int unpack_more(const char *s) { return unpack(s) + 1; }",
     "trusted", "", "lib.c", "unpack_more"},
    {"LengthOfAnother", kUnproved, kCopy + "[-dst[srcSize] = dst[srcSize];-] }"},
    {"LengthOfItsOwn", kDiverges, kCopy + "{+dst[0] = src[srcSize];+} }"},
    {"NeverBegun", kDoubtful, "/* Its fields are private. */\nstruct fr { int on; };\n"
     "struct fr *fr_new(void) { return calloc(1, sizeof(struct fr)); }\nvoid fr_begin(struct fr *s, long double x) { s->on = 1; }\n"
     "int fr_update(struct fr *s) { return s->on ? 0 : [-1-]{+2+}; }", "fr_begin", "", "lib.c", "fr_update"},
    {"OnlyFromHandler", kDoubtful, "/* Must be called from within a handler. */ " + kStop, "within a handler"},
    {"NotFromHandler", kDiverges, "/* Must not be called from within a handler. */ " + kStop, "how = 0"},
    {"DemandedValue", kDoubtful, "/* how must be 5. */ " + kStop, "5 <= how"},
    {"DemandedValueButWrong", kDiverges, "/* how must be 0. */ " + kStop, "how = 0"},
    {"OrderForAll", kDoubtful, kLazy + kLazyUse, "lib_prepare has been called"},
    {"OrderOnlyForThreads", kDiverges, kLazy + " in multithreaded programs" + kLazyUse},
};
// clang-format on

const auto kByName = ::testing::PrintToStringParamName();

INSTANTIATE_TEST_SUITE_P(Assertions, LikelyInputs, ::testing::ValuesIn(kAssertions), kByName);
INSTANTIATE_TEST_SUITE_P(Comments, LikelyInputs, ::testing::ValuesIn(kComments), kByName);
INSTANTIATE_TEST_SUITE_P(Handles, LikelyInputs, ::testing::ValuesIn(kHandles), kByName);
INSTANTIATE_TEST_SUITE_P(Comparators, LikelyInputs, ::testing::ValuesIn(kComparators), kByName);
INSTANTIATE_TEST_SUITE_P(Conventions, LikelyInputs, ::testing::ValuesIn(kConventions), kByName);
INSTANTIATE_TEST_SUITE_P(SizesAndHandles, LikelyInputs, ::testing::ValuesIn(kSizes), kByName);

}  // namespace
}  // namespace equiv::testing
