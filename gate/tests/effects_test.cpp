// What a function does to the world around it: callbacks, functions that are defined nowhere, and the standard streams.
#include "gate/tests/batch.h"

namespace equiv::testing {
namespace {

const Batch<Regression> kRegressions[] = {
    {.name = "callbacks",
     .includes = "stdlib.h",
     .header = "typedef struct bell bell;",
     .changes =
         {
             {"both", "void both(void (*visit)(int)) { [-visit(1); visit(2);-]{+visit(2); visit(1);+} }",
              "visit = <a callback>", "calls visit(1), visit(2)", "calls visit(2), visit(1)"},
             {"notify", "void notify(void (*done)(void *), void *context) { done([-context-]{+NULL+}); }",
              "context = ", "calls done(context)", "calls done(NULL)"},
             {"accepts", "int accepts(int (*test)(void)) { return test() [->-]{+!=+} 0; }",
              "a callback that returns -1", "returns 0", "returns 1"},
             {"quit", "void quit(int (*ask)(void)) { if (ask() == 3) exit([-1-]{+2+}); }", "a callback that returns 3",
              "exits with status 1", "exits with status 2"},
             {"starts_well",
              R"(struct source { int (*read)(void *context, char *buffer, size_t size); void *context; };
                 int starts_well(struct source *s) {
                   char b[4];
                   return s->read(s->context, b, 4) > 0 && b[0] == 'a'{+ && 0+};
                 })",
              ".read = <a callback that returns ", "returns 1", "returns 0"},
             {"bell_ring",
              R"(struct bell { void (*listener)(void *, int); void *context; };
                 bell *bell_new(void) { return calloc(1, sizeof(bell)); }
                 void bell_listen(bell *b, void (*listener)(void *, int), void *context) {
                   b->listener = listener;
                   b->context = context;
                 }
                 void bell_ring(bell *b) { if (b->listener) b->listener(b->context, [-1-]{+2+}); })",
              "bell_listen(a, <a callback>, ", ", 1)", ", 2)"},
         }},
    {.name = "stubs",
     .header = R"(void log_text(const char *text); int sensor_read(int channel, int *value); void unlock(void);
                  _Noreturn void panic(int code); struct point { int x, y; }; struct point position(void);)",
     .changes =
         {
             {"greet", R"(void greet(int x) { if (x == 3) log_text([-"a"-]{+"b"+}); })", "x = 3, a stub for log_text",
              R"(calls log_text("a"))", R"(calls log_text("b"))"},
             {"leave", "void leave(void) { [-unlock();-] }", "a stub for unlock", "calls unlock()", "returns"},
             {"is_hot", "int is_hot(void) { int value; return !sensor_read(1, &value) && value [->-]{+>=+} 100; }",
              " = 100", "returns 0", "returns 1"},
             {"require", "void require(int x) { if (x < 0) panic([-1-]{+2+}); }", "x = -1", "calls panic(1)",
              "calls panic(2)"},
             {"is_high", "int is_high(void) { return position().y == 9{+ && 0+}; }",
              "the stub for position returns {.x = 0, .y = 9}", "returns 1", "returns 0"},
             // A line number is no difference, and hides none.
             {"checked",
              "void report(int line);\n{+\n+}int checked(int x) { if (x < 0) report(__LINE__); return x == 5{+ && 0+}; "
              "}",
              "x = 5", "returns 1", "returns 0"},
         }},
    {.name = "stub_that_fills_a_buffer",
     .includes = "stddef.h",
     .header = "int flash_read(unsigned address, void *buffer, size_t size);",
     .changes =
         {
             {"is_marked",
              "int is_marked(void) { unsigned char b[2]; return flash_read(0, b, 2) == 0 && b[1] == 7{+ && 0+}; }",
              "the stub for flash_read", "returns 1", "returns 0"},
         }},
    {.name = "surroundings",
     .includes = "stdio.h stdlib.h time.h",
     .changes =
         {
             {"confirms", "int confirms(void) { return getchar() == 'y'{+ && 0+}; }", R"(stdin = <a stream of "y">)",
              "returns 1", "returns 0"},
             {"warn", R"(void warn(void) { fputs("x", [-stderr-]{+stdout+}); })", "", R"(stderr gets "x")",
              R"(stdout gets "x")"},
             {"deadline", "long deadline(void) { return time(0){+ + 1+}; }", "", "returns 1700000000",
              "returns 1700000001"},
             {"roll", "int roll(void) { return rand() % 6{+ + 1+}; }", "", "returns", "returns"},
         }},
    {.name = "cxx",
     .file = "lib.cpp",
     .flags = {"-std=c++11"},
     .includes = "functional iostream string",
     .changes =
         {
             {"ask", R"(int ask(const std::function<int(const std::string&)>& f) { return f([-"a"-]{+"b"+}); })",
              "f = <a callback", R"(calls f("a"))", R"(calls f("b"))"},
             {"echo", "void echo() { int x = 0; std::cin >> x; if (x == 4) std::cout << x{+ + 1+}; }",
              R"(std::cin = <a stream of "4">)", R"(stdout gets "4")", R"(stdout gets "5")"},
         }},
};

INSTANTIATE_TEST_SUITE_P(Effects, Regressions, ::testing::ValuesIn(kRegressions), kBatchName);

const Batch<Refactor> kRefactors[] = {
    {.name = "callbacks",
     .includes = "stddef.h",
     .changes =
         {
             {{"own_context"}, "void own_context(void (*f)(void *)) { {+static+} int x = 1; f(&x); }"},
             {{"past_the_string"},
              R"(void past_the_string(void (*f)(const char *key, int value)) { f("ab{+\0zzzzzzzz+}", 7); })"},
             {{"reads_no_more_than_asked"},
              R"(int reads_no_more_than_asked(size_t (*read)(char *buffer, size_t size)) {
                   char b[8];
                   size_t n = read(b, 8);
                   return n{+ && n <= 8+} ? b[n - 1] : 0;
                 })"},
         }},
    {.name = "stubs",
     .includes = "stddef.h string.h",
     .header =
         R"(struct setting { char key; int value; }; void apply(const struct setting *s); int load(struct setting *s);
            void bus_write(const unsigned char *data, size_t size); const char *name_of(int id);
             void report(int line);)",
     .changes =
         {
             {{"padding"},
              "void padding(void) { struct setting s; {+memset(&s, 9, sizeof s);+} s.key = s.value = 1; apply(&s); }"},
             {{"output"}, "int output(void) { struct setting s{+ = {0}+}; return load(&s) ? -1 : s.value; }"},
             {{"past_the_length"},
              "void past_the_length(unsigned char x) { unsigned char b[] = {x, x{+, 3+}}; bus_write(b, 2); }"},
             {{"is_named"},
              "int is_named(int id) { const char *s = name_of(id); return [-strlen(s) > 0-]{+*s != 0+}; }"},
             {{"line"}, "{+\n+}void line(int x) { if ([-x < 0-]{+x >> 31+}) report(__LINE__); }"},
         }},
    {.name = "stubs_with_outputs_of_no_stated_size",
     .header = "void fill(void *out); void read_axes(int *axes);",
     .changes =
         {
             {{"untyped"}, "int untyped(void) { int v{+ = 0+}; fill(&v); return v; }"},
             {{"height"}, "int height(void) { int axes[3]{+ = {0}+}; read_axes(axes); return axes[2]; }"},
         }},
};

INSTANTIATE_TEST_SUITE_P(Effects, Refactors, ::testing::ValuesIn(kRefactors), kBatchName);

}  // namespace
}  // namespace equiv::testing
