// The kinds of value that the hunt makes and compares, beyond the numbers, strings and buffers of witness_test.cpp.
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
};

INSTANTIATE_TEST_SUITE_P(Values, Refactors, ::testing::ValuesIn(kRefactors), kBatchName);

}  // namespace
}  // namespace equiv::testing
