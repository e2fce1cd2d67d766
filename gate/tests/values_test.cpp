// The kinds of value that the fuzzer makes and compares, beyond the numbers, strings and buffers of witness_test.cpp.
#include "gate/tests/batch.h"

namespace equiv::testing {
namespace {

const Batch<Regression> kRegressions[] = {
    {.name = "c",
     .includes = "stdarg.h stdio.h stdlib.h string.h wchar.h",
     .changes =
         {
             {"last",
              "int last(const void *p, size_t size) { return size ? ((const char *)p)[[-0-]{+size - 1+}] : 0; }",
              "size = 2", "returns", "returns"},
             {"has_flag",
              R"(int has_flag(int argc, char **argv) {
                   for (int i = [-0-]{+1+}; i < argc; i++) if (!strcmp(argv[i], "-v")) return 1;
                   return 0;
                 })",
              R"(argc = 1, argv = {"-v")", "returns 1", "returns 0"},
             {"corner", "int corner(int m[2][2]) { return m[1][[-1-]{+0+}] == 7; }", "m = {{0, 0}, {", "returns",
              "returns"},
             {"mark", "void mark(int (*rows)[3], size_t n) { if (n) rows[0][[-1-]{+2+}] = 1; }", "n = 1", "{{0, 1, 0}}",
              "{{0, 0, 1}}"},
             {"nested",
              R"(struct outer { struct { unsigned a : 2, b : 3; } bits; };
                 int nested(struct outer v) { return v.bits.b == 5{+ && v.bits.a+}; })",
              "v = {.bits = {.a = 0, .b = 5}}", "returns 1", "returns 0"},
             {"cycle",
              R"(struct ring { struct ring *next; };
                 struct ring *cycle(void) {
                   struct ring *a = malloc(sizeof *a), *b = malloc(sizeof *b);
                   a->next = b;
                   b->next = [-a-]{+b+};
                   return a;
                 })",
              "", "the record 2 up", "the record 1 up"},
             {"wide", R"(size_t wide(const wchar_t *s) { return [-wcslen(s)-]{+wcscspn(s, L"x")+}; })",
              "s = ", "returns 1", "returns 0"},
             {"join",
              R"(int join(int count, ...) {
                   va_list list;
                   va_start(list, count);
                   int all = 0;
                   while (count-- > [-0-]{+1+}) all |= va_arg(list, int);
                   va_end(list);
                   return all;
                 })",
              "count = 1, 1", "returns 1", "returns 0"},
             {"first", "int first(FILE *in) { return fgetc(in) == 'a'{+ && fgetc(in) == EOF+}; }", R"(a stream of "a)",
              "returns 1", "returns"},
             {"emit", R"(void emit(FILE *out, int x) { fprintf(out, [-"%d"-]{+"%u"+}, x); })", "x = -1", R"("-1")",
              R"("4294967295")"},
         }},
    {.name = "c_arrays_of_pointers",
     .includes = "string.h",
     .changes =
         {
             {"count", "int count(const char *const *names) { int n = 0; while (names[n]) n++; return n{+ > 0+}; }",
              "names = {", "returns 2", "returns 1"},
             {"name", R"(void name(char **out) { *out = strdup([-"a"-]{+"b"+}); })", "", R"("a")", R"("b")"},
             {"order",
              R"(void order(const char **v, size_t n) {
                   if (n < 2 || strcmp(v[0], v[1]) [-<-]{+>+} 0) return;
                   const char *first = v[0];
                   v[0] = v[1];
                   v[1] = first;
                 })",
              "n = 2", "v = {v[", "v = {v["},
             {"latest", "void *latest(void **v, size_t n) { return n > 1 ? v[[-1-]{+0+}] : 0; }", "n = 2",
              "returns v[1]", "returns v[0]"},
         }},
    {.name = "standard_library",
     .file = "lib.cpp",
     .includes = "array map optional ostream span string string_view tuple unordered_set variant vector",
     .header = "using namespace std;",
     .changes =
         {
             {"text", R"(string text(const string& s) { return s == "go" ? [-"a"-]{+"b"+} : s; })", R"(s = "go")",
              R"(returns "a")", R"(returns "b")"},
             {"utf16", "size_t utf16(u16string_view s) { return s.size(){+ / 2+}; }", "s = ", "returns 1", "returns 0"},
             {"paint", "void paint(span<int> s, array<int, 2> a) { if (!s.empty() && a[1] == 5) s[0] = [-1-]{+2+}; }",
              "s = {0}, a = {0, 5}", "s = {1}", "s = {2}"},
             {"lookup", R"(bool lookup(const map<string, int>& m) { return m.count("k"){+ && false+}; })",
              R"(m = {{"k", 0}})", "true", "false"},
             {"drop", "unordered_set<int> drop(unordered_set<int> s) { [-s.erase(3);-] return s; }", "s = {3}",
              "returns {}", "returns {3}"},
             {"maybe", "optional<int> maybe(optional<int> o) { return o{+.value_or(0)+}; }", "o = std::nullopt",
              "returns std::nullopt", "returns 0"},
             {"which",
              "pair<int, bool> which(variant<int, bool> v, tuple<bool> t) { return {v.index(){+ * 2+}, get<0>(t)}; }",
              "t = {false}", "returns {1, false}", "returns {2, false}"},
             {"pick",
              R"(int pick(vector<int>::const_iterator first, vector<int>::const_iterator last) {
                   return first == last ? 0 : *[-first-]{+(last - 1)+};
                 })",
              "last = first + 2", "returns", "returns"},
             {"append", "void append(back_insert_iterator<vector<int>> out) { *out++ = [-1-]{+2+}; }", "out = ", "{1}",
              "{2}"},
             {"print", "void print(ostream& out, int x) { out << {+(unsigned)+}x; }", "x = -1", R"("-1")",
              R"("4294967295")"},
         }},
    {.name = "smart_pointers_durations_and_exceptions",
     .file = "lib.cpp",
     .flags = {"-std=c++11"},
     .includes = "chrono memory",
     .changes =
         {
             {"owned", "std::unique_ptr<int> owned(std::unique_ptr<int> p) { if (p) *p = [-1-]{+2+}; return p; }",
              "p = make_unique(0)", "make_unique(1)", "make_unique(2)"},
             {"shared", "int shared(std::shared_ptr<int> p) { return p ? *p : [-0-]{+1+}; }", "p = ", "returns 0",
              "returns 1"},
             {"is_late", "bool is_late(std::chrono::milliseconds d) { return d.count() [->-]{+>=+} 250; }", "250",
              "false", "true"},
         }},
    {.name = "c_sizes_overlap_and_unions",
     .includes = "string.h",
     .changes =
         {
             {"last_cell", "int last_cell(int r, int c, int m[r][c]) { return m[r - 1][[-c - 1-]{+0+}] == 7; }",
              "r = 1, c = 2, m = {{", "returns", "returns"},
             {"clear_column",
              R"(void clear_column(int n, double m[n][n], const double v[n]) {
                   for (int i = 0; i [-<-]{+<=+} n; i++) m[i][0] = v[0];
                 })",
              "n = 1, m = {{0.0}}, v = {0.0}", "returns", "out of bounds", "new-fault"},
             {"second_row", "int second_row(int c, int m[][c]) { return m[[-1-]{+0+}][0] == 7; }", "c = 1", "returns",
              "returns"},
             {"shift",
              R"(void shift(int *to, const int *from, size_t n) {
                   [-memmove(to, from, n * sizeof *to);-]{+for (size_t i = 0; i < n; i++) to[i] = from[i];+}
                 })",
              "to = from + 1", "from = {", "from = {"},
             {"slide", "void slide(void *to, const void *from, size_t n) { [-memmove-]{+memcpy+}(to, from, n); }",
              "to = from", "returns", "overlapping", "new-fault"},
             {"has_x",
              R"(int has_x(const char *s, int len) {
                   [-if (len < 0) len = strlen(s);-]
                   for (int i = 0; i < len; i++) if (s[i] == 'x') return 1;
                   return 0;
                 })",
              R"(s = "x" (then a zero, with room to spare), len = -1)", "returns 1", "returns 0"},
             {"is_many", "int is_many([-int-]{+size_t+} n) { [-if (n < 0) return 0;-] return n > 9; }", "n = -1",
              "returns 0", "returns 1"},
             {"is_negative",
              R"(union word { float real; unsigned bits; };
                 int is_negative(const union word *w) { return [-w->bits == 1u << 31 || -]w->real < 0; })",
              "w = &{.", "returns 1", "returns 0"},
             {"negate",
              R"(struct number { enum { WHOLE, REAL } kind; union { unsigned whole; double real; } as; };
                 void negate(struct number *n) { if (n->kind == WHOLE) n->as.whole = [-0 - -]{+~+}n->as.whole; })",
              "n = &{.kind = WHOLE, .as = {.whole = 0}}", "{.whole = 0}", "{.whole = 4294967295}"},
         }},
};

