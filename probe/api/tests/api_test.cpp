// Each edit of a public header that old callers notice is listed, and its harmless twin is not.
#include <gmock/gmock.h>

#include "probe/api/headers.h"
#include "probe/compile/loader.h"
#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Each as its kind and its name.
std::vector<std::string> changes_between(const Files& before, const Files& after,
                                         const Both<probe::Setup>& setups = {}) {
  const ScratchFolder scratch;
  const Cache cache(scratch.path() / "cache");
  probe::Indexer indexer({}, cache, 1);
  const probe::Tree old_tree(write_files(scratch.path() / "old", before));
  const probe::Tree new_tree(write_files(scratch.path() / "new", after));
  const probe::CompileCommands old_commands(old_tree, setups.before);
  const probe::CompileCommands new_commands(new_tree, setups.after);
  const probe::IdentifierIndex identifiers({&old_tree, &new_tree}, 1);
  probe::Loader loader({&old_commands, &new_commands}, identifiers, indexer);
  loader.load_readers({"a.c", "a.cpp"});
  std::vector<std::string> changes;
  for (const auto& one : probe::api::compare_public_headers({&old_commands, &new_commands},
                                                            {loader.units(0), loader.units(1)}, identifiers, indexer)
                             .differences)
    changes.push_back(one.kind + ' ' + one.name);
  return changes;
}

struct Edit {
  std::string name;
  std::string header;  // with an @ for the part that is edited
  std::string was;
  std::string broken;
  std::string listed;
  std::string harmless;
  std::string file = "a.hpp";
};

const std::string kC = "a.h";

