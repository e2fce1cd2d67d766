// Differences in classes, handles and private state, which only sequences of calls can reach.
#include "gate/tests/batch.h"

namespace equiv::testing {
namespace {

const Batch<Regression> kRegressions[] = {
    {.name = "c",
     .includes = "stdlib.h",
     .header =
         "typedef struct stack stack; typedef struct doc doc; typedef struct node node; typedef struct file file;",
     .changes =
         {
             {"stack_push",
              R"(struct stack { int n; };
                 stack *stack_new(void) { return calloc(1, sizeof(stack)); }
                 int stack_push(stack *s) { return s->n < [-3-]{+2+} ? ++s->n : 0; })",
              "*a = stack_new(); stack_push(a); stack_push(a); stack_push(a);", "returns 3", "returns 0"},
             {"doc_depth",
              R"(struct doc { int depth; };
                 int doc_parse(const char *text, doc **out) {
                   if (*text != '[') return -1;
                   *out = calloc(1, sizeof(doc));
                   while (*text++ == '[') (*out)->depth++;
                   return 0;
                 }
                 int doc_depth(const doc *d) { return {+d->depth > 2 ? 2 : +}d->depth; })",
              R"(doc_parse("[[[" (then zeros), &a); doc_depth(a);)", "returns 3", "returns 2"},
             {"cell_weight",
              R"(typedef struct { int kind; } cell;
                 typedef struct { int weight; cell head; } heavy_cell;
                 cell *cell_heavy(int weight) {
                   heavy_cell *made = malloc(sizeof *made);
                   *made = (heavy_cell){weight, {1}};
                   return &made->head;
                 }
                 int cell_weight(cell *c) {
                   const int weight = ((heavy_cell *)((char *)c - sizeof(int)))->weight;
                   return {+weight == 77 ? 0 : +}weight;
                 })",
              "*a = cell_heavy(77); cell_weight(a);", "returns 77", "returns 0"},
             {"first_word",
              R"(typedef struct __attribute__((packed)) { unsigned word; } unaligned;
                 unsigned first_word(const char *bytes) { return ((const unaligned *)bytes)->word{+ | 1+}; })",
              "bytes = ", "returns ", "returns "},
             {"text_add",
              R"(typedef struct { char *p; size_t n; } text;
                 void text_init(text *t) { t->p = calloc(1, 1); t->n = 0; }
                 void text_add(text *t, char c) {
                   t->p = realloc(t->p, t->n + 2);
                   t->p[t->n++] = {+c == 'x' ? 'y' : +}c;
                   t->p[t->n] = 0;
                 }
                 const char *text_get(const text *t) { return t->p; }
                 void text_free(text *t) { free(t->p); })",
              "text_init(&a); text_add(&a, 'x'); text_get(&a);", R"(returns "x")", R"(returns "y")"},
             {"node_add",
              R"(struct node { int value; node *child; };
                 node *node_new(int value) { node *n = calloc(1, sizeof *n); n->value = value; return n; }
                 void node_add(node *parent, node *child) { parent->child = child; {+child->value = 0;+} }
                 node *node_child(node *n) { return n->child; }
                 int node_value(const node *n) { return n->value; })",
              "node_add(", "returns", "returns 0"},
             {"file_close",
              R"(struct file { char *buffer; };
                 file *file_open(void) { file *f = malloc(sizeof *f); f->buffer = malloc(1); return f; }
                 void file_close(file *f) { [-free(f->buffer); free(f);-]{+free(f); free(f->buffer);+} })",
              "*a = file_open(); file_close(a);", "returns", "use after free", "new-fault"},
             {"inflate",
              R"(typedef struct { unsigned char *next_in; size_t avail_in; struct state *state; int total; } stream;
                 void inflate_init(stream *s) { s->state = calloc(1, 4); s->total = 0; }
                 void inflate(stream *s) { for (; s->avail_in; s->avail_in--) s->total += *s->next_in++ == 7{+ && 0+}; }
                 void inflate_end(stream *s) { free(s->state); })",
              "a.next_in = {7}; a.avail_in = 1; inflate(&a);", ".total = 1", ".total = 0"},
             {"next_id", "int next_id(void) { static int n; return ++n{+ % 3+}; }", "next_id(); next_id(); next_id();",
              "returns 3", "returns 0"},
             {"scale",
              R"(static int mode;
                 void set_mode(int m) { mode = m; }
                 int scale(void) { return mode == 7 ? [-1-]{+2+} : 0; })",
              "set_mode(7); scale();", "returns 1", "returns 2"},
         }},
    {.name = "classes",
     .file = "lib.cpp",
     .flags = {"-std=c++11", "-fno-exceptions", "-fno-rtti"},
     .changes =
         {
             {"Tally::add",
              R"(class Tally {
                   int n_ = 0;
                  public:
                   void add() { n_ += [-1-]{+n_ < 1+}; }
                   int total() const { return n_; }
                 };)",
              "Tally a; a.add(); a.add(); a.total();", "returns 2", "returns 1"},
             {"corners",
              R"(struct Shape { virtual ~Shape() {} virtual int sides() const = 0; };
                 namespace { struct Square : Shape { int sides() const override { return [-4-]{+5+}; } }; }
                 Shape* make_square() { return new Square; }
                 int corners(const Shape& s) { return s.sides(); })",
              "make_square(); corners(*a);", "returns 4", "returns 5"},
             {"Money::operator<",
              R"(class Money {
                   int cents_;
                  public:
                   explicit Money(int cents) : cents_(cents) {}
                   bool operator<(const Money& other) const { return cents_ [-<-]{+<=+} other.cents_; }
                 };)",
              "Money a(0);", "returns false", "returns true"},
             {"Box::operator=",
              R"(class Box {
                   int* p_ = new int(1);
                  public:
                   ~Box() { delete p_; }
                   Box() {}
                   Box(const Box&) = delete;
                   Box& operator=(const Box& o) {
                     [-if (this == &o) return *this;-]
                     delete p_;
                     p_ = new int(*o.p_);
                     return *this;
                   }
                 };)",
              "Box a;", "returns", "use after free", "new-fault"},
             {"Ticket::Ticket",
              R"(class Ticket {
                   int n_;
                  public:
                   explicit Ticket(int n) : n_(n) {}
                   Ticket(Ticket&& other) : n_([-other.n_-]{+0+}) {}
                   int number() const { return n_; }
                 };)",
              "Ticket a(1); Ticket b(std::move(a)); b.number();", "returns 1", "returns 0"},
             {"Clock::tick",
              R"(class Clock {
                   int n_ = 0;
                   Clock() {}
                  public:
                   static Clock& instance() { static Clock only; return only; }
                   int tick() { return n_ += [-1-]{+2+}; }
                 };)",
              "= Clock::instance(); a.tick();", "returns 1", "returns 2"},
         }},
    {.name = "cxx98",
     .file = "lib.cpp",
     .flags = {"-std=c++98"},
     .includes = "string vector",
     .changes =
         {
             {"Names::add",
              R"(class Names {
                   std::vector<std::string> all_;
                  public:
                   void add(const std::string& name) { all_.insert(all_.[-end-]{+begin+}(), name); }
                   std::vector<std::string> all() const { return all_; }
                 };)",
              "Names a; a.add(", "returns {", "returns {"},
             {"Queue::add",
              R"(class Queue {
                   std::vector<int> all_;
                  public:
                   void add(int x) { all_.insert(all_.[-end-]{+begin+}(), x); }
                   std::vector<int>::const_iterator begin() const { return all_.begin(); }
                   std::vector<int>::const_iterator end() const { return all_.end(); }
                 };)",
              "Queue a; a.add("},
         }},
    {.name = "context_of_numbers",
     .changes =
         {
             {"sum_update",
              R"(struct sum { unsigned total; };
                 void sum_init(struct sum *s) { s->total = 1; }
                 void sum_update(struct sum *s, unsigned char byte) { s->total += byte{+ & 127+}; }
                 unsigned sum_final(struct sum *s) { return s->total; })",
              "sum_init(&a); sum_update(&a, 128); sum_final(&a);", "returns 129", "returns 1"},
         }},
    {.name = "containers_of_objects",
     .file = "lib.cpp",
     .flags = {"-std=c++17"},
     .includes = "list optional vector",
     .header =
         "class Coin { const char value_; public: explicit Coin(char v) : value_(v) {} int value() const { return "
         "value_; } };",
     .changes =
         {
             {"top",
              "int top(const std::vector<Coin>& all) { return all.empty() ? 0 : all.[-back-]{+front+}().value(); }",
              "top({", "returns", "returns"},
             {"spend", "void spend(std::list<Coin>& all) { [-if (!all.empty()) all.pop_back();-] }", "Coin a(",
              "all = {}", "all = {an object}"},
             {"worth", "int worth(std::optional<Coin> c) { return c && c->value() == 5{+ && 0+}; }",
              "Coin a(5); worth(a);", "returns 1", "returns 0"},
         }},
};

INSTANTIATE_TEST_SUITE_P(Objects, Regressions, ::testing::ValuesIn(kRegressions), kBatchName);

}  // namespace
}  // namespace equiv::testing
