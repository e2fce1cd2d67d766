#include <gmock/gmock.h>

#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

struct Edit {
  std::string name;
  Files files;
  std::string from;  // replaced wherever it stands
  std::string to;
  std::set<std::string> affected;
};

Files edited(const Edit& edit) {
  Files files = edit.files;
  for (auto& [path, text] : files) {
    for (auto at = text.find(edit.from); at != std::string::npos; at = text.find(edit.from, at + edit.to.size())) {
      text.replace(at, edit.from.size(), edit.to);
    }
  }
  return files;
}

class Fingerprints : public ::testing::TestWithParam<Edit> {};

TEST_P(Fingerprints, ChangeForEveryAffectedFunctionAndNoOther) {
  const Edit& edit = GetParam();
  ASSERT_NE(edited(edit), edit.files);
  const Project before(edit.files);
  const Project after(edited(edit));
  for (const auto& unit : after.program().units()) ASSERT_EQ(unit->error, "");
  std::set<std::string> affected;
  for (const probe::Node* now : after.program().entries()) {
    for (const probe::Node* was : before.program().entries()) {
      if (was->identity() == now->identity() && was->fingerprint != now->fingerprint)
        affected.insert(now->readable_name());
    }
  }
  EXPECT_EQ(affected, edit.affected);
}

