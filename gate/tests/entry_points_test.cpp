// Only what callers can reach fails the gate, and a change of interface that leaves them as they were passes.
#include "gate/tests/shipped.h"

namespace equiv::testing {
namespace {

// clang-format off
// A helper that changes above 15, which its one caller never passes.
const std::string kHelper = "int helper(unsigned n) { return n & 255; }\n";
const Files kNewHelper{{"b.c", "int helper(unsigned n) { return n & 15; }\n"}};
const std::string kUsesS = "struct S { int g(unsigned); };\nint f(unsigned n) { return S().g(n & 15); }\n";
const std::string kLibrary = "add_library(p a.c b.c)\n";
const std::string kInstalls = kLibrary + "install(FILES p.h DESTINATION include)\n";
const std::string kMakesLibrary = archive("") + "libp.a: b.o\n";

Files sharing_a_helper(Files more) {
  more.merge(Files{{"p.h", "int f(unsigned);\n"}, {"b.h", "int helper(unsigned);\n#define STEP 1\n"}, {"b.c", kHelper},
                   {"a.c", "#include \"b.h\"\nint f(unsigned n) { return helper(n & 15); }\n"}});
  return more;
}

const Shipped kEntryPoints[] = {
    {"undeclared", 0, "f EQUIVALENT", sharing_a_helper({{"b.h", ""}, {"a.c", "int helper(unsigned); int f(unsigned n) { return helper(n & 15); }"}}), kNewHelper},
    {"no_header_at_all", 1, "helper DIVERGES", {{"b.c", kHelper}, {"a.c", "int helper(unsigned); int f(unsigned n) { return helper(n & 15); }"}}, kNewHelper},
    {"public_only_now", 0, "f EQUIVALENT", {{"a.c", "static " + kHelper + "int f(unsigned n) { return helper(n & 15); }"}},
     {{"a.c", kNewHelper.at("b.c") + "int f(unsigned n) { return helper(n & 15); }"}}},
    {"nothing_installed", 1, "helper DIVERGES", sharing_a_helper({{kLists, cmake(kLibrary)}}), kNewHelper},
    {"not_installed_by_cmake", 0, "f EQUIVALENT", sharing_a_helper({{kLists, cmake(kInstalls)}}), kNewHelper},
    {"installed_with_its_folder", 1, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls + "install(DIRECTORY ./ DESTINATION include FILES_MATCHING PATTERN *.h)")}}), kNewHelper},
    {"included_by_one_installed", 1, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"p.h", "#include \"b.h\"\nint f(unsigned);"}}), kNewHelper},
    {"included_by_a_header_of_fuzz_targets", 0, "f EQUIVALENT",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"oss/helpers.h", "#include \"../b.h\"\n"},
                       {"oss/target.c", "#include \"helpers.h\"\nint LLVMFuzzerTestOneInput(void) { return 0; }"}}), kNewHelper},
    {"of_a_second_library", 1, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake("add_library(q b.c)\nadd_library(p a.c)\ninstall(FILES p.h DESTINATION include)")},
                       {"b.c", "#include \"b.h\"\n" + kHelper}}),
     {{"b.c", "#include \"b.h\"\n" + kNewHelper.at("b.c")}}},
    {"not_handed_to_users", 0, "f EQUIVALENT",
     sharing_a_helper({{"p.h", ""}, {"api/p.h", "int f(unsigned);"}, {kLists, cmake(kLibrary + "target_include_directories(p PUBLIC api)")}}), kNewHelper},
    {"not_installed_by_meson", 0, "f EQUIVALENT",
     sharing_a_helper({{"meson.build", "project('p', 'c')\nlibrary('p', 'a.c', 'b.c')\ninstall_headers('p.h')"}}), kNewHelper},
    {"not_installed_by_make", 0, "f EQUIVALENT",
     sharing_a_helper({{"Makefile", kMakesLibrary + "install:\n\tinstall -m 644 p.h /usr/include"}}), kNewHelper},
    {"installed_by_a_loop", 1, "helper DIVERGES",
     sharing_a_helper({{"Makefile", kMakesLibrary + "install:\n\tcp p.h /usr/include\n\tfor h in b; do cp $$h.h /usr/include; done"}}), kNewHelper},
    {"installed_in_part", 1, "helper DIVERGES",
     sharing_a_helper({{"Makefile", kMakesLibrary + "install: one two\none:\n\tcp p.h /usr/include\ntwo: absent\n\tcp b.h /usr/include"}}), kNewHelper},
    {"not_stated", 0, "f EQUIVALENT", sharing_a_helper({{"equiv.toml", "[files]\npublic-headers = ['p.h']"}}), kNewHelper},
    {"named", 1, "helper DIVERGES",
     sharing_a_helper({{"equiv.toml", "[files]\npublic-headers = ['p.h']\n[gate]\nentry-points = ['help*']"}}), kNewHelper},
    {"called_by_a_test", 1, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"tests/t.c", "int main(void) { return helper(16); }"}}), kNewHelper},
    {"pasted_by_a_public_header", 1, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"p.h", "#define CALL he ## lp ## er\nint f(unsigned);"}}), kNewHelper},
    {"pasted_only_in_part", 0, "f EQUIVALENT",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"p.h", "#define CALL he ## er\nint f(unsigned);"}, {"c.h", "struct lp;"}}), kNewHelper},
    {"called_by_assembly", 1, "helper DIVERGES", sharing_a_helper({{kLists, cmake(kInstalls)}, {"start.S", "call helper"}}), kNewHelper},
    {"exported_by_an_attribute", 1, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"b.c", "__attribute__((visibility(\"default\"))) " + kHelper}}),
     {{"b.c", "__attribute__((visibility(\"default\"))) " + kNewHelper.at("b.c")}}},
    {"called_by_nothing", 3, "helper DIVERGES", sharing_a_helper({{kLists, cmake(kInstalls)}, {"b.h", ""}, {"a.c", "int f(unsigned n) { return n; }"}}), kNewHelper},
    {"called_by_nothing_in_a_program", 1, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake("add_executable(p a.c b.c)\ninstall(TARGETS p)")}, {"b.h", ""}, {"a.c", "int main(void) { return 0; }"}}), kNewHelper},
    {"inline_and_called_by_nothing", 3, "idle DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"b.h", "int helper(unsigned);\nstatic inline int idle(void) { return 1; }\n"}}),
     {{"b.h", "int helper(unsigned);\nstatic inline int idle(void) { return 2; }\n"}}},
    {"seen_through_its_caller", 1, "f DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls)}}), {{"b.c", "int helper(unsigned n) { return n & 7; }"}}},
    {"caller_that_is_not_proved", 3, "helper DIVERGES",
     sharing_a_helper({{kLists, cmake(kInstalls)}, {"a.c", "#include \"b.h\"\nint f(unsigned n) { n &= 15; __asm__(\"\" : \"+r\"(n)); return helper(n); }"}}), kNewHelper},
    {"inlined", 0, "f EQUIVALENT", sharing_a_helper({{kLists, cmake(kInstalls)}}),
     {{"b.c", ""}, {"b.h", ""}, {"a.c", "int f(unsigned n) { return n & 15; }"}}},
    {"macro_of_a_private_header", 0, "", sharing_a_helper({{kLists, cmake(kInstalls)}}), {{"b.h", "int helper(unsigned);\n#define STEP 2\n"}}},
    {"member_of_a_class_in_a_source", 0, "f EQUIVALENT",
     {{"p.h", "struct S; int f(unsigned); int g();"}, {"a.cc", kUsesS + "int S::g(unsigned n) { return n & 255; }"}},
     {{"a.cc", kUsesS + "int S::g(unsigned n) { return n & 15; }"}}},
    {"no_longer_installed", 3, "CMakeLists.txt unmodelled-build", sharing_a_helper({{kLists, cmake(kInstalls)}}), {{kLists, cmake(kLibrary)}}},
    {"installed_in_another_way", 3, "CMakeLists.txt unmodelled-build", sharing_a_helper({{kLists, cmake(kInstalls)}}),
     {{kLists, cmake(kLibrary + "set_target_properties(p PROPERTIES PUBLIC_HEADER p.h)\ninstall(TARGETS p PUBLIC_HEADER DESTINATION include)")}}},
    {"in_a_public_table", 3, "helper DIVERGES",
     {{"p.h", "int f(void); extern int (*const table[1])(unsigned);"}, {"b.c", kHelper},
      {"a.c", "int helper(unsigned); int (*const table[1])(unsigned) = {helper};\nint f(void) { return helper(1); }"}}, kNewHelper},
    {"test_program", 0, "",
     {{"a.c", kOne}, {"run.c", "int main(void) { return 0; }"},
      {kLists, cmake("add_library(p a.c)\nadd_executable(tests run.c)\nenable_testing()\nadd_test(NAME all COMMAND tests)")}},
     {{"run.c", "int main(void) { return 1; }"}}},
    {"tool_that_a_test_runs", 1, "main DIVERGES",
     {{"a.c", kOne}, {"run.c", "int main(void) { return 0; }"},
      {kLists, cmake("add_library(p a.c)\nadd_executable(run run.c)\nenable_testing()\nadd_test(NAME all COMMAND run)")}},
     {{"run.c", "int main(void) { return 1; }"}}},
};

