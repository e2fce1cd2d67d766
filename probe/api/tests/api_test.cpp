// Each edit of a public header that old callers notice is listed, and its harmless twin is not.
#include <gmock/gmock.h>

#include "probe/api/headers.h"
#include "probe/loader.h"
#include "probe/tests/project.h"

namespace equiv::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Each as its kind and its name.
std::vector<std::string> changes_between(const Files& before, const Files& after) {
  const ScratchFolder scratch;
  const Cache cache(scratch.path() / "cache");
  probe::Indexer indexer({}, cache, 1);
  const probe::Tree old_tree(write_files(scratch.path() / "old", before));
  const probe::Tree new_tree(write_files(scratch.path() / "new", after));
  const probe::Recipes old_recipes(old_tree, {});
  const probe::Recipes new_recipes(new_tree, {});
  const probe::Concordance concordance({&old_tree, &new_tree}, 1);
  probe::Loader loader({&old_recipes, &new_recipes}, concordance, indexer);
  loader.load_readers({"a.c"});
  std::vector<std::string> changes;
  for (const auto& one : probe::api::compare_public_headers({&old_recipes, &new_recipes},
                                                            {loader.units(0), loader.units(1)}, concordance, indexer))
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
    {"macro_to_enumerator", "@", "#define N 5", "enum { N = 6 };", "macro N", "enum { N = 5 };", kC},
    {"macro_to_constant", "@", "#define N 5", "constexpr unsigned N = 5;", "macro N", "constexpr int N = 5;"},
    {"text_to_constant", "@", "#define T \"a\"", "constexpr char T[] = \"b\";", "macro T",
     "constexpr char T[] = \"a\";"},
    {"macro_to_function", "struct s { int n, m; };\n@", "#define len(p) ((p)->n + 1)",
     "static inline int len(struct s* p) { return p->m + 1; }", "macro len",
     "static inline int len(struct s* p) { return p->n + 1; }", kC},
    {"macro_to_narrower_function", "@", "#define sq(x) ((x) * (x))", "inline int sq(int x) { return x * x; }",
     "macro sq", "template <class T> T sq(T x) { return x * x; }"},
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
    {"enumerators", "enum e { @ };", "A, B, E_COUNT", "A, C, B, E_COUNT", "enumerator B", "A, B, C, E_COUNT", kC},
    {"last_enumerator", "enum op { @ };", "MIN, MAX", "MIN, SUM, MAX", "enumerator MAX", "MIN, MAX, NONE = -1", kC},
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
    {"reserved_bytes", "struct s { int a; @ int z; };", "int reserved[4];", "int b; int reserved[4];", "field s::z",
     "int b; int reserved[3];", kC},
    {"packing", "_Pragma(\"pack(push)\") @ struct s { int a; char b; }; _Pragma(\"pack(pop)\")", "",
     "_Pragma(\"pack(1)\")", "layout s", "_Pragma(\"pack(8)\")", kC},
    {"packing_left_in_force", "#pragma pack(push, 1)\n@", "#pragma pack(pop)", "", "pragma pack", "#pragma pack()", kC},
    {"bit_field", "struct s { unsigned a : @; };", "3", "2", "field s::a", "1 + 2", kC},
    {"field_of_a_template", "template <class T> struct P { @ };", "T a, b;", "T b, a;", "layout P", "T a, b, c;"},
    {"private_fields", "class C { @ public: int n; };", "int a = 1;", "int a = 2;", "field C::a",
     "long c = 0; int b = 1;"},
    {"order_of_destruction", "struct F { ~F(); }; class C { @ };", "F a, b; int i, j;", "F b, a; int i, j;", "layout C",
     "F a, b; int j, i;"},
    {"private_type_behind_an_alias", "namespace detail { @ } using O = detail::O*;",
     "struct O { int a; }; struct P { int a; };", "struct O { long a; }; struct P { int a; };", "field detail::O::a",
     "struct O { int a; }; struct Q {};"},
    {"bases", "struct A {}; struct B {}; struct C : @ {};", "A, B", "B, A", "class C", "public A, public B"},
    {"virtual", "struct W { virtual ~W(); @ };", "virtual int f();", "int f();", "function W::f",
     "virtual int f(); virtual int g();"},
    {"order_of_virtuals", "struct L { @ };", "virtual void a() = 0; virtual void b() = 0;",
     "virtual void b() = 0; virtual void a() = 0;", "virtual-functions L",
     "virtual void a() = 0; void c(); virtual void b() = 0;"},
    {"new_pure_function", "struct L { virtual void a() = 0; @ };", "", "virtual void b() = 0;", "function L::b",
     "virtual void b();"},
    {"final", "struct A { virtual void f(); }; struct B : A { void f() @; };", "", "final", "function B::f",
     "override"},
    {"explicit", "struct A { @ A(int); };", "", "explicit", "function A::A", "explicit(false)"},
    {"deleted", "struct A { A(); @ };", "", "A(const A&) = delete;", "class A", "A(const A&) = default;"},
    {"written_copy", "struct A { int n; A(int); @ };", "", "A(const A&);", "class A", "~A() = default;"},
    {"noexcept", "@", "void f() noexcept; void g();", "void f(); void g();", "function f",
     "void f() throw(); void g() noexcept;"},
    {"attribute", "@ int next(void);", "", "__attribute__((const))", "function next",
     "__attribute__((warn_unused_result))", kC},
    {"variable", "inline int level = @;", "3", "4", "constant level", "1 + 2"},
    {"new_default", "struct S { int n @; };", "", "= 1", "field S::n", "= 0"},
    {"access", "class A { @ };", "public: void f(); private: void g();", "protected: void f(); private: void g();",
     "function A::f", "public: void f(); void h();"},
    {"overload", "struct Text { Text(const char*); }; void f(const Text&); @", "", "void f(bool);", "overload f",
     "void f(const Text&, bool); struct New {}; void f(New);"},
    {"overloaded_method", "struct A { int at(long); @ };", "", "int at(int);", "overload A::at", "int at(long) const;"},
    {"overloaded_template", "template <class T> struct V {}; template <class T> void f(T); @", "",
     "template <class T> void f(V<T>);", "overload f", "template <class T> void f(T, T);"},
    {"hidden_method", "struct A { void f(int); }; struct B : A { @ };", "", "void f(double);", "function B::f",
     "using A::f; void f(int, int);"},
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
    {"includes", "@\nsize_t f(void);", "#include <stddef.h>", "", "header a.h", "#include <string.h>", kC},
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
                 {"include/detail/b.h", "#define B " + n + "\n#define UNUSED " + n + '\n'},
                 {"src/c.h", "#define C " + n + '\n'}};
  };
  EXPECT_THAT(changes_between(with("1"), with("2")), ElementsAre("macro A"));
}

TEST(SeveralHeaders, WhateverOneIncludesCounts) {
  const auto with = [](const std::string& n) {
    return Files{{"include/a.h", "#include \"../src/limits.def\"\n"}, {"src/limits.def", "#define N " + n + '\n'}};
  };
  EXPECT_THAT(changes_between(with("1"), with("2")), ElementsAre("macro N"));
}

TEST(SeveralHeaders, ADeclarationMayMoveButAHeaderMayNotGo) {
  const Files before{{"include/a.h", "#include \"b.h\"\n#define A 1\n"}, {"include/b.h", "#define B 1\n"}};
  EXPECT_THAT(changes_between(before, {{"include/a.h", "#include \"c.h\"\n"},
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
