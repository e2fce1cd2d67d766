// Refactors of classes, handles and private state. Each changes what a sequence of calls would see if it broke the
// rules of ownership, or looked at what is private.
#include "gate/tests/batch.h"

namespace equiv::testing {
namespace {

const Batch<Refactor> kRefactors[] = {
    {.name = "refused_member",
     .includes = "stdlib.h",
     .header = "typedef struct club club; typedef struct member member;",
     .changes =
         {
             // A member that was turned away is not there to be removed.
             {{"club_remove"},
              R"(struct member { int age; };
                 struct club { member *only; };
                 club *club_new(void) { return calloc(1, sizeof(club)); }
                 member *member_new(int age) { member *m = malloc(sizeof *m); m->age = age; return m; }
                 int club_add(club *c, member *m) { if (c->only || m->age < 1) return 0; c->only = m; return 1; }
                 int club_remove(club *c, member *m) { return [-c->only->age-]{+m->age+}; })"},
         }},
    {.name = "ownership",
     .includes = "stdlib.h",
     .header = R"(typedef struct node node; typedef struct item item; typedef struct box box; typedef struct blob blob;
                  typedef struct db db; typedef struct query query; typedef struct device device;)",
     .changes =
         {
             // Children are borrowed until they are detached.
             {{"node_free", "node_detach"},
              R"(struct node { {+long added;+} int value, n; node *children[4]; };
                 node *node_new(int value) { node *n = calloc(1, sizeof *n); n->value = value; return n; }
                 void node_free(node *n) { for (int i = 0; i < n->n; i++) node_free(n->children[i]); free(n); }
                 void node_add(node *parent, node *child) {
                   if (parent->n < 4) parent->children[parent->n++] = child; else node_free(child);
                 }
                 node *node_first(node *n) { return n->n ? n->children[0] : NULL; }
                 node *node_detach(node *n) { return n->n ? n->children[n->n -= 1] : NULL; }
                 int node_value(const node *n) { return n->value; })"},
             // The box takes the item over, and now frees it at once.
             {{"box_put"},
              R"(struct item { int value; };
                 struct box { [-item *held;-]{+int value;+} };
                 item *item_new(int value) { item *i = malloc(sizeof *i); i->value = value; return i; }
                 int item_value(const item *i) { return i->value; }
                 void item_free(item *i) { free(i); }
                 box *box_new(void) { return calloc(1, sizeof(box)); }
                 void box_put(box *b, item *i) { [-free(b->held); b->held = i;-]{+b->value = i->value; item_free(i);+} }
                 int box_peek(const box *b) { return [-b->held ? b->held->value : 0-]{+b->value+}; })"},
             {{"blob_unref"},
              R"(struct blob { int references, {+*+}value; };
                 blob *blob_new(void) {
                   blob *b = calloc(1, sizeof *b);
                   b->references = 1;
                   {+b->value = calloc(1, 4);+}
                   return b;
                 }
                 blob *blob_ref(blob *b) { b->references++; return b; }
                 void blob_unref(blob *b) { if (--b->references) return; {+free(b->value);+} free(b); }
                 int blob_value(const blob *b) { return {+*+}b->value; })"},
             // A query does not outlive its database.
             {{"query_run"},
              R"(struct db { int id; };
                 struct query { db *owner; int id; };
                 db *db_open(void) { return calloc(1, sizeof(db)); }
                 void db_close(db *d) { free(d); }
                 query *db_prepare(db *d) { query *q = malloc(sizeof *q); q->owner = d; q->id = d->id; return q; }
                 int query_run(query *q) { return q->[-owner->-]id; })"},
             // A registry in a global.
             {{"device_close"},
              R"(struct device { int id; device *next; };
                 static device *devices;
                 device *device_find(int id) { device *d = devices; while (d && d->id != id) d = d->next; return d; }
                 device *device_open(int id) {
                   device *d = malloc(sizeof *d);
                   d->id = id;
                   d->next = devices;
                   return devices = d;
                 }
                 void device_close(device *d) {
                   device **p = &devices;
                   while (*p != d) p = &(*p)->next;
                   *p = d->next;
                   {+d->id = -1;+}
                   free(d);
                 })",
              /*is_left_out=*/true},
             // The caller's struct is neither used nor freed again once it has been freed.
             {{"vec_free", "vec_push"},
              R"(typedef struct { int *data; size_t length, room; } vec;
                 void vec_init(vec *v) { v->data = NULL; v->length = v->room = 0; }
                 void vec_free(vec *v) { free(v->data); {+vec_init(v);+} }
                 void vec_push(vec *v, int x) {
                   if (v->length == v->room) v->data = realloc(v->data, (v->room += [-1-]{+8+}) * sizeof x);
                   v->data[v->length++] = x;
                 }
                 int vec_last(const vec *v) { return v->length ? v->data[v->length - 1] : 0; })"},
             // The result takes the place of the argument.
             {{"cell_reverse"},
              R"(typedef struct cell { int value; struct cell *next; } cell;
                 cell *cell_cons(int value, cell *rest) {
                   cell *c = malloc(sizeof *c);
                   c->value = value;
                   c->next = rest;
                   return c;
                 }
                 cell *cell_new(int value) { cell *c = calloc(1, sizeof *c); c->value = value; return c; }
                 cell *cell_reverse(cell *list) {
                   cell *done = NULL;
                   for (cell *next; list; list = next) {
                     next = list->next;
                     [-list->next = done; done = list;-]{+done = cell_cons(list->value, done); free(list);+}
                   }
                   return done;
                 }
                 int cell_head(const cell *list) { return list ? list->value : 0; })"},
         }},
    {.name = "pools_and_iterators",
     .includes = "stdlib.h string.h",
     .header = "typedef struct pool pool; typedef struct slot slot; typedef struct list list;",
     .changes =
         {
             {{"pool_put"},
              R"(struct slot { int value; slot *next; };
                 struct pool { slot slots[4], *spare; };
                 void pool_put(pool *p, slot *s) { {+s->value = -1;+} s->next = p->spare; p->spare = s; }
                 pool *pool_new(void) {
                   pool *p = calloc(1, sizeof *p);
                   for (int i = 0; i < 4; i++) pool_put(p, p->slots + i);
                   return p;
                 }
                 slot *pool_take(pool *p) { slot *s = p->spare; if (s) { p->spare = s->next; s->value = 1; } return s; }
                 int slot_value(const slot *s) { return s->value; })",
              /*is_left_out=*/true},
             {{"list_push", "list_clear"},
              R"(struct list { int *data; size_t n, room; };
                 typedef struct { const int *at, *end; } cursor;
                 list *list_new(void) { list *l = calloc(1, sizeof *l); l->data = malloc(4); l->room = 1; return l; }
                 void list_clear(list *l) { {+memset(l->data, 0, l->n * 4);+} l->n = 0; }
                 void list_push(list *l, int x) {
                   if (l->n == l->room) l->data = realloc(l->data, (l->room += [-1-]{+8+}) * 4);
                   l->data[l->n++] = x;
                 }
                 void cursor_init(cursor *c, const list *l) { c->at = l->data; c->end = l->data + l->n; }
                 int cursor_next(cursor *c) { return c->at == c->end ? 0 : *c->at++; })"},
         }},
    {.name = "void_handle",
     .includes = "stdlib.h",
     .changes =
         {
             {{"dial_get"},
              R"(typedef void *dial;
                 dial dial_create(int value) { unsigned *p = malloc(sizeof *p); *p = value & 7; return p; }
                 int dial_get(dial d) { return *(unsigned *)d[- & 7-]; }
                 void dial_destroy(dial d) { free(d); })"},
         }},
    {.name = "life_of_a_library",
     .includes = "stdlib.h",
     .changes =
         {
             // Nothing is called before the library is set up, or after it is shut down.
             {{"table_get", "table_shutdown"},
              R"(static int [-*table-]{+table[256]+};
                 void table_init(void) { [-table = calloc(256, 4);-] table[1] = 1; }
                 int table_get(unsigned char i) { return table[i]; }
                 void table_shutdown(void) { [-free(table);-] })"},
         }},
    {.name = "capacity",
     .includes = "stdlib.h",
     .header = "typedef struct stack stack;",
     .changes =
         {
             // Spare room hides a read past the end, which no caller may make.
             {{"stack_new"},
              R"(struct stack { int *data; size_t n, room; };
                 stack *stack_new(void) {
                   stack *s = calloc(1, sizeof *s);
                   s->data = calloc(s->room = [-1-]{+8+}, 4);
                   return s;
                 }
                 void stack_push(stack *s, int x) {
                   if (s->n == s->room) s->data = realloc(s->data, (s->room *= 2) * 4);
                   s->data[s->n++] = x;
                 }
                 int stack_at(const stack *s, size_t i) { return s->data[i]; })"},
         }},
    {.name = "classes",
     .file = "lib.cpp",
     .flags = {"-std=c++17"},
     .includes = "memory vector",
     .changes =
         {
             // What was moved from is only destroyed.
             {{"Cell::operator="},
              R"(class Cell {
                   int* p_;
                  public:
                   explicit Cell(int x) : p_(new int(x)) {}
                   ~Cell() { delete p_; }
                   Cell& operator=(Cell&& o) { [-delete p_; p_ = nullptr;-] std::swap(p_, o.p_); return *this; }
                   int get() const { return *p_; }
                 };)"},
             // A reference to an element does not last past the next insertion.
             {{"Grid::add"},
              R"(class Square { int value_ = 1; public: int value() const { return value_; } };
                 class Grid {
                   std::vector<Square> all_;
                  public:
                   Square& add() { {+all_.reserve(32);+} return all_.emplace_back(); }
                 };)"},
             {{"Tree::clear"},
              R"(class Tree {
                   std::vector<std::unique_ptr<Tree>> children_;
                  public:
                   Tree* adopt(std::unique_ptr<Tree> child) { return children_.emplace_back(std::move(child)).get(); }
                   void clear() { [-for (auto& child : children_) (void)child.release();-] children_.clear(); }
                   std::size_t size() const { return children_.size(); }
                 };)"},
             {{"Counted::release"},
              R"(class Counted {
                   {+long added_ = 0;+} int references_ = 1;
                   ~Counted() {}
                  public:
                   static Counted* create() { return new Counted; }
                   void retain() { ++references_; }
                   void release() { if (--references_ == 0) delete this; }
                 };)"},
             {{"kind_of"},
              R"(class Base { int kind_ = 3; public: virtual ~Base() {} int kind() const { return kind_; } };
                 class Mixin { long other_ = 9; public: virtual ~Mixin() {} };
                 struct Derived : [-Base, Mixin-]{+Mixin, Base+} { Derived() {} };
                 int kind_of(const Derived& d) { return d.kind(); })"},
         }},
    {.name = "copy_of_a_view",
     .file = "lib.cpp",
     .changes =
         {
             // Once the store is cleared, its views are void, and so are their copies.
             {{"Store::clear"},
              R"(class View {
                   friend class Store;
                   const int* at_;
                   explicit View(const int* at) : at_(at) {}
                  public:
                   int get() const { return *at_; }
                 };
                 class Store {
                   int value_ = 1;
                   bool is_empty_ = false;
                  public:
                   void clear() { is_empty_ = true; {+value_ = 0;+} }
                   View view() const { static const int none = 0; return View(is_empty_ ? &none : &value_); }
                 };
                 View copy_of(const View& view) { return view; })"},
         }},
    {.name = "context_of_numbers",
     .includes = "string.h",
     .changes =
         {
             // Nobody fills it in, looks into it, or uses it once it is finished.
             {{"hash_init", "hash_update", "hash_finish"},
              R"(typedef struct { unsigned state, used; unsigned char block[4]; } hash;
                 void hash_init(hash *h) { {+memset(h, 0, sizeof *h);+} h->state = 7; h->used = 0; }
                 void hash_update(hash *h, unsigned char byte) {
                   h->state = h->state * 31 + (h->block[h->used] = byte);
                   h->used = [-(h->used + 1) % 4-]{+h->used == 3 ? 0 : h->used + 1+};
                 }
                 void hash_finish(hash *h, unsigned *out) { *out = h->state ^ h->used; {+memset(h, 0, sizeof *h);+} })"},
         }},
};

INSTANTIATE_TEST_SUITE_P(Objects, Refactors, ::testing::ValuesIn(kRefactors), kBatchName);

}  // namespace
}  // namespace equiv::testing