const Edit kEdits[] = {
    {"comment", {{"a.c", "int f(int x) { /* old */ return x; }"}}, "old", "new\n\n", {}},
    {"local_name", {{"a.c", "int f(int x) { int tmp = x; return tmp; }"}}, "tmp", "copy", {}},
    {"helper_name",
     {{"a.c", "static int help(int x) { return x; } int f(int x) { return help(x); }"}},
     "help",
     "aid",
     {}},
    {"moved_assert", {{"a.c", "#include <assert.h>\n/**/int f(int x) { assert(x); return x; }"}}, "/**/", "\n\n", {}},
    {"macro",
     {{"a.h", "#define LIMIT 10"},
      {"a.c", "#include \"a.h\"\nint f(int x) { return x < LIMIT; } int g(void) { return 1; }"}},
     "10",
     "11",
     {"f"}},
    {"typedef",
     {{"a.c", "typedef int sum; int f(int x) { sum s = x; return s; } int g(int x) { return x; }"}},
     "typedef int",
     "typedef short",
     {"f"}},
    {"table",
     {{"a.c", "static const int t[] = {1, 22}; int f(int i) { return t[i]; } int g(void) { return 1; }"}},
     "22",
     "23",
     {"f"}},
    {"exported_table", {{"a.c", "const int t[] = {1, 22};"}}, "22", "23", {"t"}},
    {"appended_field",
     {{"a.c", "struct s { int a; /**/ }; int f(struct s *p) { return p->a; }"}},
     "/**/",
     "int b;",
     {}},
    {"callee_in_another_file",
     {{"a.c", "int g(int); int f(int x) { return g(x); } int h(void) { return 0; }"},
      {"b.c", "int g(int x) { return x + 7; }"}},
     "7",
     "8",
     {"f", "g"}},
    {"same_named_statics",
     {{"a.c", "static int s(void) { return 1; } int f(void) { return s(); }"},
      {"b.c", "static int s(void) { return 7; } int g(void) { return s(); }"}},
     "7",
     "8",
     {"g", "s"}},
    {"mutual_recursion",
     {{"a.c", "int g(int); int f(int x) { return x ? g(x - 1) : 0; } int g(int x) { return x ? f(x - 1) : 7; }"}},
     "7",
     "8",
     {"f", "g"}},
    {"indirect_call",
     {{"a.c", "static int g(int x) { return x + 7; } int (*get(void))(int) { return g; }"},
      {"b.c", "int f(int (*call)(int)) { return call(1); } void h(void (*call)(void)) { call(); }"}},
     "7",
     "8",
     {"f", "g", "get"}},
    {"other_variable_with_the_same_value",
     {{"a.c", "static int a, b; void set(int x) { a = x; b = 1; } int f(void) { return a; }"}},
     "return a",
     "return b",
     {"f"}},
    {"unused_inline_in_a_lone_header", {{"a.h", "static inline int f(int x) { return x + 7; }"}}, "7", "8", {"f"}},
    {"vendored_callee",
     {{"a.c", "int g(void); int f(void) { return g(); }"}, {"vendor/g.c", "int g(void) { return 7; }"}},
     "7",
     "8",
     {"f"}},
    {"test_suite", {{"a.c", "int f(void) { return 1; }"}, {"api_test/t.c", "int t(void) { return 7; }"}}, "7", "8", {}},
    {"test_code", {{"a.c", "int f(void) { return 1; }"}, {"tests/t.c", "int t(void) { return 7; }"}}, "7", "8", {}},
    {"constructor_function",
     {{"a.c", "static int v; __attribute__((constructor)) static void i(void) { v = 7; } int f(void) { return v; }"}},
     "7",
     "8",
     {"f", "i", "static initialisation"}},
    {"destructor",
     {{"a.cpp",
       "struct G { int& n; ~G() { n += 7; } }; int f() { int n = 0; { G g{n}; } return n; } int h() { return 0; }"}},
     "7",
     "8",
     {"G::~G", "f"}},
    {"uninstantiated_template",
     {{"a.hpp",
       "constexpr int k = 7; template <class T> T f(T x) { return x + k; } template <class T> T g(T x) { return x; }"}},
     "7",
     "8",
     {"f"}},
    {"default_member_initialiser", {{"a.hpp", "struct Options { int depth = 7; };"}}, "7", "8", {"Options"}},
    {"virtual_call",
     {{"a.h",
       "struct A { virtual int m(); virtual int n(); }; struct B : A { int m() override; }; struct C { virtual int "
       "m(); };"},
      {"a.cpp",
       "#include \"a.h\"\nint A::m() { return 0; } int A::n() { return 0; } int B::m() { return 7; } int C::m() { "
       "return 0; }"},
      {"b.cpp", R"(#include "a.h"
        int base(A& a) { return a.m(); }
        int derived(B& b) { return b.m(); }
        int other_slot(A& a) { return a.n(); }
        int other_class(C& c) { return c.m(); }
        int plain(int (*call)(void*)) { return call(0); }
        int member(A& a, int (A::*call)()) { return (a.*call)(); }
        int fixed_member(A& a) { return (a.*&A::m)(); })"}},
     "7",
     "8",
     {"B::m", "base", "derived", "member", "fixed_member"}},
    {"sibling_overrider",
     {{"a.cpp",
       R"(struct A { virtual int m() = 0; }; struct B : A { int m() override; }; struct C : A { int m() override; };
        int B::m() { return 7; } int C::m() { return 0; }
        int base(A& a) { return a.m(); } int sibling(C& c) { return c.m(); })"}},
     "7",
     "8",
     {"B::m", "base"}},
    {"new_overrider",
     {{"a.cpp", R"(struct A { virtual int m() { return 0; } virtual int n(); }; struct B : A { int n() override; /**/ };
        int A::n() { return 0; } int B::n() { return 0; }
        int f(A& a) { return a.m(); } int g(A& a) { return a.n(); })"}},
     "/**/",
     "int m() override { return 1; }",
     {"f"}},
    {"second_base",
     {{"a.cpp", R"(struct A { virtual int m() = 0; }; struct B { virtual B* n() = 0; };
        struct C : A, B { int m() override; C* n() override; };
        int C::m() { return 0; } C* C::n() { return this + 7; }
        int first(A& a) { return a.m(); } B* second(B& b) { return b.n(); })"}},
     "7",
     "8",
     {"C::n", "second"}},
    {"virtual_base",
     {{"a.cpp", R"(struct A { virtual int m() = 0; virtual int n() = 0; int x; };
        struct B : virtual A { int m() override; }; struct C : virtual A { int n() override; };
        int B::m() { return 7; } int C::n() { return 0; }
        int across(C& c) { return c.m(); } int other(A& a) { return a.n(); })"}},
     "7",
     "8",
     {"B::m", "across"}},
    {"private_classes",
     {{"a.cpp", R"(struct A { virtual int m() = 0; virtual int n() = 0; };
        namespace { struct B : A { int m() override { return 0; } int n() override { return 7; } }; }
        A* make() { return new B; }
        int f(A& a) { return a.m(); } int g(A& a) { return a.n(); }
        int h(A& a) { return static_cast<B&>(a).m(); } int i(A& a) { return static_cast<B&>(a).n(); })"}},
     "7",
     "8",
     {"B::n", "make", "g", "i"}},
    {"unmarked_class",
     {{"a.cpp", R"(struct [[clang::lto_visibility_public]] A { virtual int m(); };
        int A::m() { return 7; } int f(A& a) { return a.m(); })"}},
     "7",
     "8",
     {"A::m", "f"}},
    {"virtual_call_from_c",
     {{"a.cpp", "struct A { virtual int m(); }; int A::m() { return 7; }"},
      {"b.c", "struct a { int (**table)(struct a *); }; int f(struct a *a) { return a->table[0](a); }"}},
     "7",
     "8",
     {"A::m", "f"}},
    {"templates_that_may_shift",
     {{"a.hpp", R"(struct S {}; inline S& operator<<(S& s, int) { static int n; n = 7; return s; }
        template <class T> void writes(T& t) { t << 1; } template <class T> void names(T& t) { operator<<(t, 1); }
        template <class T> struct ostream_iterator; template <class T> void copies() { ostream_iterator<T>(); }
        template <class T> void reads(T& t) { t >> 1; } template <class T> T adds(T t) { return t + 1; })"}},
     "7",
     "8",
     {"operator<<", "writes", "names", "copies"}},
    {"templates_that_share_only_an_alias",
     {{"a.hpp", R"(namespace detail { template <class T> struct P { using type = T; P() { T n = 7; } }; }
        template <class T> void makes() { detail::P<T> p; } template <class T> void other() { typename T::type t; })"}},
     "7",
     "8",
     {"makes"}},
    {"templates_with_an_alias_that_calls",
     {{"a.hpp", R"(namespace detail {
        template <class T> struct P { static auto make() { return T(7); } using type = decltype(make()); }; }
        template <class T> void other() { typename T::type t; })"}},
     "7",
     "8",
     {"other"}},
    {"templates_that_may_read_an_object",
     {{"a.hpp", R"(struct In {}; struct S { int n; }; inline In& operator>>(In& in, S& s) { s.n = 7; return in; }
        template <class T> void reads(T& t) { S s; t >> s; } template <class T> void any(In& in, T& t) { in >> t; }
        template <class T> T halves(T t) { return t >> 1; })"}},
     "7",
     "8",
     {"operator>>", "reads", "any"}},
    {"templates_with_a_literal",
     {{"a.hpp", R"(inline int operator""_k(unsigned long long) { return 7; }
        template <class T> T with(T t) { return t + 2_k; } template <class T> T without(T t) { return t + 2; })"}},
     "7",
     "8",
     {"operator\"\"_k", "with"}},
    {"calls_in_system_headers",
     {{"a.cpp", R"(#include <functional>
        #include <memory>
        int count;
        struct A { virtual ~A() = default; }; struct B : A { ~B() override; }; struct C { virtual ~C() = default; };
        B::~B() { count += 7; }
        void own(std::unique_ptr<A>& a) { a.reset(); }
        void own_other(std::unique_ptr<C>& c) { c.reset(); }
        std::shared_ptr<void> share(A* a) { return std::shared_ptr<A>(a); }
        void unshare(std::shared_ptr<void>& p) { p.reset(); }
        std::function<long(A*)> wrap() { return [](A* a) { delete a; return 0L; }; }
        long invoke(std::function<long(A*)>& call) { return call(nullptr); })"}},
     "7",
     "8",
     {"B::~B", "own", "share", "unshare", "wrap", "invoke"}},
};

INSTANTIATE_TEST_SUITE_P(Edits, Fingerprints, ::testing::ValuesIn(kEdits),
                         [](const auto& test) { return test.param.name; });

TEST(VirtualCalls, LeaveNoMarkInTheCode) {
  const Project project(Files{{"a.cpp", "struct A { virtual int m(); }; int f(A& a) { return a.m(); }"}});
  const Project unmarked(Files{
      {"a.cpp", "struct [[clang::lto_visibility_public]] A { virtual int m(); }; int f(A& a) { return a.m(); }"}});
  EXPECT_EQ(project.entry("f").symbol->digest, unmarked.entry("f").symbol->digest);
}

}  // namespace
}  // namespace equiv::testing
