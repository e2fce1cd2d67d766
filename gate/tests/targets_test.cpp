// What follows from the targets of a build: whose code a file is, what a name means, and which machine it is for.
#include "gate/tests/shipped.h"

namespace equiv::testing {
namespace {

const std::string kTwo = "int f(void) { return 2; }\n";
const std::string kMain = "int main(void) { return 0; }\n";
const std::string kFailingMain = "int main(void) { return 1; }\n";
const std::string kInstalled = "add_library(p a.c)\ninstall(TARGETS p)\n";
const std::string kRunsTest = "add_executable(run run.c)\nenable_testing()\nadd_test(NAME all COMMAND run)\n";
const std::string kCallsG = "int g(void); int f(void) { return g(); }\n";
const std::string kTwoLibraries = cmake("add_library(p a.c b.c)\nadd_library(q c.c d.c)");
const std::string kTakesSquare = "int g(void); int h(void) { return g() * g(); }\n";

std::string optional_package(const std::string& state) {
  return cmake("add_library(p a.c)\noption(FAST \"\" " + state +
               ")\nif(FAST)\n  find_package(Absent REQUIRED)\nendif()");
}

Files library_among_tests(const std::string& links) {
  return {{"a.c", ""},
          {"run.c", kMain},
          {"testing/b.c", kOne},
          {"testing/CMakeLists.txt", "add_library(q b.c)"},
          {kLists, cmake(kInstalled + kRunsTest + "add_subdirectory(testing)\n" + links)}};
}

std::string for_the_copy(const std::string& code) {
  return "int g(void) { return 0; }\n#ifdef COPY\n" + code + "#endif\n";
}

Files library_with_a_copy(const std::string& user) {
  return {
      {"a.c", for_the_copy(kOne)},
      {"run.c", kMain},
      {kLists, cmake(kInstalled + "add_library(q a.c)\ntarget_compile_definitions(q PRIVATE COPY)\nadd_executable(" +
                     user + " run.c)\ntarget_link_libraries(" + user + " q)")}};
}

Files program_with_a_self_test() {
  return {{"a.c",
           "#include \"a.h\"\nint run_tests(void);\nint f(void) { return 0; }\nint main(void) { return run_tests(); }"},
          {"a.h", "int f(void);"},
          {"app_test.c", "int f(void);\nint run_tests(void) { return f(); }"},
          {kLists, cmake("add_executable(app a.c app_test.c)")}};
}

Files program_with_a_library(const std::string& installed) {
  return {{"a.c", kMain},
          {"b.c", "#include \"include/b.h\"\n" + kOne},
          {"include/b.h", "int f(void);\n#define N 1\n"},
          {kLists,
           cmake("add_library(q OBJECT b.c)\nadd_executable(app a.c)\ntarget_link_libraries(app q)\ninstall(TARGETS " +
                 installed + " OBJECTS DESTINATION lib)")}};
}

Shipped on_cortex(std::string name, int status, std::string finding, const std::string& before,
                  const std::string& after) {
  const std::string head = "#include <stddef.h>\n#include <stdint.h>\n";
  return {std::move(name),
          status,
          std::move(finding),
          {{"a.c", head + before}, {"Makefile", archive("-mcpu=cortex-m4 -mthumb") + "CC = arm-none-eabi-gcc\n"}},
          {{"a.c", head + after}}};
}

// clang-format off
const Shipped kOwners[] = {
    {"run_by_ctest_and_not_installed", 0, "", {{"a.c", kOne}, {"run.c", kMain}, {kLists, cmake(kInstalled + kRunsTest)}},
     {{"run.c", kFailingMain}}},
    {"run_by_ctest_and_installed", 1, "main DIVERGES",
     {{"a.c", kOne}, {"run.c", kMain}, {kLists, cmake(kInstalled + kRunsTest + "install(TARGETS run)")}}, {{"run.c", kFailingMain}}},
    {"installed_from_a_folder_of_examples", 1, "main DIVERGES",
     {{"a.c", kOne}, {"demo/b.c", kMain}, {kLists, cmake(kInstalled + "add_executable(demo demo/b.c)\ninstall(TARGETS demo)")}},
     {{"demo/b.c", kFailingMain}}},
    {"example_that_is_not_installed", 0, "",
     {{"a.c", kOne}, {"demo/b.c", kMain}, {kLists, cmake(kInstalled + "add_executable(hello demo/b.c)")}}, {{"demo/b.c", kFailingMain}}},
    {"part_of_a_program_in_a_folder_of_tests", 1, "f DIVERGES",
     {{"a.c", kMain}, {"test/b.c", kOne}, {"test/c.c", kMain}, {kLists, cmake("add_executable(app a.c test/b.c)")}}, {{"test/b.c", kTwo}}},
    {"library_that_is_named_like_a_test", 1, "f DIVERGES",
     {{"a.c", ""}, {"hit_test.c", kOne}, {kLists, cmake("add_library(p a.c)\nadd_library(hit_test hit_test.c)")}}, {{"hit_test.c", kTwo}}},
    {"library_for_tests", 0, "",
     {{"a.c", ""}, {"test_support.c", kOne}, {"run.c", kMain},
      {kLists, cmake(kInstalled + kRunsTest + "add_library(test_support test_support.c)\ntarget_link_libraries(run test_support)")}},
     {{"test_support.c", kTwo}}},
    {"library_in_a_folder_of_tests_that_nothing_links", 1, "f DIVERGES", library_among_tests(""), {{"testing/b.c", kTwo}}},
    {"library_in_a_folder_of_tests_that_a_test_links", 0, "", library_among_tests("target_link_libraries(run q)"), {{"testing/b.c", kTwo}}},
    {"copy_of_a_library_that_only_tests_link", 3, "a.c inactive-branch", library_with_a_copy("tests"), {{"a.c", for_the_copy(kTwo)}}},
    {"copy_of_a_library_that_a_program_links", 1, "f DIVERGES", library_with_a_copy("app"), {{"a.c", for_the_copy(kTwo)}}},
    {"header_of_a_programs_library", 0, "", program_with_a_library("app"), {{"include/b.h", "int f(void);\n#define N 2\n"}}},
    {"header_of_an_installed_library", 3, "", program_with_a_library("app q"), {{"include/b.h", "int f(void);\n#define N 2\n"}}},
    {"header_that_no_source_reads", 3, "debug.h outside-build",
     {{"a.c", kOne}, {"debug.h", "state a;"}, {"Makefile", archive("")}}, {{"debug.h", "state b;"}}},
    {"header_that_names_a_change", 0, "f EQUIVALENT",
     {{"a.c", kOne}, {"debug.h", "static state g(void) { return f(); }"}, {"Makefile", archive("")}},
     {{"a.c", "int f(void) { int one = 1; return one; }"}}},
    {"header_that_is_not_whole", 1, "f DIVERGES",
     {{"a.c", "typedef int state;\n#include \"part.h\"\nint f(void) { return g(); }"},
      {"part.h", "static state g(void) { return 1; }"}, {"Makefile", archive("")}},
     {{"part.h", "static state g(void) { return 2; }"}}},
    {"source_for_another_platform", 3, "win.c outside-build",
     {{"a.c", kOne}, {"win.c", "#include <windows.h>\nint a;"}, {"Makefile", archive("")}}, {{"win.c", "#include <windows.h>\nint b;"}}},
};

const Shipped kSymbols[] = {
    {"own_definition", 0, "h EQUIVALENT",
     {{"a.c", kCallsG}, {"b.c", "int g(void) { return 2; }"}, {"c.c", kTakesSquare}, {"d.c", "int g(void) { return 1; }"}, {kLists, kTwoLibraries}},
     {{"c.c", "int g(void); int h(void) { return g(); }"}, {"a.c", kCallsG + "// g\n"}}},
    {"own_definition_that_tells", 1, "h DIVERGES",
     {{"a.c", kCallsG}, {"b.c", "int g(void) { return 1; }"}, {"c.c", kTakesSquare}, {"d.c", "int g(void) { return 2; }"}, {kLists, kTwoLibraries}},
     {{"c.c", "int g(void); int h(void) { return g(); }"}}},
    {"weak_one_that_only_another_target_overrides", 1, "h DIVERGES",
     {{"a.c", kCallsG}, {"b.c", "int g(void) { return 1; }"}, {"c.c", kTakesSquare},
      {"d.c", "__attribute__((weak)) int g(void) { return 2; }"}, {kLists, kTwoLibraries}},
     {{"c.c", "int g(void); int h(void) { return g(); }"}}},
};

const Shipped kFallbacks[] = {
    {"package_that_is_missing", 1, "f DIVERGES", {{"a.c", "int f(void) { return N; }"}, {kLists, optional_package("ON") + "add_definitions(-DN=1)"}},
     {{"a.c", kTwo}}},
    {"default_that_now_needs_it", 3, "CMakeLists.txt UNKNOWN", {{"a.c", kOne}, {kLists, optional_package("OFF")}}, {{kLists, optional_package("ON")}}},
};

const std::string kSum = "uint32_t f(const uint8_t *p, size_t n) { uint32_t s = 0; for (size_t i = 0; i < n; i++) s += ";
const std::string kLookUp = "static const uint8_t t[16] = {3, 5}; uint8_t f(const uint8_t *p, uint8_t k) { return t[p[0] & 15] + ";
const std::string kRing = "struct ring { uint8_t *data; size_t at; }; uint8_t f(struct ring *r) { ";

const Shipped kMachines[] = {
    on_cortex("long_is_narrow", 0, "f EQUIVALENT", "unsigned long f(unsigned long x) { return x + 1; }",
              "unsigned long f(unsigned long x) { return (x + 1) & 0xffffffff; }"),
    on_cortex("long_is_not_wide", 3, "f UNKNOWN", "uint64_t f(uint32_t x) { return (uint64_t)x + 1; }",
              "uint64_t f(uint32_t x) { return (unsigned long)x + 1; }"),
    on_cortex("char_is_unsigned", 0, "f EQUIVALENT", "int f(char c) { return c; }", "int f(char c) { return c & 255; }"),
    on_cortex("enums_are_short", 0, "f EQUIVALENT", "enum e { A }; int f(int x) { return x / sizeof(enum e); }", "enum e { A }; int f(int x) { return x; }"),
    on_cortex("loop_over_a_buffer", 0, "f EQUIVALENT", kSum + "p[i] * 2u; return s; }", kSum + "(uint32_t)p[i] + p[i]; return s; }"),
    on_cortex("loop_that_differs_is_not_run", 3, "f UNKNOWN", kSum + "p[i] * 2u; return s; }", kSum + "p[i] * 3u; return s; }"),
    on_cortex("pointer_to_fixed_widths_is_run", 1, "f DIVERGES", kLookUp + "k; }", kLookUp + "(k | 1); }"),
    on_cortex("pointer_in_a_struct", 0, "f EQUIVALENT", kRing + "return r->data[r->at]; }", kRing + "uint8_t b = r->data[r->at]; return b; }"),
    on_cortex("flash_at_address_zero", 3, "f UNKNOWN", "size_t f(void) { return *(size_t *)4; }", "size_t f(void) { return *(size_t *)4 + 1; }"),
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Owners, WhatShips, ::testing::ValuesIn(kOwners), kByName);
INSTANTIATE_TEST_SUITE_P(Symbols, WhatShips, ::testing::ValuesIn(kSymbols), kByName);
INSTANTIATE_TEST_SUITE_P(Fallbacks, WhatShips, ::testing::ValuesIn(kFallbacks), kByName);
INSTANTIATE_TEST_SUITE_P(Machines, WhatShips, ::testing::ValuesIn(kMachines), kByName);

using SelfTest = History;

TEST_F(SelfTest, IsNotListed) {
  const Answer answer = between(program_with_a_self_test(), {{"app_test.c", "int run_tests(void) { return 1; }"}});
  EXPECT_THAT(answer.verdicts(), ElementsAre("main DIVERGES"));
}

}  // namespace
}  // namespace equiv::testing
