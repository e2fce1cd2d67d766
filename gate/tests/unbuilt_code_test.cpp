// Edits that reach code which no judged build compiles: other sources, other platforms' branches, and documents.
#include "gate/tests/shipped.h"

namespace equiv::testing {
namespace {

// clang-format off
// The build compiles a.c and h.c, and not b.c.
Files with_unbuilt(const std::string& source, const std::string& header = "#define K 3\n#define M K\nint h(int);\n") {
  return {{"Makefile", archive("") + "libp.a: h.o"}, {"include/p.h", "int f(int), g(int);"}, {"private.h", header},
          {"a.c", "#include \"private.h\"\nint g(int x) { return h(x & 255); }"}, {"h.c", "int h(int x) { return x / 2; }"},
          {"b.c", "#include \"private.h\"\n" + source}};
}
std::string halving(const std::string& value) { return "static inline int h(int x) { return " + value + "; }"; }
Files reading_notes(const std::string& file, const std::string& build) {
  return {{"a.c", "int f(void) { return V; }"}, {"NEWS.md", "1\na\n"}, {file, build}};
}
Files among_headers(const std::string& value) {
  return {{"a.hpp", "// " + value + "\ninline double m(double x) { return x; }"}, {"b.hpp", "// " + value}, {"c.hpp", "// " + value},
          {"d.hpp", "inline int m(int x) { return x; }\ninline double f(double x) { return " + value + "; }"}};
}

const Files kOtherK{{"private.h", "#define K 7\n#define M K\nint h(int);\n"}};
const std::string kUsesM = "int f(int x) { return x & M; }";
const std::string kUsesH = "int f(int x) { return h(x); }";
const std::string kWindows = "#include <windows.h>\n";
const std::string kMakeReads = archive("-DV=$(shell head -1 NEWS.md)");

const Shipped kUnbuilt[] = {
    {"through_a_macro", 3, "b.c outside-build", with_unbuilt(kUsesM), kOtherK},
    {"that_does_not_use_the_macro", 0, "", with_unbuilt(kUsesH), kOtherK},
    {"that_is_a_program", 0, "", with_unbuilt("int main(void) { return K; }"), kOtherK},
    {"that_rivals_a_built_one", 3, "b.c outside-build", with_unbuilt("int g(int x) { return K; }"), kOtherK},
    {"defined_by_a_macro", 3, "b.c outside-build", with_unbuilt("#define GET(n) int get_##n(void) { return K; }\nGET(k)"), kOtherK},
    {"under_its_own_option", 3, "b.c outside-build", with_unbuilt("#ifdef WITH_B\n" + kUsesM + "\n#endif\n"), kOtherK},
    {"of_another_platform", 3, "b.c outside-build", with_unbuilt(kWindows + kUsesM), kOtherK},
    {"of_another_platform_that_does_not_use_the_macro", 0, "", with_unbuilt(kWindows + kUsesH), kOtherK},
    {"through_a_callee", 1, "h DIVERGES", with_unbuilt(kUsesH), {{"h.c", "int h(int x) { return x >> 1; }"}}},
    {"through_a_proved_callee", 0, "h EQUIVALENT", with_unbuilt(kUsesH), {{"h.c", "int h(int x) { int y = x / 2; return y; }"}}},
    {"through_an_inline_callee", 3, "b.c outside-build", with_unbuilt(kUsesH, halving("x / 2")), {{"private.h", halving("x >> 1")}}},
    {"through_a_proved_inline_callee", 0, "g EQUIVALENT", with_unbuilt(kUsesH, halving("x & 1")), {{"private.h", halving("(unsigned)x % 2")}}},
};

std::string on_windows(const std::string& code) { return "\n#ifdef _WIN32\n" + code + "\n#endif\n"; }
Shipped in_source(const std::string& name, int status, const std::string& finding, const std::string& was,
                  const std::string& is, const std::string& rest) {
  return {name, status, finding, {{"a.c", was + rest}}, {{"a.c", is + rest}}};
}
Shipped disturbing(const std::string& name, const std::string& was, const std::string& is, const std::string& rest) {
  return in_source(name, 3, "a.c inactive-branch", was, is, rest);
}
Shipped in_header(const std::string& name, bool counts, const std::string& was, const std::string& is, const std::string& use) {
  const std::string h = "\nint h(int);";
  return {name, counts ? 3 : 0, counts ? "b.c outside-build" : "",
          with_unbuilt(kWindows + "int f(int x) { return " + use + "; }", was + h), {{"private.h", is + h}}};
}
const std::string kBranchUsesB = "int f(int x) {" + on_windows("x += B;") + "return x; }";
Files comparing(const std::string& by) {
  return {{"a.cc", "struct P { int v; }; static bool operator<(P a, P b) { return a.v " + by + " b.v; }\nint f(P a, P b) {" +
                       on_windows("if (a < b) return 2;") + "return P{1} < P{2}; }"}};
}
Files with_option(const std::string& used, const std::string& set) {
  return {{"a.c", "#ifndef K\n#define K 4\n#endif\nint f(int x) { return x / " + used + "; }"},
          {kLists, cmake("add_library(p a.c)\nif(WIN32)\ntarget_compile_definitions(p PRIVATE " + set + "=2)\nendif()")}};
}

const Shipped kDependents[] = {
    disturbing("enumerator", "enum { A, B };", "enum { B, A };", kBranchUsesB),
    in_source("later_enumerator", 0, "", "enum { A, B };", "enum { A, B, C };", kBranchUsesB),
    disturbing("constant_of_a_constant", "enum { A = 1 };", "enum { A = 2 };", "static const int B = A;" + kBranchUsesB),
    disturbing("removed_function", "static int h(void) { return 1; }", "", "int f(int x) {" + on_windows("x = h();") + "return x; }"),
    disturbing("local", "int f(int x) { int m = 1;", "int f(int x) { int m = 2;", on_windows("x |= m;") + "return x; }"),
    in_source("other_local", 0, "f EQUIVALENT", "int f(int x) { int m = x & 1;", "int f(int x) { int m = (unsigned)x % 2;",
              on_windows("beep();") + "return m; }"),
    disturbing("early_return", "int f(int x) {", "int f(int x) { if (!x) return 0;", on_windows("beep();") + "return x; }"),
    disturbing("store_before_a_jump", "void f(int* p) { *p = 0;", "void f(int* p) {", on_windows("if (!ready()) return;") + "*p = 1; }"),
    disturbing("moved_statement", "int f(int x) {" + on_windows("x &= 7;") + "x |= 8;", "int f(int x) { x |= 8;" + on_windows("x &= 7;"), "return x; }"),
    in_source("other_arm", 0, "f EQUIVALENT", "int f(int x) {\n#ifndef _WIN32\nreturn x & 1;", "int f(int x) {\n#ifndef _WIN32\nreturn (unsigned)x % 2;",
              "\n#else\nx = odd(x); return x;\n#endif\n}"),
    disturbing("argument", "static int h(int, int); int f(int x) { return h(x, 4); }", "static int h(int, int); int f(int x) { return h(x, 0); }",
               "static int h(int x, int m) {" + on_windows("x |= m;") + "return x; }"),
    {"operator", 3, "a.cc inactive-branch", comparing("<"), comparing("<=")},
    {"option_of_another_platform", 3, "a.c inactive-branch", with_option("K", "K"), with_option("4", "K")},
    {"option_that_no_build_sets", 0, "", with_option("K", "L"), with_option("4", "L")},
    in_header("type_of_another_platform", true, "typedef int T;", "typedef short T;", "(T)x"),
    in_header("type_that_it_does_not_use", false, "typedef int T;", "typedef short T;", "x"),
    in_header("table_of_another_platform", true, "static const int t[] = {1, 2};", "static const int t[] = {2, 1};", "t[x]"),
};

Files dividing(const std::string& by, const std::string& first, const std::string& build = "") {
  return {{"include/p.h", "#ifndef STEP\n#define STEP 1\n#endif\nstatic inline int f(int x) { return x / " + by + "; }"},
          {"a.c", first + "\n#include \"include/p.h\"\n"}, {kLists, cmake("add_library(p a.c)\n" + build)}};
}
const std::string kPrivateStep = "target_compile_definitions(p PRIVATE STEP=4)";
const std::string kPublicStep = "target_compile_definitions(p PUBLIC STEP=4)";

const Shipped kNeighbours[] = {
    {"lend_no_macro", 1, "f DIVERGES", dividing("4", "#define STEP 4"), dividing("STEP", "#define STEP 4")},
    {"lend_no_private_flag", 1, "f DIVERGES", dividing("4", "", kPrivateStep), dividing("STEP", "", kPrivateStep)},
    {"lend_no_default", 1, "f DIVERGES",
     {{"a.cpp", "#define N 4\n#include \"p.h\""}, {"p.h", "#ifndef N\n#define N 1\n#endif\ninline int f(int n = 4) { return n; }"}},
     {{"p.h", "#ifndef N\n#define N 1\n#endif\ninline int f(int n = N) { return n; }"}}},
    {"lend_a_public_flag", 0, "", dividing("4", "", kPublicStep), dividing("STEP", "", kPublicStep)},
    {"lend_no_overload", 1, "f DIVERGES", among_headers("x"), among_headers("m(x)")},
    {"of_a_refactor", 0, "f EQUIVALENT", among_headers("m(2)"), among_headers("2")},
};

const Shipped kDocuments[] = {
    {"read_by_make", 1, "f DIVERGES", reading_notes("Makefile", kMakeReads), {{"NEWS.md", "2\na\n"}}},
    {"read_by_make_to_no_effect", 0, "", reading_notes("Makefile", kMakeReads), {{"NEWS.md", "1\nb\n"}}},
    {"read_by_cmake", 1, "f DIVERGES",
     reading_notes(kLists, cmake("file(STRINGS NEWS.md V LIMIT_COUNT 1)\nadd_library(p a.c)\nadd_definitions(-DV=${V})")),
     {{"NEWS.md", "2\na\n"}}},
    {"tested_for", 1, "f DIVERGES", reading_notes("Makefile", "V = 1\nifneq ($(wildcard TODO),)\nV = 2\nendif\n" + archive("-DV=$(V)")),
     {{"TODO", "a"}}},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Unbuilt, WhatShips, ::testing::ValuesIn(kUnbuilt), kByName);
INSTANTIATE_TEST_SUITE_P(Dependents, WhatShips, ::testing::ValuesIn(kDependents), kByName);
INSTANTIATE_TEST_SUITE_P(Neighbours, WhatShips, ::testing::ValuesIn(kNeighbours), kByName);
INSTANTIATE_TEST_SUITE_P(Documents, WhatShips, ::testing::ValuesIn(kDocuments), kByName);

}  // namespace
}  // namespace equiv::testing
