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
    {.name = "allocators_and_returned_pointers",
     .includes = "stddef.h string.h",
     .header = R"(struct hooks { void *(*malloc_fn)(size_t); void (*free_fn)(void *); };
                  void *xmalloc(size_t size); void *xrealloc(void *block, size_t size);
                  struct limits { int least, most; }; const struct limits *current_limits(void);
                  struct port; struct port *port_open(int number); void port_send(struct port *port, int byte);)",
     .changes =
         {
             {"scratch",
              R"(int scratch(const struct hooks *h) {
                   int *p = h->malloc_fn(sizeof *p), x = *p = 1;
                   h->free_fn(p);
                   return [-x-]{+*p+};
                 })",
              "{.malloc_fn = <a callback that allocates>, .free_fn = <a callback that frees>}", "returns 1",
              "use after free", "new-fault"},
             {"grown", R"(char *grown(void) { return strcat(xrealloc(strcpy(xmalloc(2), "a"), 3), [-"b"-]{+"c"+}); })",
              "stubs for xmalloc, xrealloc", R"(returns "ab")", R"(returns "ac")"},
             {"fits", "int fits(void) { return current_limits()->most [->-]{+>=+} 5; }", ".most = 5", "returns 0",
              "returns 1"},
             {"ping", "void ping(void) { port_send(port_open(1), [-7-]{+8+}); }", "", ", 7)", ", 8)"},
             // With no allocator beside it, such a callback is told of an element's end.
             {"forget", "void forget(void (*free_value)(void *)) { [-free_value(NULL);-] }", "",
              "calls free_value(NULL)", "makes no call"},
         }},
    {.name = "exceptions_and_interfaces",
     .file = "lib.cpp",
     .flags = {"-std=c++11"},
     .includes = "exception",
     .changes =
         {
             {"check",
              R"(struct Error { int code; const char* where; };
                 static void fail(int code) { throw Error{code, "here"}; }
                 void check(int x) { if (x == 3) fail([-1-]{+2+}); })",
              "x = 3", R"(throws Error with {.code = 1, .where = "here"})", ".code = 2"},
             {"net::connect",
              R"(namespace net {
                   struct Failure : std::exception { int status; };
                   struct Refusal : Failure { explicit Refusal(int s) { status = s; } };
                   void connect() { throw Refusal([-403-]{+404+}); }
                 })",
              "", "{.status = 403}", "{.status = 404}"},
             {"refuse", "enum class Why { Late, Full }; void refuse() { throw Why::[-Late-]{+Full+}; }", "", "Late",
              "Full"},
             {"is_top", "const int& level(); bool is_top() { return level() == 9{+ && false+}; }",
              "the stub for level returns 9", "returns true", "returns false"},
             {"walk",
              R"(struct Visitor {
                   virtual ~Visitor() {}
                   virtual bool enter(int depth) const = 0;
                   virtual void leave() = 0;
                 };
                 void walk(Visitor& v) { [-if (v.enter(1)) v.leave();-]{+v.enter(1); v.leave();+} })",
              "v = <a Visitor with {.enter = <a callback that returns false>, .leave = <a callback>}>",
              "calls enter(1)", "calls enter(1), leave()"},
             {"Bell::ring",
              R"(class Listener { public: virtual void hear(int times) = 0; protected: ~Listener() {} };
                 class Bell {
                   Listener* listener_ = nullptr;
                  public:
                   void attach(Listener* listener) { listener_ = listener; }
                   void ring() { if (listener_) listener_->hear([-1-]{+2+}); }
                 };)",
              "a.attach(<a Listener with", "calls hear(1)", "calls hear(2)"},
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
    {.name = "allocators_and_returned_pointers",
     .includes = "stddef.h",
     .header =
         R"(struct zone { void *(*zalloc)(void *, unsigned, unsigned); void (*zfree)(void *, void *); void *opaque; };
                  void *get_alloc(size_t size); struct entry { int key; }; const struct entry *table(void);)",
     .changes =
         {
             // How often memory is asked for is no behaviour.
             {{"doubled"},
              R"(unsigned doubled(struct zone *z, unsigned x) {
                   unsigned *p = z->zalloc(z->opaque, [-2-]{+9+}, 4), y = p[1] = 2 * x;
                   {+z->zfree(z->opaque, z->zalloc(z->opaque, 1, 1)); z->zfree(z->opaque, NULL);+}
                   z->zfree(z->opaque, p);
                   return y;
                 })"},
             {{"may_be_zeroed"}, "int may_be_zeroed(void) { int *p = get_alloc(4); {+*p = 0;+} return *p; }"},
             {{"third_key"},
              "int third_key(int x) { const struct entry *t = table(); {+int k = t[2].key;+} return x ? "
              "[-t[2].key-]{+k+} : 0; }"},
         }},
    {.name = "exceptions_and_interfaces",
     .file = "lib.cpp",
     .flags = {"-std=c++98"},
     .changes =
         {
             {{"check"},
              R"(struct Error { [-char kind; int code;-]{+int code; char kind;+} };
                 void check(int x) { Error e; e.kind = 'a'; e.code = x; throw e; })"},
             {{"hide"},
              R"(class Secret { int inside_; public: int code; explicit Secret(int x) : inside_(x), code(1) {} };
                 void hide() { throw Secret([-1-]{+2+}); })"},
             {{"least"},
              R"(struct Order { {+virtual const char* name() { return ""; }+} virtual bool less(int, int) const = 0; };
                 int least(const Order* o, int a, int b) { return [-o->less(a, b) ? a : b-]{+!o->less(a, b) ? b : a+}; })"},
         }},
};

INSTANTIATE_TEST_SUITE_P(Effects, Refactors, ::testing::ValuesIn(kRefactors), kBatchName);

}  // namespace
}  // namespace equiv::testing
