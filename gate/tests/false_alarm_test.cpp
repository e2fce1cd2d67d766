// Pairs that differ only in ways that are not behaviour, or on inputs that no caller could give. The fuzzer alone must
// leave each UNKNOWN, for the reason stated.
#include <gmock/gmock.h>

#include "gate/tests/effort.h"
#include "gate/tests/fixture.h"
#include "gate/tests/input_table.h"

namespace equiv::testing {
namespace {

struct Trap {
  std::string name;
  Sources sources;
  std::string reason = "no-proof";
  std::uint64_t calls = kFewCalls;
};

class FalseAlarms : public ::testing::TestWithParam<Trap> {};

TEST_P(FalseAlarms, AreNotRaised) {
  const Answer answer =
      Workspace().check(GetParam().sources, with_fixed_search({"--no-prove", "--function", "f"}, GetParam().calls));
  const nlohmann::json result = answer.of("f");
  ASSERT_EQ(result["verdict"], "UNKNOWN") << result;
  EXPECT_EQ(result["reason"], GetParam().reason) << result;
  EXPECT_EQ(answer.status, 3);
  if (GetParam().reason == kUnproved) expect_full_search(result, GetParam().calls);
}

// Near the end of a page, glibc's memcmp may give only the sign. Whether the fuzzer sees that depends on the processor.
TEST(FalseAlarm, IsNotRaisedByWhereMemcmpReads) {
  const auto reading_at = [](const std::string& offset) {
    return "#include <string.h>\nstatic _Alignas(4096) char pages[8192];\n"
           "int f(unsigned char n) { char *p = pages + " +
           offset +
           "; memset(p, 'z', 12); memset(pages, 'a', 12); "
           "return memcmp(p, pages, n % 12 + 1); }";
  };
  const Answer answer = Workspace().check({.before = reading_at("4084"), .after = reading_at("64")},
                                          with_fixed_search({"--no-prove", "--function", "f"}, 2000));
  EXPECT_EQ(answer.of("f")["verdict"], "UNKNOWN") << answer.output;
}

// `shared` goes before both versions.
Sources c(const std::string& shared, const std::string& before, const std::string& after) {
  const std::string prelude =
      "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include "
      "<unistd.h>\n" +
      shared + '\n';
  return {.before = prelude + before, .after = prelude + after};
}

// The old version stops at what it seeks and the new one goes on, so a buffer that is too short would part them.
Sources searches(const std::string& parameters, const std::string& trips, const std::string& element) {
  const std::string loop = "int f(" + parameters + ") { int r = 0; for (size_t i = 0; i < " + trips + "; i++) ";
  return c("", loop + "if (" + element + " == 9) return 1; return r; }",
           loop + "r |= " + element + " == 9; return r; }");
}

const Trap kTraps[] = {
    {"padding", c("struct s { char c; long n; };", "struct s f(void) { struct s v; v.c = v.n = 1; return v; }",
                  "struct s f(void) { struct s v; memset(&v, 7, sizeof v); v.c = v.n = 1; return v; }")},
    {"text_beyond_a_told_length", c("", R"(const char *f(size_t *len) { *len = 3; return "Jan"; })",
                                    R"(const char *f(size_t *len) { *len = 3; return "JanFeb"; })")},
    {"errno_of_a_square",
     c("#include <math.h>\n", "int f(double x) { return pow(x, 2) < 0; }", "int f(double x) { return x * x < 0; }")},
    {"errno_that_nothing_promises", c("", "int f(unsigned char x) { atol(\"99999999999999999999\"); return x; }",
                                      "int f(unsigned char x) { return x; }")},
    {"sign_of_a_nan",
     c("", "double f(double x) { return x != x ? x : 0; }", "double f(double x) { return x != x ? -x : 0; }")},
    {"enumerators_renumbered", c("", "enum e { A, B }; enum e f(enum e x) { return x == A ? B : A; }",
                                 "enum e { B = 5, A }; enum e f(enum e x) { return x == A ? B : A; }")},
    {"number_that_is_no_enumerator",
     c("enum e { A, B };", "int f(enum e x) { return x == B; }", "int f(enum e x) { return x != A; }")},
    {"fields_reordered", c("", "struct s { int a; char b; }; void f(struct s *p) { p->a = p->b; }",
                           "struct s { char b; int a; }; void f(struct s *p) { p->a = p->b; }")},
    {"null_that_nobody_tests_for",
     c("", "int f(int *p, int x) { int v = *p; return x ? v : 0; }", "int f(int *p, int x) { return x ? *p : 0; }")},
    {"null_that_an_assert_forbids",
     c("", "int f(int *p) { return *p; }", "int f(int *p) { assert(p != NULL); return *p; }")},
    {"overrun_of_a_guessed_size", c("", "int f(const int *t, int i, int x) { int v = t[i]; return x ? v : 0; }",
                                    "int f(const int *t, int i, int x) { return x ? t[i] : 0; }")},
    {"header_of_fixed_length", c("", "int f(const char *p) { return p[0] == 'a' && p[3] == 'b'; }",
                                 "int f(const char *p) { return (p[3] == 'b') & (p[0] == 'a'); }")},
    {"second_buffer_of_the_same_length",
     c("", "void f(int *to, const int *from, size_t n) { while (n--) to[n] = from[n]; }",
       "void f(int *to, const int *from, size_t n) { memcpy(to, from, n * 4); }")},
    {"length_of_another_buffer",
     c("", "void f(char *b, const char *key, size_t len) { for (size_t i = 0; i < len; i++) b[i] ^= key[i % 4]; }",
       "void f(char *b, const char *key, size_t len) { char k[4]; memcpy(k, key, 4); for (size_t i = 0; i < len; i++) "
       "b[i] ^= k[i % 4]; }")},
    {"count_of_bits", c("", "void f(unsigned *p, unsigned n) { if (n) *p <<= n % 32; }",
                        "void f(unsigned *p, unsigned n) { *p <<= n % 32; }")},
    {"tag_of_fixed_width", c("", R"(int f(const char *t) { return !memcmp(t, "RIFF", 4); })",
                             R"(int f(const char *t) { return !strncmp(t, "RIFF", 4); })")},
    {"sizes_that_look_like_flags",
     c("enum e { A = 1, B = 2, C = 4 };", "int f(enum e x) { return x == C; }", "int f(enum e x) { return x > B; }")},
    {"null_that_an_attribute_forbids", c("__attribute__((nonnull)) int f(int *p);",
                                         "int f(int *p) { return p ? *p : 0; }", "int f(int *p) { return *p; }")},
    {"string_in_an_array_parameter",
     c("", "int f(const char s[4]) { return strlen(s) > 0; }", "int f(const char s[4]) { return *s != 0; }")},
    {"size_of_something_else",
     c("", "int f(const char *mac, unsigned table_size) { return table_size ? mac[5] % table_size : 0; }",
       "int f(const char *mac, unsigned table_size) { int h = mac[5]; return table_size ? h % table_size : 0; }")},
    {"capacity",
     c("", R"(char *f(void) { return strcpy(malloc(99), "a"); })", R"(char *f(void) { return strdup("a"); })")},
    {"line_numbers", c("", R"(void f(void) { printf("%d", __LINE__); })",
                       "\n\n"
                       R"(void f(void) { printf("%d", __LINE__); })")},
    {"how_output_is_split",
     c("", R"(void f(void) { puts("ab"); })", R"(void f(void) { write(1, "a", 1); printf("b\n"); })")},
    {"clock_and_random_numbers",
     c("", "long f(void) { return time(0) + rand(); }", "long f(void) { time(0); return rand() + time(0); }")},
    {"file_that_the_other_version_left",
     c(R"(static long grow(void) { FILE *o = fopen("log", "a"); fputc('a', o); fflush(o); return ftell(o); })",
       "long f(unsigned x) { return grow() + x % 2; }", "long f(unsigned x) { return grow() + (x & 1); }"),
     "no-proof", 200},
    {"descriptor_that_the_other_version_closed",
     c(R"(static int shut(int d) { return d == 99 ? remove("lock") : close(d & 1); })",
       "int f(int d) { return shut(d) < 0; }", "int f(int d) { return shut(d) == -1; }")},
    {"both_fault", c("", "int f(int x) { return x & 1 ? x / (x - x) : 0; }",
                     "int f(int x) { return x & 1 ? *(volatile int *)0 : 0; }")},
    {"address",
     c("", "long f(void) { static int a; return (long)&a; }", "long f(void) { static int b[99]; return (long)&b[9]; }"),
     "nondeterministic"},
    {"one_side_hangs", c("", "int f(int x) { return 0; }", "int f(int x) { while (x == 5) {} return 0; }"),
     "suspected-hang"},
    {"one_side_recurses_without_end", c("", "int f(void) { return 0; }", "int f(void) { return f() & 0; }"),
     "suspected-hang"},
    {"size_and_count", searches("const void *v, size_t size, size_t count", "size * count", "((const char *)v)[i]")},
    {"count_and_size", searches("const char *p, size_t count, size_t size", "count", "p[i * size]")},
    {"offset_and_count", searches("const char *p, unsigned offset, unsigned len", "len", "p[offset + i]")},
    {"count_and_stride", searches("const int *p, size_t n, unsigned stride", "n", "p[i * stride]")},
    {"count_of_triples", searches("const unsigned char *rgb, size_t n", "n", "rgb[3 * i + 2]")},
    {"count_of_wider_elements", searches("const void *v, size_t n", "n", "((const int *)v)[i]")},
    {"count_of_steps", searches("const unsigned char *p, size_t n", "n", "*(p += 2)")},
    {"count_scaled_by_a_caller",
     c("",
       "static int g(const char *p, size_t len) { while (len--) if (*p++ == 9) return 1; return 0; }\n"
       "int f(const char *p, size_t n) { return g(p, n % 9 == n ? 4 * n : 0); }",
       "int f(const char *p, size_t n) { int r = 0; for (size_t i = 0; n < 9 && i < n * 4; i++) r |= p[i] == 9; return "
       "r; }")},
    {"product_that_no_buffer_has",
     c("", "int f(const char *p, size_t size, size_t n) { return n && size && p[(n - 1) * size] * 0 == 0; }",
       "int f(const char *p, size_t size, size_t n) { return n * size > 0 && p[(n - 1) * size] * 0 == 0; }")},
    {"count_that_no_buffer_has",
     c("", "int f(const short *p, size_t n) { for (size_t i = 0; i < n; i++) if (p[2 * i]) return 1; return 0; }",
       "int f(const short *p, size_t n) { for (size_t i = 0; i < 2 * n; i += 2) if (p[i]) return 1; return 0; }")},
    {"one_more_than_the_count",
     c("", "int f(const int *edges, size_t n) { return n > 0 && (edges[0] > 0 || edges[n] < 0); }",
       "int f(const int *edges, size_t n) { return n > 0 && (edges[0] > 0) | (edges[n] < 0); }"),
     "replay-disagrees"},
    {"field_that_counts_pairs",
     c("struct s { const int *xy; size_t count; };",
       "int f(struct s v) { for (size_t i = 0; i < v.count; i++) if (v.xy[2 * i] < 0) return 1; return 0; }",
       "int f(struct s v) { int r = 0; for (size_t i = 0; i < v.count; i++) r |= v.xy[2 * i] < 0; return r; }"),
     "replay-disagrees"},
    {"index_into_the_next_field",
     c("struct s { int a[4], b[4]; };", "int f(const struct s *p, int i) { return p->a[i]; }",
       "int f(const struct s *p, int i) { const int *a = p->a; return a[i]; }"),
     "replay-disagrees"},
    {"handle_with_a_header",
     c("", "int f(const char *s) { return s[-1]; }", "int f(const char *s) { return *s ? s[-1] : 0; }"),
     "needs-object"},
    {"argument_that_is_freed", c("", "void f(char *s) { free(s); }", "void f(char *s) { if (s) free(s); }"),
     "needs-object"},
    {"linked_structure",
     c("struct n { struct n *next; };", "int f(struct n *p) { return !p->next->next; }",
       "int f(struct n *p) { return 0; }"),
     "needs-object"},
    {"cursor_in_a_buffer",
     c("struct r { const char *data; size_t size, pos; };",
       "int f(struct r *p) { return p->pos < p->size && p->data[p->pos]; }",
       "int f(struct r *p) { return p->pos != p->size && p->data[p->pos]; }"),
     "needs-object"},
    {"opaque_handle",
     {.before = "#include \"h.h\"\nstruct h { unsigned n; }; unsigned f(struct h *p) { return 9 % p->n; }",
      .after = "#include \"h.h\"\nstruct h { unsigned n; }; unsigned f(struct h *p) { return 9 & (p->n - 1); }",
      .unchanged = {{"h.h", "struct h;"}}},
     "needs-object"},
    {"function_that_no_stub_can_stand_for",
     c("long double g(int);", "int f(int x) { return g(x); }", "int f(int x) { return g(x + 1); }"),
     "undefined-symbol"},
    {"changed_signature", c("", "int f(int x) { return 0; }", "int f(int *x) { return 1; }"), "signature-changed"},
};

// Whether the fuzzer meets such an index is a matter of chance, so they are given.
TEST(WildIndexes, AreFaultsWhereverTheyLand) {
  for (const char* index : {"32", "655360", "-4096"}) {
    const std::string heading = std::string("int f(void) { volatile int i = ") + index + "; ";
    const Sources sources = c("", heading + "int *a = calloc(4, 4), *b = calloc(4, 4); return a[i] + *b; }",
                              heading + "int a[4] = {0}; return a[i]; }");
    EXPECT_EQ(Workspace().check(sources, {"--no-prove"}).of("f")["verdict"], "UNKNOWN") << index;
  }
}

INSTANTIATE_TEST_SUITE_P(FuzzLoop, FalseAlarms, ::testing::ValuesIn(kTraps),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace equiv::testing