const Edit kEdits[] = {
    {"flag", "#define SYNC @", "0x10", "0x20", "macro SYNC", "(1 << 4) /* same */", kC},
    {"type_of_a_number", "#define SIZE @", "16", "16u", "macro SIZE", "020", kC},
    {"last_digit_of_a_float", "#define PI @", "3.14159265", "3.14159266", "macro PI", "314159265e-8", kC},
    {"lost_parentheses", "#define N @", "(1 + 2)", "1 + 2", "macro N", "3", kC},
    {"function_like", "#define MAX@", "(a, b) ((a) > (b) ? (a) : (b))", "(a, b) ((a) < (b) ? (a) : (b))", "macro MAX",
     "(x, y) (((x) > (y)) ? (x) : (y))", kC},
    {"bare_argument", "#define TWICE(x) @", "((x) * 2u)", "(x * 2u)", "macro TWICE", "((x) * 2U)", kC},
    {"quoting", "#define Q_(x) #x\n#define QUOTE@", "(x) Q_(x)", "(x) #x", "macro QUOTE", "(y) Q_(y)", kC},
    {"variadic", "#define LOG@", "(f, ...) put(1, f, __VA_ARGS__)", "(f, ...) put(2, f, __VA_ARGS__)", "macro LOG",
     "(text, ...) put(1,text,__VA_ARGS__)", kC},
    {"through_a_helper", "@", "#define T_ 30\n#define INIT { T_, 3 }", "#define T_ 3\n#define INIT { T_, 3 }",
     "macro INIT", "#define INIT {30,3}", kC},
    {"removed_macro", "@", "#define OLD(x) ((x) + 1)", "#define NEW(x) ((x) + 1)", "macro OLD",
     "#define NEW(x) ((x) + 1)\n#define OLD NEW", kC},
    {"guard", "@\n#endif", "#ifndef A\n#define A\n#define B", "#ifndef A\n#define A", "macro B",
     "#ifndef G\n#define G\n#define B", kC},
    {"macro_to_enumerator", "@", "#define N 5", "enum { N = 5 };", "macro N", "enum { kN = 5 };\n#define N 5", kC},
    {"macro_to_constant", "@", "#define N 5", "constexpr int N = 5;", "macro N", "#define N 5\nconstexpr int kN = N;"},
    {"macro_in_a_condition", "enum { kN = 5 };\n#define N @", "5", "kN", "macro N", "(2 + 3)", kC},
    {"text_to_constant", "@", "#define T \"a\"", "constexpr const char* T = \"a\";", "macro T", "#define T (\"a\")"},
    {"constant_to_enumerator", "@", "constexpr int N = 5;", "enum { N = 5 };", "constant N",
     "constexpr int N = 2 + 3;"},
    {"feature_macro", "@\n#define N 1", "#define _GNU_SOURCE\n#define ONE_ 1\nenum { A = ONE_ };", "enum { A = 1 };",
     "macro _GNU_SOURCE", "#define _GNU_SOURCE\nenum { A = 1 };", kC},
    {"macro_named_as_private", "@", "#define MAP_PRIVATE 2", "", "macro MAP_PRIVATE", "#define MAP_PRIVATE 0x2", kC},
    {"option_fixed", "@", "#ifndef CAP\n#define CAP 8\n#endif", "#define CAP 8", "macro -DCAP",
     "#if !defined(CAP)\n#define CAP 8\n#endif", kC},
    {"option_renamed", "#if @\n#define CAP 8\n#endif", "!defined BIG && !defined _WIN32", "!defined LARGE",
     "macro -DBIG", "!defined(BIG) && !defined(_WIN32)", kC},
    {"macro_over_the_system", "#include <stdio.h>\n@", "", "#define remove(x) 0", "macro remove", "#define drop(x) 0",
     kC},
    {"macro_to_function", "struct s { int n, m; };\n@", "#define len(p) ((p)->n + 1)",
     "static inline int len(struct s* p) { return p->n + 1; }", "macro len", "#define len(q) ((q)->n + 1)", kC},
    {"macro_to_template", "@", "#define sq(x) ((x) * (x))", "template <class T> T sq(T x) { return x * x; }",
     "macro sq", "#define sq(y) ((y) * (y))"},
    {"private_field_gains_a_default", "class S { int mode = 1; int fd@; public: int f() const; };", "", " = -1",
     "field S::fd", " = 0"},
    {"container_that_cannot_be_copied", "#include <memory>\n#include <vector>\nclass S { std::vector<@> all; };",
     "std::shared_ptr<int>", "std::unique_ptr<int>", "class S", "std::shared_ptr<long>"},
    {"destructor_dropped", "struct P { P(const P&); P(P&&); }; struct W { P p; @ };", "~W() {}", "", "class W",
     "~W() = default;"},
    {"number_made_a_pointer", "inline int f(@ p) { return 1; }", "int", "void*", "function f", "short"},
    {"const_against_a_callback", "typedef int (*visit)(char*);\n@",
     "static inline int f(char* p) { return 1; } static inline void g(char* p) {}",
     "static inline int f(const char* p) { return 1; } static inline void g(char* p) {}", "function f",
     "static inline int f(char* p) { return 1; } static inline void g(const char* p) {}", kC},
    {"const_against_a_pointer_to_member", "struct S { @ }; void each(int (S::*)());",
     "int f() noexcept { return 1; } void g() {}", "int f() const noexcept { return 1; } void g() {}", "function S::f",
     "int f() noexcept { return 1; } void g() const {}"},
    {"constructor_that_starts_zeroing", "struct N { int n = 0; }; struct S { N n; @ };", "int i; S() {}",
     "int i; S() = default;", "class S", "int i; S() noexcept {}"},
    {"destructor_made_trivial", "struct N { ~N(); }; @",
     "struct S { ~S() {} }; struct T { N n; T(const T&); ~T() {} };",
     "struct S { ~S() = default; }; struct T { N n; T(const T&); ~T() {} };", "class S",
     "struct S { ~S() {} }; struct T { N n; T(const T&); ~T() = default; };"},
    {"pointer_made_a_reference", "inline int f(@ p) { return 1; }", "int*", "int&", "function f", "const int*"},
    {"pointer_to_another_type", "inline int f(@ p) { return 1; }", "const char*", "const unsigned char*", "function f",
     "const void*"},
    {"number_made_an_enum", "enum E { A }; inline int f(@ p) { return 1; }", "int", "E", "function f", "long"},
    {"private_alignment", "class S { @ float all[16]; };", "alignas(32)", "", "class S", "alignas(64)"},
    {"guard_on_a_list", "@\n#ifdef ERR\nERR(A)\n#endif", "", "#pragma once", "header a.h", "/* a list */", kC},
    {"one_overload_widened", "inline int f(@) { return 1; } inline int f(double) { return 2; }", "int", "long",
     "function f", "int n"},
    {"one_overload_made_const", "struct S { int f(int) @ { return 1; } int f(double) { return 2; } };", "", "const",
     "function S::f", "noexcept"},
    {"move_made_noexcept", "struct S { S(const S&) {} S(S&&) @ {} };", "", "noexcept", "class S", "noexcept(false)"},
    {"constructor_made_a_conversion", "struct P { P(int a, @) {} };", "int b", "int b = 0", "function P::P", "int c"},
    {"helper_left_defined", "#define min(a, b) a\nenum { A = min(1, 2) };\n@", "#undef min", "", "macro min",
     "#undef  min", kC},
    {"fields_of_callers_types", "template <class T, class U> class S { @ };", "T a; U b;", "U b; T a;", "layout S",
     "T a; U b; int n;"},
    {"weak_prototype", "@ int f(void);", "", "__attribute__((weak))", "function f", "__attribute__((cold))", kC},
    {"operator_of_a_base", "struct S {}; struct T : S { operator bool() const; }; struct U {}; @", "",
     "bool operator!(const S&);", "overload operator!", "bool operator!(const U&);"},
    {"fields_with_deleters",
     "#include <memory>\nstruct D { void operator()(int*) const; }; using P = std::unique_ptr<int, D>; class S { @ };",
     "P a; P b;", "P b; P a;", "layout S", "P a, b;"},
    {"constructor_no_longer_trivial", "struct P { int x@; };", "", " = 0", "class P", " /* across */"},
    {"no_longer_pure", "struct S { virtual int f() @; };", "= 0", "", "function S::f", "=0"},
    {"bool_from_the_system", "@\nint f(int);", "", "#include <stdbool.h>", "header <stdbool.h>", "#include <stdint.h>",
     kC},
    {"result_loses_const", "@", "const char* g(void);", "char* g(void);", "function g", "char const* g(void);", kC},
    {"made_static", "struct B { @ int get(int); };", "", "static", "function B::get", "[[nodiscard]]"},
    {"system_overloads", "@\nint f(int);", "", "#include <math.h>", "header <math.h>", "#include <stddef.h>"},
    {"ambiguous_between_bases", "struct A { int size(); }; struct B { @ }; struct D : A, B {};", "", "int size();",
     "class D", "int length();"},
    {"extern_template", "template <class T> struct V { T get(); }; @", "", "extern template struct V<int>;", "class V",
     "using Ints = V<int>;"},
    {"macro_over_a_function", "int get(int);\n@", "", "#define get(x) 0", "macro get", "#define other(x) 0", kC},
    {"constant", "static const long kMost = @;", "1024", "512", "constant kMost", "1 << 10", kC},
    {"static_member", "struct A { static constexpr double kRate = @; };", "0.5", "0.25", "constant A::kRate",
     "1.0 / 2"},
    {"end_of_a_table", "constexpr int kT[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, @};", "12", "13", "constant kT",
     "6 * 2"},
    {"variable_template", "template @;", "<int N> constexpr int kNext = N + 1", "<int N> constexpr int kNext = N + 2",
     "constant kNext", "<int M> constexpr int kNext = (M + 1)"},
    {"private_constant_in_a_macro", "namespace detail { @ }\n#define N detail::kA", "constexpr int kA = 1, kB = 1;",
     "constexpr int kA = 2, kB = 1;", "constant detail::kA", "constexpr int kA = 1, kB = 2;"},
    {"enumerators", "enum e { @ }; extern int t[E_COUNT];", "A, B, E_COUNT", "A, C, B, E_COUNT", "enumerator B",
     "A, B, C, E_COUNT", kC},
    {"last_enumerator", "enum op { @ };", "MIN, MAX", "MIN, SUM, MAX", "enumerator MAX", "MIN, MAX, NONE", kC},
    {"token_named_as_count", "enum tok { @ };", "TOK_ID, TOK_NUM", "TOK_ID, TOK_STR, TOK_NUM", "enumerator TOK_NUM",
     "TOK_ID, TOK_NUM, TOK_STR", kC},
    {"count_that_sizes_a_table", "@ extern int table[E_MAX];", "enum { A, E_MAX }; enum { LOW, Q_MAX };",
     "enum { A, E_MAX }; enum { LOW, HIGH, Q_MAX };", "enumerator Q_MAX", "enum { A, B, E_MAX }; enum { LOW, Q_MAX };",
     kC},
    {"count_that_is_a_case", "enum class Op { @ }; inline void f(Op op) { switch (op) { case Op::Count:; } }",
     "Sum, Count", "Sum, Mean, Count", "enumerator Op::Count", "Sum, Count, Mean"},
    {"count_with_a_value", "enum { A, B, @ };", "E_COUNT", "E_COUNT = B", "enumerator E_COUNT", "E_COUNT = 2", kC},
    {"underlying_type", "enum class E : @ { A };", "int", "char", "enum E", "signed"},
    {"enum_in_a_template", "template <class T> struct S { enum { @ }; };", "A, B", "B, A", "enumerator S::A",
     "A, B, C"},
    {"alias", "typedef @ id;", "unsigned long", "unsigned", "alias id", "__SIZE_TYPE__", kC},
    {"alias_template", "template <class T> using P = @;", "T*", "const T*", "alias P", "T *"},
    {"tag_for_a_typedef", "typedef struct @ point;", "{ int x; }", "{ long x; }", "field point::x",
     "point_s { int x; }", kC},
    {"renamed_class", "@ void f(const Old&); struct W { Old* p; };", "struct Old { int a; Old(int); };",
     "struct New { long a; New(int); }; using Old = New;", "field Old::a",
     "struct New { int a; New(int); }; using Old = New;"},
    {"renamed_enum", "@", "enum Old { A };", "enum New { A };", "alias Old", "enum New { A }; using Old = New;"},
    {"using", "namespace v1 { int f(); } namespace v2 { int f(); } @", "using v1::f;", "using v2::f;", "using f",
     "using namespace v1;"},
    {"using_the_system", "#include <stddef.h>\nnamespace n { @ }", "using ::size_t;", "using size_t = unsigned;",
     "using n::size_t", "typedef ::size_t size_t;"},
    {"inline_namespace", "@", "inline namespace v1 { int f(); } namespace v2 { int f(); }",
     "namespace v1 { int f(); } inline namespace v2 { int f(); }", "using f",
     "inline namespace v1 { int f(); } namespace v3 {} namespace v2 { int f(); }"},
    {"moved_type", "@", "struct S { int a = 1; };", "namespace n { struct S { int a = 2; }; } using n::S;",
     "field S::a", "namespace n { struct S { int a{1}; }; } using n::S;"},
    {"field_order", "struct size { @ };", "int w, h;", "int h, w;", "layout size", "int w; int h; double depth;", kC},
    {"field_in_padding", "struct s { @ };", "char a; int b;", "char a, c; int b;", "layout s",
     "char a; union { int b; int alias; };", kC},
    {"member_that_the_standard_library_detects", "struct Less { @ bool operator()(int, int) const; };", "",
     "using is_transparent = void;", "alias Less::is_transparent", "using first = int;"},
    {"member_that_a_template_detects", "struct P { @ }; template <class T> auto f(T t) -> decltype(t.size());", "",
     "int size() const;", "function P::size", "int count() const;"},
    {"method_that_hides_an_instances", "template <class T> struct B { int h(); }; struct P : B<int> { @ };", "",
     "int h();", "using P::h", "int g();"},
    {"option_replaced_by_its_default", "#ifndef N\n#define N 4\n#endif\nstruct s { char b[@]; };", "N", "4",
     "macro -DN", "(N)", kC},
    {"default_replaced_by_its_option", "#ifndef N\n#define N 4\n#endif\nstruct s { char b[@]; };", "4", "N",
     "macro -DN", "2 + 2", kC},
    {"first_member_of_a_union", "union u { @ };", "unsigned word;", "unsigned char bytes[4]; unsigned word;",
     "layout u", "unsigned word; unsigned char bytes[4];", kC},
    {"field_wrapped_in_a_union", "struct s { int a; @ };", "int n;", "union { float f; int n; };", "layout s",
     "union { int n; float f; };", kC},
    {"first_member_of_a_union_field", "struct s { int a; union { @ } u; };", "double d;", "int b; double d;",
     "layout s", "double d; int b;", kC},
    {"reserved_bytes", "struct s { int a; @ int z; };", "int reserved[4];", "int b; int reserved[4];", "field s::z",
     "int b; int reserved[3];", kC},
    {"reserved_word_split", "struct s { int a; @ int z; };", "int reserved;", "short x, y;", "field s::z", "int x;",
     kC},
    {"reserved_bytes_in_a_list", "struct s { int a; @ int z; };\n#define INIT {1, {0}, 5}", "int reserved[2];",
     "int x, reserved[1];", "field s::z", "int x[2];", kC},
    {"reserved_bytes_in_a_list_of_an_alias",
     "typedef struct s { int a; @ int z; } S; static inline S f(void) { S one = {1, {0}, 5}; return one; }",
     "int reserved[2];", "int x, reserved[1];", "field s::z", "int x[2];", kC},
    {"last_field_of_a_part", "struct p { int a; char b; @ }; struct q { struct p p; int z; };", "", "char c;",
     "layout q", "/* none */", kC},
    {"last_field_of_a_part_of_a_part",
     "struct p { int a; char b; @ struct q { struct p p; }; struct r { struct q q; struct o* z; };",
     "}; struct o { int a; };", "char c; }; struct o { int a; };", "layout r", "}; struct o { int a, b; };", kC},
    {"last_field_of_a_base", "struct A { int a; char b; @ struct D : A { int z; };", "}; struct B {};",
     "char c; }; struct B {};", "layout D", "}; struct B { int n; };"},
    {"field_named_as_padding", "struct s { int a; @ };", "int padding;", "int border, padding;", "field s::padding",
     "int padding, border;", kC},
    {"reserved_bytes_pushed_along", "struct s { int a; @ };", "int pad[2];", "int b, pad[2];", "field s::pad",
     "int b, pad[1];", kC},
    {"packing", "_Pragma(\"pack(push)\") @ struct s { int a; char b; }; _Pragma(\"pack(pop)\")", "",
     "_Pragma(\"pack(1)\")", "layout s", "_Pragma(\"pack(8)\")", kC},
    {"packing_left_in_force", "#pragma pack(push, 1)\n@", "#pragma pack(pop)", "", "pragma pack", "#pragma pack()", kC},
    {"bit_field", "struct s { unsigned a : @; };", "3", "2", "field s::a", "1 + 2", kC},
    {"field_of_a_template", "template <class T> struct P { @ };", "T a, b;", "T b, a;", "layout P", "T a, b; int c;"},
    {"private_fields", "class C { @ public: int n; };", "int a = 1;", "int a = 2;", "field C::a",
     "long c = 0; int b = 1;"},
    {"order_of_destruction", "struct F { ~F(); }; class C { @ };", "F a, b; int i, j;", "F b, a; int i, j;", "layout C",
     "F a, b; int j, i;"},
    {"private_type_behind_an_alias", "namespace detail { @ } using O = detail::O*;",
     "struct O { int a; }; struct P { int a; };", "struct O { long a; }; struct P { int a; };", "field detail::O::a",
     "struct O { int a; }; struct Q {};"},
    {"bases", "struct A {}; struct B {}; struct C : @ {};", "A, B", "B, A", "class C", "public A, public B"},
    {"virtual", "struct W { virtual ~W(); @ };", "virtual int f();", "int f();", "function W::f",
     "virtual int f(); int g();"},
    {"new_virtual_function", "struct W { virtual ~W(); @ };", "", "virtual int f();", "virtual-functions W",
     "int f();"},
    {"order_of_virtuals", "struct L { @ };", "virtual void a() = 0; virtual void b() = 0;",
     "virtual void b() = 0; virtual void a() = 0;", "virtual-functions L",
     "virtual void a() = 0; void c(); virtual void b() = 0;"},
    {"new_pure_function", "struct L { virtual void a() = 0; @ };", "", "virtual void b() = 0;", "function L::b",
     "void b();"},
    {"final", "struct A { virtual void f(); }; struct B : A { void f() @; };", "", "final", "function B::f",
     "override"},
    {"explicit", "struct A { @ A(int); };", "", "explicit", "function A::A", "explicit(false)"},
    {"deleted", "struct A { A(); @ };", "", "A(const A&) = delete;", "class A", "A(const A&) = default;"},
    {"written_copy", "struct A { int n; A(int); @ };", "", "A(const A&);", "class A", "~A() = default;"},
    {"move_that_copies", "struct P { P(const P&); P(P&&); }; struct A { P p; @ };", "", "~A() = default;", "class A",
     "void f();"},
    {"move_that_always_copied", "struct P { P(const P&); P(P&&); }; class A { @ public: ~A(); A(const A&); };",
     "int i;", "int i; public: A(A&&);", "class A", "int i, j;"},
    {"no_longer_explicit", "struct A { @ };", "explicit A(int); explicit A(int, int);", "A(int); explicit A(int, int);",
     "function A::A", "explicit A(int n); explicit A(int, int);"},
    {"deleted_overload", "struct A { A(int); @ };", "A(double) = delete; void g() = delete;", "void g() = delete;",
     "overload A::A", "A(double) = delete;"},
    {"result_type", "typedef int word; @ f();", "int", "char", "function f", "word"},
    {"narrower_result", "@", "long long f(void); int g(void);", "int f(void); int g(void);", "function f",
     "long long int f(void); signed g(void);", kC},
    {"default_of_a_pure_function", "struct A { virtual void f(int = @) = 0; };", "10", "16", "function A::f", "0xa"},
    {"fresh_result", "@ int* get(void);", "", "__attribute__((malloc))", "function get", "__attribute__((cold))", kC},
    {"may_alias", "typedef unsigned @ word;", "__attribute__((may_alias))", "", "alias word",
     "__attribute__((__may_alias__))", kC},
    {"symbol", "int f(int) __asm__(@);", "\"f2\"", "\"f1\"", "function f", "\"f\" \"2\"", kC},
    {"c_linkage", "#ifdef __cplusplus\n#define C extern \"C\"\n#else\n#define C\n#endif\n@",
     "C int f(int); int g(int);", "int f(int); int g(int);", "linkage f", "C int f(int); C int g(int);", kC},
    {"export", "#define API __attribute__((visibility(\"default\")))\n@", "API int f(int); int g(int);",
     "int f(int); int g(int);", "function f", "API int f(int); API int g(int);", kC},
    {"noexcept", "@", "void f() noexcept; void g();", "void f(); void g();", "function f",
     "void f() throw(); void g();"},
    {"noexcept_of_a_callers_function", "@", "void f(); inline void g() {}", "void f() noexcept; inline void g() {}",
     "function f", "void f(); inline void g() noexcept {}"},
    {"attribute", "@ int next(void);", "", "__attribute__((const))", "function next",
     "__attribute__((warn_unused_result))", kC},
    {"variable", "inline int level = @;", "3", "4", "constant level", "1 + 2"},
    {"new_default", "struct S { int m = 1; int n @; };", "", "= 1", "field S::n", "= 0"},
    {"access", "class A { @ };", "public: void f(); private: void g();", "protected: void f(); private: void g();",
     "function A::f", "public: void f(); void h();"},
    {"overload", "struct Text { Text(const char*); }; void f(const Text&); @", "", "void f(bool);", "overload f",
     "void f(const Text&, bool); struct New {}; void f(New);"},
    {"overloaded_method", "struct A { int at(long); @ };", "", "int at(int);", "overload A::at", "int at(long) const;"},
    {"overloaded_template", "template <class T> struct V {}; template <class T> void f(T); @", "",
     "template <class T> void f(V<T>);", "overload f", "template <class T> void f(T, T);"},
    {"hidden_method", "struct A { void f(int); }; struct B : A { @ };", "", "void f(double);", "function B::f",
     "using A::f; void f(int, int);"},
    {"hidden_constant", "struct A { static constexpr int k = 5; }; struct B : A { @ };", "",
     "static constexpr int k = 6;", "constant B::k", "static constexpr int k = 5;"},
    {"hidden_alias", "struct A { using T = int; }; struct B : A { @ };", "", "using T = char;", "alias B::T",
     "using T = int; using U = char;"},
    {"hidden_in_a_template", "template <class T> struct A { int f(); }; template <class T> struct B : A<T> { @ };", "",
     "int f();", "using B::f", "int g();"},
    {"overload_for_temporaries", "struct A { int f() const&; @ };", "", "int f() &&;", "overload A::f",
     "int f(int) &&;"},
    {"stream_operator", "struct Out { Out& operator<<(int); }; enum E {}; enum class F {}; @", "",
     "Out& operator<<(Out&, E);", "overload operator<<", "Out& operator<<(Out&, F);"},
    {"operator_of_a_subclass", "struct A {}; bool operator<(A, A); struct B : A { @ };", "",
     "bool operator<(const B&) const;", "overload B::operator<", "bool operator>(const B&) const;"},
    {"friend_operator", "struct V { operator double() const; @ };", "", "friend V operator+(V a, V) { return a; }",
     "overload operator+", "friend V operator%(V a, V*) { return a; }"},
    {"conversion", "struct V { operator int() const; @ };", "", "explicit operator bool() const;",
     "overload V::operator bool", "explicit operator char*() const;"},
    {"swap", "namespace n { struct B {}; @ }", "", "void swap(B&, B&);", "overload n::swap", "int size(B&);"},
    {"assignment_from_anything", "struct W { @ };", "", "template <class T> W& operator=(T&&);",
     "overload W::operator=", "W& operator=(int);"},
    {"allocation", "struct S { @ };", "", "void* operator new(__SIZE_TYPE__);", "overload S::operator new",
     "int operator()();"},
    {"list_constructor", "#include <initializer_list>\nstruct V { V(int, int); @ };", "",
     "V(std::initializer_list<int>);", "overload V::V", "V(std::initializer_list<V*>);"},
    {"hash", "#include <typeindex>\nenum class E {}; struct S {}; @", "",
     "template <> struct std::hash<E> { size_t operator()(E) const; };", "overload std::hash<E>::operator()",
     "template <> struct std::hash<S> { size_t operator()(S) const; };"},
    {"deduction_guide", "template <class T> struct B { B(T); B(int, int); }; @", "", "B(int) -> B<long>;",
     "overload <deduction guide for B>", "B(int, int) -> B<long>;"},
    {"specialisation", "template <class T> struct S { static constexpr int k = 1; }; @", "",
     "template <> struct S<char> { static constexpr int k = 2; };", "specialisation S<char>",
     "struct N {}; template <> struct S<N> {};"},
    {"default_template_argument", "template <@> struct Ring {};", "class T, int N = 8", "class T, int N = 4",
     "class Ring", "class U = int, int M = 2 * 4"},
    {"concept", "template <class T> concept Small = sizeof(T) < @;", "8", "4", "concept Small", "(4 + 4)"},
    {"compile_time_arm", "constexpr int f(int x) { if (__builtin_is_constant_evaluated()) @ }",
     "{ return x + 1; } return x + 1;", "{ return x + 2; } return x + 1;", "function f", "return x + 1; return 1 + x;"},
    {"consteval_helper",
     "namespace detail { constexpr int g(int x) { return @; } } consteval int f(int x) { return detail::g(x); }",
     "x * 2", "x * 3", "function f", "(x * 2)"},
    {"const_method", "struct S { @ };", "int f() const { return 1; } int g() { return 1; }",
     "int f() { return 1; } int g() { return 1; }", "function S::f",
     "int f() const { return 1; } int g() const { return 1; }"},
    {"ref_qualifier", "struct S { @ };", "void f() {}", "void f() & {}", "function S::f",
     "void f() & {} void f() && {}"},
    {"const_reference", "inline void f(@) {}", "const int&, int&", "int&, int&", "function f",
     "const int&, const int&"},
    {"pointer_to_const", "static inline void f(@) {}", "const char* a, char* b", "char* a, char* b", "function f",
     "const char* a, const char* b", kC},
    {"default_without_a_body", "int hook(int = @);", "1", "2", "function hook", "0x1"},
    {"parameters_without_a_body", "void hook(@);", "int a, long b", "long b, int a", "function hook",
     "const int x, long y", kC},
    {"assertion_in_a_template", "template <int N> struct B { static_assert(@); };", "N >= 1", "N > 1", "class B",
     "(N >= 1), \"empty\""},
    {"volatile_variable", "extern @ stop;", "volatile int", "int", "constant stop", "int volatile", kC},
    {"atomic_variable", "extern @ n;", "_Atomic int", "int", "constant n", "_Atomic(int)", kC},
    {"const_variable", "extern @;", "int a[]", "const int a[]", "constant a", "int a[4]", kC},
    {"thread_local_member", "template <class T> struct P { @ int n = 0; };", "static inline thread_local",
     "static inline", "constant P::n", "thread_local inline static"},
    {"variable_of_each_source", "@", "inline int n = 0; static const int k = 1;",
     "static int n = 0; static const int k = 1;", "constant n", "inline int n = 0; inline constexpr int k = 1;"},
    {"private_field_with_a_destructor", "struct T { ~T(); }; class D { @ };", "T t; int i;", "int i;", "field D::t",
     "T u;"},
    {"private_field_with_a_constructor", "struct T { T(); }; class D { @ };", "T t; int i;", "int i;", "field D::t",
     "T u;"},
    {"private_base", "struct T { ~T(); }; struct E {}; class D : @ {};", "T, E", "E", "field D::T", "T"},
    {"order_of_private_bases", "struct A { ~A(); }; struct B { ~B(); }; class D : @ {};", "A, B", "B, A", "layout D",
     "private A, private B"},
    {"private_array", "class B { char d[@]; };", "64", "32", "field B::d", "128"},
    {"const_result", "@", "char* f(void); const char* g(void);", "const char* f(void); const char* g(void);",
     "function f", "char* f(void); char const* g(void);", kC},
    {"mutable_field", "struct C { @ };", "mutable int a; int b;", "int a; int b;", "class C", "mutable int a, b;"},
    {"protected_destructor", "struct I { virtual int f() = 0; @ };", "~I() = default;", "protected: ~I() = default;",
     "class I", ""},
    {"constrained_class", "template <class T> concept C = sizeof(T) > 1; template <@> struct B {};", "class T", "C T",
     "class B", "typename U"},
    {"constrained_function", "template <class T> concept C = sizeof(T) > 1; template <@ T> void f(T) {}", "class", "C",
     "function f", "typename"},
    {"friend_class", "struct Own {}; class K { @ };", "friend struct Access; friend Own;", "friend Own;", "class K",
     "friend struct Access;"},
    {"size_in_a_macro", "struct h { int a; char b; @ };\n#define SIZE sizeof(struct h)", "", "int c;", "macro SIZE",
     "char c;", kC},
    {"count_in_a_macro", "@\n#define ALL ((1 << K_COUNT) - 1)", "enum { A, K_COUNT };", "enum { A, B, K_COUNT };",
     "macro ALL", "enum { A, K_COUNT }; enum { B };", kC},
    {"include_for_a_macro", "@\n#define ROOT(x) sqrt(x)", "#include <math.h>\n#include <stdlib.h>",
     "#include <stdlib.h>", "header <math.h>", "#include <stdlib.h>\n#include <stdio.h>\n#include <math.h>", kC},
    {"lost_guard", "@", "#pragma once\nstruct s { int x; };", "struct s { int x; };", "header a.h",
     "#ifndef A_H\n#define A_H\nstruct s { int x; };\n#endif", kC},
    {"misspelt_guard", "#ifndef @\nstruct s { int x; };\n#endif", "A_H\n#define A_H", "A_H\n#define AA_H", "header a.h",
     "AA_H\n#define AA_H", kC},
    {"includes", "@\nsize_t f(void);", "#include <stddef.h>", "", "header a.h", "#include <string.h>", kC},
    {"arm_for_gcc", "#ifdef __clang__\n#define TIGHT\n#else\n#define TIGHT __attribute__((packed))\n#endif\nstruct @;",
     "s { char a; int b; }", "TIGHT s { char a; int b; }", "class s", "s { char a; signed b; }", kC},
    {"body_for_gcc",
     "#include <stdio.h>\n#if __GNUC__ >= 5\n#define STEP 2\n#else\n#define STEP 1\n#endif\ninline int f(int x) { "
     "return @; }",
     "x + 1", "x + STEP", "function f", "1 + x"},
    {"keyword_of_the_other_language", "struct s { int a; @ };", "", "int class;", "header a.h", "int kind;", kC},
    {"only_named_as_count", "enum { SUM, @ /* the last */ }; enum { MEAN, STAT_COUNT };", "KIND_COUNT",
     "KIND_COUNT = 2", "enumerator KIND_COUNT", "MIN, KIND_COUNT", kC},
    {"count_that_nothing_uses", "enum { MEAN, @ };", "STAT_COUNT", "SUM, STAT_COUNT", "enumerator STAT_COUNT",
     "STAT_COUNT, SUM", kC},
    {"negative_enumerator", "enum e { A, @ };", "B", "B, NONE = -1", "enum e", "B, NONE = 99", kC},
    {"field_over_a_base", "struct A { int n; }; struct B : A { @ };", "", "int n;", "field B::n", "int m;"},
    {"method_over_the_system", "#include <utility>\nstruct P : std::pair<int, int> { @ };", "", "void swap(P&);",
     "function P::swap", "void flip();"},
    {"name_over_an_outer_one", "struct Size; typedef int id; namespace n { @ }", "", "typedef long id;", "alias n::id",
     "typedef int id;"},
    {"overload_of_an_outer_one", "int f(long); namespace n { @ }", "", "int f(int);", "overload n::f",
     "int f(int, int);"},
    {"macro_over_a_field", "struct s { int size; };\n@", "", "#define size 4", "macro size", "#define size(s) 4", kC},
    {"added_field_with_a_constructor", "struct T { T(); }; class D { int i; @ };", "", "T t;", "field D::t", "T* t;"},
    {"added_variable_that_runs_code", "int enrol(); namespace detail { @ }", "", "static int done = enrol();",
     "constant detail::done", "static int done = 1;"},
    {"added_definition", "@", "", "int level;", "constant level", "extern int level;", kC},
    {"added_using_directive", "#include <utility>\n@", "", "using namespace std;", "using namespace std",
     "using std::pair;"},
    {"friend_function", "struct K { @ };", "friend int peek(K);", "", "function peek",
     "friend int peek(K); friend int poke(K);"},
    {"overload_without_a_body", "void f(int); @", "void f(long);", "", "overload f", "void f(long int);"},
    {"promised_length", "void f(int a[@]);", "", "static 1", "function f", "4", kC},
    {"attribute_without_a_rule", "@ int f(void);", "", "__attribute__((returns_twice))", "function f",
     "__attribute__((deprecated))", kC},
    {"declaration_without_a_rule", "template <class B> struct D : B { @ };", "using B::f;", "", "using D::f",
     "using B::f; int g();"},
    {"directive_without_a_rule", "@\nint f(void);", "", "#pragma GCC poison gets", "pragma #pragma",
     "#pragma GCC diagnostic ignored \"-Wall\"", kC},
    {"undefined_macro", "@", "#undef min", "", "pragma #undef", "#undef min\n#define T_ 1\n#undef T_", kC},
    {"condition", "#if @\nint f(void);\n#endif", "LEVEL < 2", "LEVEL < 1", "function f", "LEVEL<2 /* old */", kC},
    {"constructor_that_stops_zeroing", "struct S { @ private: int z = 0; };", "int a = 1; S() = default;",
     "int a = 1, b; S() noexcept {}", "class S", "int a = 1; constexpr S() noexcept {}"},
};