std::string bumping(const std::string& globals, const std::string& in_f, const std::string& in_g) {
  return globals + "\nint f(void) { return ++" + in_f + "; }\nint g(void) { return ++" + in_g + "; }\n";
}
const Files kCounters{{"p.h", "int f(void); int g(void);"}, {"a.c", bumping("unsigned a, b;", "a", "b")}};
const Files kInNamespace{{"p.h", "namespace a { int f(); }"}, {"a.cc", "#include \"p.h\"\nint a::f() { return 1; }"}};
const std::string kMoved = "#include \"p.h\"\nint b::f() { return 1; }";
const std::string kReadsA = "#include \"p.h\"\nint f(const struct s *p) { return p->a; }";

const Shipped kInterfaces[] = {
    {"globals_renamed", 0, "", kCounters, {{"a.c", bumping("unsigned x, y;", "x", "y")}}},
    {"globals_merged", 3, "g UNKNOWN", kCounters, {{"a.c", bumping("unsigned x;", "x", "x")}}},
    {"global_renamed_with_another_value", 1, "f DIVERGES", kCounters, {{"a.c", bumping("unsigned x = 1, b;", "x", "b")}}},
    {"public_global_renamed", 3, "f UNKNOWN",
     {{"p.h", "extern unsigned a; int f(void);"}, {"a.c", bumping("unsigned a, b;", "a", "b")}},
     {{"p.h", "extern unsigned x; int f(void);"}, {"a.c", bumping("unsigned x, b;", "x", "b")}}},
    {"old_name_by_a_macro", 0, "", {{"p.h", "int f(void);"}, {"a.c", kOne}},
     {{"p.h", "int g(void);\n#define f g"}, {"a.c", "int g(void) { return 1; }"}}},
    {"old_name_for_another_function", 3, "", {{"p.h", "int f(void); int h(void);"}, {"a.c", kOne + "int h(void) { return 2; }"}},
     {{"p.h", "int g(void); int h(void);\n#define f h"}, {"a.c", "int g(void) { return 1; }\nint h(void) { return 2; }"}}},
    {"old_name_by_using", 0, "", kInNamespace, {{"p.h", "namespace b { int f(); } namespace a { using b::f; }"}, {"a.cc", kMoved}}},
    {"old_name_of_a_namespace", 0, "", kInNamespace, {{"p.h", "namespace b { int f(); } namespace a = b;"}, {"a.cc", kMoved}}},
    {"old_name_gone", 3, "", kInNamespace, {{"p.h", "namespace b { int f(); }"}, {"a.cc", kMoved}}},
    {"reserved_bytes_named", 0, "", {{"p.h", "struct s { char reserved[4]; int a; };"}, {"a.c", kReadsA}},
     {{"p.h", "struct s { char mode, reserved[3]; int a; };"}}},
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(EntryPoints, WhatShips, ::testing::ValuesIn(kEntryPoints), kByName);
INSTANTIATE_TEST_SUITE_P(Interfaces, WhatShips, ::testing::ValuesIn(kInterfaces), kByName);

}  // namespace
}  // namespace equiv::testing