INSTANTIATE_TEST_SUITE_P(Values, Regressions, ::testing::ValuesIn(kRegressions), kBatchName);

const Batch<Refactor> kRefactors[] = {
    {.name = "c",
     .includes = "stdarg.h stdio.h",
     .changes =
         {
             {{"emit"}, R"(void emit(FILE *o, int x) { {+fputc('a', o); fflush(o);+} fprintf(o, "[-a-]%d", x); })"},
             {{"length"},
              R"(int length(FILE *in) {
                   int n = 0;
                   [-while (fgetc(in) != EOF) n++;-]{+char b[16]; for (int k; (k = fread(b, 1, 16, in));) n += k;+}
                   return n;
                 })"},
             {{"say"},
              R"(void say(const char *format, ...) {
                   va_list list;
                   va_start(list, format);
                   [-vprintf(-]{+vfprintf(stdout, +}format, list);
                   va_end(list);
                 })"},
             {{"count"},
              "int count(int argc, char **argv) { int n = 0; while ([-n < argc && -]argv[n]) n++; return n; }"},
         }},
    {.name = "standard_library",
     .file = "lib.cpp",
     .flags = {"-std=c++17"},
     .includes = "string string_view unordered_set vector",
     .header = "using namespace std;",
     .changes =
         {
             {{"capacity"}, "string capacity(const string& s) { string r; {+r.reserve(100);+} return r += s; }"},
             {{"moved_from"}, "string moved_from(string&& s) { return [-string(s)-]{+std::move(s)+}; }"},
             {{"now_a_view"}, "size_t now_a_view([-const string&-]{+string_view+} s) { return s.size(); }"},
             {{"hash_order"},
              "unordered_set<int> hash_order(const vector<int>& v) { return {[-v.begin(), v.end()-]{+v.rbegin(), "
              "v.rend()+}}; }"},
             {{"reallocated"},
              "int* reallocated(vector<int>& v) { {+v.reserve(v.size() + 50);+} return &v.emplace_back(1); }"},
         }},
    {.name = "c_sizes_overlap_and_unions",
     .includes = "assert.h string.h",
     .changes =
         {
             {{"cell_sum"},
              R"(unsigned cell_sum(int r, int c, const unsigned m[r][c]) {
                   unsigned all = 0;
                   [-for (int i = 0; i < r; i++) for (int j = 0; j < c; j++) all += m[i][j];-]
                   {+for (int k = r * c; k-- > 0;) all += m[k / c][k % c];+}
                   return all;
                 })"},
             {{"is_blank"},
              "int is_blank(int r, int c, const char rows[r][c]) { return [-!strlen(rows[r - 1])-]{+!*rows[r - 1]+}; "
              "}"},
             // Callers of the old version could not let them overlap.
             {{"copy"}, "void copy(char *to, const char *from, size_t n) { [-memcpy-]{+memmove+}(to, from, n); }"},
             {{"move_by_hand"},
              R"(void move_by_hand(short *to, const short *from, size_t n) {
                   [-memmove(to, from, n * sizeof *to);-]
                   {+if (to < from) for (size_t i = 0; i < n; i++) to[i] = from[i]; else while (n--) to[n] = from[n];+}
                 })"},
             {{"within_each"},
              R"(void within_each(char *a, const char *b) {
                   [-memmove(a, a + 1, 1); a[1] = *b;-]{+char c = *b; a[0] = a[1]; a[1] = c;+}
                 })"},
             // None of these tests is for a negative length.
             {{"countdown"},
              R"(int countdown(const char *s, int len) {
                   int all = 0;
                   [-while (--len >= 0) all ^= s[len];-]{+assert(len >= 0); while (len) all ^= s[len -= 1];+}
                   return all;
                 })"},
             {{"first_or_none"}, "int first_or_none(const int *v, int n) { return n [-<=-]{+==+} 0 ? -1 : v[n - 1]; }"},
             {{"measured"},
              R"(int measured(const char *s, int len) {
                   if (len < 0) [-len = strlen(s)-]{+for (len = 0; s[len];) len+++};
                   return len ? s[len - 1] : 0;
                 })"},
             // What lies beyond the member in use, or in a union that is not in use, is like padding.
             {{"whole", "nothing"},
              R"(struct number { int kind; union { int whole; double real; } as; };
                 struct number whole(int x) { struct number n = {1}; n.as.real = [-1-]{+2+}; n.as.whole = x; return n; }
                 struct number nothing(void) { struct number n{+ = {0}+}; n.kind = 0; return n; })"},
         }},
};

INSTANTIATE_TEST_SUITE_P(Values, Refactors, ::testing::ValuesIn(kRefactors), kBatchName);

}  // namespace
}  // namespace equiv::testing