class PublicHeaders : public ::testing::TestWithParam<Edit> {
 protected:
  static std::vector<std::string> changes_with(const std::string& part) {
    const auto files = [](const std::string& text) {
      std::string header = GetParam().header;
      return Files{{GetParam().file, header.replace(header.find('@'), 1, text) + '\n'}};
    };
    return changes_between(files(GetParam().was), files(part));
  }
};

TEST_P(PublicHeaders, ListOnlyWhatOldCallersNotice) {
  EXPECT_THAT(changes_with(GetParam().broken), Contains(GetParam().listed));
  EXPECT_THAT(changes_with(GetParam().harmless), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(, PublicHeaders, ::testing::ValuesIn(kEdits), [](const auto& row) { return row.param.name; });

TEST(SeveralHeaders, OnlyThoseForCallersCount) {
  const auto with = [](const std::string& n) {
    return Files{{"include/a.h", "#include \"detail/b.h\"\n#define A (B + 1)\n"},
                 {"include/detail/b.h", "#define B " + n + "\n#define SPARE_ " + n + "\nint helper" + n + "(void);\n"},
                 {"include/detail/unread.h", "#define D " + n + '\n'},
                 {"src/c.h", "#define C " + n + '\n'}};
  };
  EXPECT_THAT(changes_between(with("1"), with("2")), ElementsAre("macro A", "macro B"));
}

TEST(SeveralHeaders, WhateverOneIncludesCounts) {
  const auto with = [](const std::string& n) {
    return Files{{"include/a.h", "#include \"../src/limits.def\"\n"}, {"src/limits.def", "#define N " + n + '\n'}};
  };
  EXPECT_THAT(changes_between(with("1"), with("2")), ElementsAre("macro N"));
}

TEST(SeveralHeaders, OneUnderIncludeMayHaveAnyExtension) {
  for (const std::string path : {"include/lib/Core", "include/rates.inl", "include/rates.def"}) {
    const Files before{{path, "#define N 1\n"}};
    EXPECT_THAT(changes_between(before, {{path, "#define N 2\n"}}), ElementsAre("macro N")) << path;
    EXPECT_THAT(changes_between(before, {{path, "#define N 0x1\n"}}), IsEmpty()) << path;
  }
  const Files table{{"include/rows.def", "ROW(1)\n"}};
  EXPECT_THAT(changes_between(table, {{"include/rows.def", "ROW(2)\n"}}), ElementsAre("header include/rows.def"));
  EXPECT_THAT(changes_between(table, {{"include/rows.def", "ROW(1)  // first\n"}}), IsEmpty());
}

TEST(SeveralHeaders, OneThatMovesOrIsRenamedIsLostToItsIncluders) {
  const Files before{{"opts.h", "#define N 1\n"}};
  EXPECT_THAT(changes_between(before, {{"options.h", "#define N 1\n"}}), ElementsAre("header opts.h"));
  EXPECT_THAT(changes_between(before, {{"include/opts.h", "#define N 1\n"}}), ElementsAre("header opts.h"));
}

TEST(SeveralHeaders, ASignatureWithABodyIsLeftToTheEngines) {
  const auto with = [](const std::string& type) {
    return Files{{"a.h", "void f(" + type + " n);\n"}, {"a.c", "void f(" + type + " n) {}\n"}};
  };
  EXPECT_THAT(changes_between(with("int"), with("long")), IsEmpty());
}

TEST(SeveralHeaders, ANewTypeIsListedIfTheProjectTakesTheAddress) {
  const auto listed = [](const std::string& use) {
    const auto with = [&](const std::string& qualifier) {
      return Files{{"a.hpp", "inline void f(" + qualifier + " char*) {} struct S { void g() " + qualifier + " {} };\n"},
                   {"tests/t.cpp", "void test(S s, int g) { " + use + "; }\n"}};
    };
    return changes_between(with(""), with("const"));
  };
  EXPECT_THAT(listed("void (*p)(char*) = f"), ElementsAre("function f"));
  EXPECT_THAT(listed("run(&S::g)"), ElementsAre("function S::g"));
  EXPECT_THAT(listed("f(0); s.g(); s.S::g(); run(g) /* f */"), IsEmpty());
}

TEST(SeveralHeaders, AGainedTraitIsListedIfTheProjectAsksAboutIt) {
  const auto listed = [](const std::string& trait) {
    const auto with = [&](const std::string& body) {
      return Files{{"a.hpp", "struct S { S() " + body + " };\n"}, {"tests/t.cpp", "bool b = std::" + trait + "<S>;\n"}};
    };
    return changes_between(with("{}"), with("= default;"));
  };
  EXPECT_THAT(listed("is_trivial_v"), ElementsAre("class S"));
  EXPECT_THAT(listed("is_empty_v"), IsEmpty());
}

TEST(SeveralHeaders, TheBodyOfOneOverloadDoesNotSpeakForAnother) {
  const auto with = [](const std::string& type) {
    return Files{{"a.hpp", "void f(); void f(" + type + ");\n"}, {"a.cpp", "#include \"a.hpp\"\nvoid f() {}\n"}};
  };
  EXPECT_THAT(changes_between(with("int"), with("long")), ElementsAre("function f"));
}

TEST(SeveralHeaders, EachMustGiveOnItsOwnWhatItGave) {
  const auto with = [](const std::string& inner, const std::string& other) {
    return Files{{"all.h", "#include \"b.h\"\n#include \"a.h\"\n"}, {"a.h", inner}, {"b.h", "#pragma once\n" + other}};
  };
  const Files before = with("#include \"b.h\"\nint f(void);\n", "int g(void);\n");
  EXPECT_THAT(changes_between(before, with("int f(void);\n", "int g(void);\n")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(before, with("#include \"b.h\"\nint f(void), g(void);\n", "")),
              ElementsAre("function g"));
  EXPECT_THAT(changes_between(before, with("#include \"b.h\"\n", "int f(void), g(void);\n")), IsEmpty());
}

TEST(SeveralHeaders, ANewOneMayNotHideOneOfTheSystems) {
  const Files before{{"include/a.h", "int f(void);\n"}};
  const auto with = [&](const std::string& path) { return Files{*before.begin(), {path, "int g(void);\n"}}; };
  EXPECT_THAT(changes_between(before, with("include/time.h")), ElementsAre("header include/time.h"));
  EXPECT_THAT(changes_between(before, with("include/a/time.h")), IsEmpty());
}

TEST(SeveralHeaders, MayNotShareAGuard) {
  const auto guarded = [](const std::string& name) { return "#ifndef " + name + "\n#define " + name + "\n#endif\n"; };
  const auto with = [&](const std::string& name) { return Files{{"a.h", guarded("A_H")}, {"b.h", guarded(name)}}; };
  EXPECT_THAT(changes_between(with("B_H"), with("A_H")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(with("B_H"), with("LIB_B_H")), IsEmpty());
}

TEST(SeveralHeaders, OneMayNotDefineWhatAnotherTests) {
  const auto with = [](const std::string& text) {
    return Files{{"a.h", text}, {"b.h", "#ifdef SMALL\n#define CAP 1\n#endif\n"}};
  };
  EXPECT_THAT(changes_between(with("\n"), with("#define SMALL 1\n")), ElementsAre("macro SMALL"));
  EXPECT_THAT(changes_between(with("\n"), with("#define OTHER 1\n")), IsEmpty());
}

TEST(SeveralHeaders, ADroppedIncludeMayNotTakeADeclarationWithIt) {
  const auto with = [](const std::string& text, const std::string& comment = "") {
    return Files{
        {"a.h", text}, {"b.h", "#define FAST 1\nstruct w { int n; };\n" + comment}, {"c.h", "#include \"b.h\"\n"}};
  };
  const Files before = with("#include \"b.h\"\n");
  EXPECT_THAT(changes_between(before, with("struct w;\n")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(before, with("struct w;\n", "// edited\n")), ElementsAre("header b.h"));
  EXPECT_THAT(changes_between(before, with("#include \"c.h\"\n")), IsEmpty());
}

TEST(SeveralHeaders, ADroppedIncludeMayNotTakeAnOverloadWithIt) {
  const auto with = [](const std::string& includes) {
    return Files{
        {"a.hpp", includes + "int f(bool);\n"}, {"b.hpp", "int f(const char*);\n"}, {"c.hpp", "int f(bool);\n"}};
  };
  const Files before = with("#include \"b.hpp\"\n#include \"c.hpp\"\n");
  EXPECT_THAT(changes_between(before, with("#include \"c.hpp\"\n")), ElementsAre("overload f"));
  EXPECT_THAT(changes_between(before, with("#include \"b.hpp\"\n")), IsEmpty());
}

TEST(SeveralHeaders, AreReadWithoutADefinitionThatUsersNoLongerGet) {
  const Files files{{"a.h", "#ifdef WIDE\ntypedef long word;\n#else\ntypedef int word;\n#endif\n"}, {"a.c", ""}};
  const auto handing_on = [](const Flags& flags) {
    return probe::Setup{
        .build = {.compilations = {{.source = "a.c", .flags = {"-DWIDE", "-DFAST"}}, {.flags = flags}}}};
  };
  const probe::Setup both = handing_on({"-DWIDE", "-DFAST"});
  EXPECT_THAT(changes_between(files, files, {both, handing_on({"-DFAST"})}), ElementsAre("alias word"));
  EXPECT_THAT(changes_between(files, files, {both, handing_on({"-DWIDE"})}), IsEmpty());
}

TEST(SeveralHeaders, AnInstalledOneIsPrivateOnlyIfItsNameEndsSo) {
  const auto with = [](const std::string& n) {
    return Files{{"private_key.h", "#define BITS " + n + '\n'}, {"key_private.h", "#define ROUNDS " + n + '\n'}};
  };
  const probe::Setup setup{.build = {.installed = {"private_key.h", "key_private.h"}}};
  EXPECT_THAT(changes_between(with("1"), with("2"), {setup, setup}), ElementsAre("macro BITS"));
}

TEST(SeveralHeaders, ADeclarationMayMoveButAHeaderMayNotGo) {
  const Files before{{"include/a.h", "#include \"b.h\"\n#define A 1\n"}, {"include/b.h", "#define B 1\n"}};
  EXPECT_THAT(changes_between(before, {{"include/a.h", "#include \"b.h\"\n#include \"c.h\"\n"},
                                       {"include/b.h", "#define B 1\n"},
                                       {"include/c.h", "#define A 1\n"}}),
              IsEmpty());
  EXPECT_THAT(changes_between(before, {{"include/a.h", "#define A 1\n#define B 1\n"}}),
              ElementsAre("header include/b.h"));
}

TEST(SeveralHeaders, OneThatCannotStandAloneIsReadThroughASourceOrListed) {
  const auto with = [](const std::string& n, const std::string& source) {
    return Files{{"a.h", "word f(void);\n#define N " + n + '\n'}, {"a.c", source}};
  };
  const std::string source = "typedef int word;\n#include \"a.h\"\n";
  EXPECT_THAT(changes_between(with("1", source), with("2", source)), ElementsAre("macro N"));
  EXPECT_THAT(changes_between(with("1", source), with("0x1", source)), IsEmpty());
  EXPECT_THAT(changes_between(with("1", ""), with("2", "")), ElementsAre("header a.h"));
}

}  // namespace
}  // namespace equiv::testing
