// A verdict is about the program that ships: its assertions, presets, ignored files, links and dependencies.
#include "gate/tests/shipped.h"

#include "core/system/toolchain.h"

namespace equiv::testing {

TEST_P(WhatShips, IsJudged) {
  const Shipped& row = GetParam();
  commit(row.before);
  commit(row.after);
  write_files(repository(), row.ignored);
  write_file(repository() / ".git/info/exclude", "*\n");
  const Answer answer = diff({"HEAD~1", "HEAD", "--executions", "20000"});
  ASSERT_EQ(answer.status, row.status) << answer.output << answer.errors;

  std::vector<std::string> findings = answer.verdicts();
  const nlohmann::json report = answer.report();
  for (const nlohmann::json& gap : report["unchecked"])
    findings.push_back(gap["file"].get<std::string>() + ' ' + gap["reason"].get<std::string>());
  if (row.finding.empty()) {
    EXPECT_THAT(findings, IsEmpty());
  } else {
    EXPECT_THAT(findings, Contains(row.finding));
  }
}

namespace {

std::string asserting(const std::string& body) {
  return "#include <assert.h>\n#include <stdlib.h>\nstatic int step(unsigned *n) { return ++*n | 1; }\n"
         "unsigned f(unsigned *n, unsigned k) { " +
         body + " }\n";
}
std::string presets(const std::string& variables) {
  return R"({"version": 9, "configurePresets": [{"name": "base", "hidden": true, "cacheVariables": {)" + variables +
         R"(}}, {"name": "release", "inherits": "base", "cacheVariables": {"CMAKE_BUILD_TYPE": "Release"}}]})";
}
std::string fetching(const std::string& name, const std::string& tag) {
  return cmake("add_library(p a.c)\nset(TAG " + tag + ")\ninclude(FetchContent)\nFetchContent_Declare(" + name +
               " GIT_REPOSITORY ../dep GIT_TAG ${TAG})");
}

std::string branching_on(const std::string& macro) {
  return "int f(void) {\n#ifdef " + macro + "\nreturn 1;\n#else\nreturn 0;\n#endif\n}\n";
}

std::string for_cortex(const std::string& flags = "") {
  return archive("-mcpu=cortex-m4 -mthumb " + flags) + "CC = arm-none-eabi-gcc\n";
}

const std::string kTwo = "int f(void) { return 2; }\n";
const std::string kConfigured = "#if __has_include(\"config.h\")\n#include \"config.h\"\n#endif\n";
const std::string kCheck =
    "#ifdef NDEBUG\n#define VERIFY(e) ((void)0)\n#else\n#define VERIFY(e) ((e) ? (void)0 : abort())\n#endif\n";
const std::string kTakesN = cmake("add_library(p a.c)\nif(DEFINED N)\n  add_definitions(-DN=${N})\nendif()");
const std::string kCallsG = "int g(void); int f(void) { return g(); }\n";
const std::string kReadsLimit = "extern int limit; int f(void) { return limit; }\n";
const std::string kIsNan = "#include <math.h>\nint f(double x) { return isnan(x) != 0; }\n";

// clang-format off
const Shipped kAssertions[] = {
    {"effect_moved_in", 1, "f DIVERGES", {{"a.c", asserting("int ok = step(n); assert(ok); return k;")}},
     {{"a.c", asserting("assert(step(n)); return k;")}}},
    {"effect_moved_in_behind_a_precondition", 1, "f DIVERGES",
     {{"a.c", asserting("assert(k > 3); int ok = step(n); assert(ok); return k;")}},
     {{"a.c", asserting("assert(k > 3); assert(step(n)); return k;")}}},
    {"effect_moved_into_the_projects_own", 1, "f DIVERGES",
     {{"a.c", kCheck + asserting("int ok = step(n); VERIFY(ok); return k;")}},
     {{"a.c", kCheck + asserting("VERIFY(step(n)); return k;")}}},
    {"check_moved_in", 1, "f DIVERGES", {{"a.c", asserting("if (k == 7) abort(); return k;")}},
     {{"a.c", asserting("assert(k != 7); return k;")}}},
    {"debug_code_of_a_release_build", 1, "f DIVERGES",
     {{"Makefile", archive("-DNDEBUG")}, {"a.c", asserting("\n#ifndef NDEBUG\nk += 1;\n#endif\nreturn k;")}},
     {{"a.c", asserting("\n#ifndef NDEBUG\nk += 2;\n#endif\nreturn k;")}}},
    {"tightened_in_a_release_build", 3, "f UNKNOWN",
     {{"Makefile", archive("-DNDEBUG")}, {"a.c", asserting("assert(k > 0); return k;")}},
     {{"a.c", asserting("assert(k > 1); return k;")}}},
    {"relied_on_is_no_alarm", 3, "f UNKNOWN", {{"a.c", asserting("assert(k < 8); return k % 8;")}},
     {{"a.c", asserting("assert(k <= 7); return k;")}}},
    {"reworded", 0, "f EQUIVALENT", {{"a.c", asserting("assert(k < 8); return k;")}},
     {{"a.c", asserting("assert(k <= 7); return k;")}}},
    {"relied_on_and_left_alone", 0, "f EQUIVALENT", {{"a.c", asserting("assert(k < 8); return k % 8;")}},
     {{"a.c", asserting("assert(k < 8); return k;")}}},
};

const Shipped kFlags[] = {
    {"ofast", 3, "f UNKNOWN", {{"a.c", kIsNan}, {"Makefile", archive("-O2")}}, {{"Makefile", archive("-Ofast")}}},
    {"ofast_overridden", 3, "Makefile unmodelled-build", {{"a.c", kIsNan}, {"Makefile", archive("-O2")}}, {{"Makefile", archive("-Ofast -O3")}}},
    {"optimised_no_more", 1, "f DIVERGES", {{"a.c", branching_on("__OPTIMIZE__")}, {"Makefile", archive("-O2")}}, {{"Makefile", archive("")}}},
    {"optimised_for_size", 1, "f DIVERGES", {{"a.c", branching_on("__OPTIMIZE_SIZE__")}, {"Makefile", archive("-O2")}}, {{"Makefile", archive("-Os")}}},
    {"inlining_no_more", 1, "f DIVERGES", {{"a.c", branching_on("__NO_INLINE__")}, {"Makefile", archive("-O2")}}, {{"Makefile", archive("-O0")}}},
    {"removed_flag_with_a_macro", 3, "Makefile unmodelled-build", {{"a.c", branching_on("__SANITIZE_ADDRESS__")}, {"Makefile", archive("")}},
     {{"Makefile", archive("-fsanitize=address")}}},
    {"strict_aliasing", 3, "Makefile unmodelled-build", {{"a.c", kOne}, {"Makefile", archive("-fno-strict-aliasing")}},
     {{"Makefile", archive("")}}},
    {"unknown_to_clang", 3, "Makefile unmodelled-build", {{"a.c", kOne}, {"Makefile", archive("")}},
     {{"Makefile", archive("-fsignaling-nans")}}},
    {"for_gccs_passes", 3, "Makefile unmodelled-build", {{"a.c", kOne}, {"Makefile", archive("")}},
     {{"Makefile", archive("-ftree-vectorize -fno-gcse")}}},
    {"from_pwd", 1, "f DIVERGES",
     {{"a.c", kModulo}, {"config.mk", "CFLAGS += -DN=6"}, {"Makefile", archive("") + "-include $(PWD)/config.mk"}},
     {{"a.c", kMask}}},
    {"cmake_target", 3, "f UNKNOWN",
     {{"a.c", "long long f(long long x) { return (long long)x; }"},
      {kLists, "set(CMAKE_C_COMPILER " + toolchain::clang().string() + ")\nset(CMAKE_C_COMPILER_TARGET arm-none-eabi)\n"
               "set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)\n" + cmake("add_library(p a.c)")}},
     {{"a.c", "long long f(long long x) { return (long)x; }"}}},
    {"missing_cross_compiler", 3, "f UNKNOWN",
     {{"a.c", kModulo}, {kLists, "set(CMAKE_C_COMPILER /absent/arm-none-eabi-gcc)\n" + cmake("add_library(p a.c)")}},
     {{"a.c", kMask}}},
    {"preset", 1, "f DIVERGES", {{"a.c", kModulo}, {kLists, kTakesN}, {"CMakePresets.json", presets(R"("N": "6")")}},
     {{"a.c", kMask}}},
    {"release_build_type", 1, "f DIVERGES",
     {{"a.c", kModulo}, {kLists, cmake("add_library(p a.c)\ntarget_compile_definitions(p PRIVATE $<IF:$<CONFIG:Release>,N=6,N=4>)")}}, {{"a.c", kMask}}},
    {"release_goal", 1, "f DIVERGES",
     {{"a.c", kModulo}, {"Makefile", "N = 4\nlibp.a: a.c\n\t$(CC) -DN=$(N) -c a.c\n\tar rcs $@ a.o\nrelease: N = 6\nrelease: libp.a\n"}}, {{"a.c", kMask}}},
    {"preset_that_agrees", 0, "f EQUIVALENT",
     {{"a.c", kModulo}, {kLists, kTakesN}, {"CMakePresets.json", presets(R"("N": "4")")}}, {{"a.c", kMask}}},
    {"preset_that_fails", 3, "CMakePresets.json unmodelled-build",
     {{"a.c", kModulo}, {kLists, kTakesN + "if(DEFINED N)\n  find_package(Absent REQUIRED)\nendif()"}, {"CMakePresets.json", presets(R"("N": "6")")}},
     {{"a.c", kMask}}},
    {"preset_that_fails_and_a_comment", 0, "",
     {{"a.c", kModulo}, {kLists, kTakesN + "if(DEFINED N)\n  find_package(Absent REQUIRED)\nendif()"}, {"CMakePresets.json", presets(R"("N": "6")")}},
     {{"a.c", kModulo + "// remainder\n"}}},
    {"same_ir_for_the_target", 0, "f EQUIVALENT", {{"a.c", kModulo}, {"Makefile", for_cortex()}}, {{"a.c", kMask}}},
    {"same_ir_that_differs", 1, "f DIVERGES", {{"a.c", kModulo}, {"Makefile", for_cortex("-DN=6")}}, {{"a.c", kMask}}},
    {"char_of_the_target", 3, "f UNKNOWN", {{"a.c", "int f(int x) { return (signed char)x; }"}, {"Makefile", for_cortex()}},
     {{"a.c", "int f(int x) { return (char)x; }"}}},
    {"macro_of_the_target", 3, "f UNKNOWN", {{"a.c", "#ifdef __thumb__\n#define N 6\n#endif\n" + kModulo}, {"Makefile", for_cortex()}},
     {{"a.c", "#ifdef __thumb__\n#define N 6\n#endif\n" + kMask}}},
    {"build_in_a_subfolder", 1, "f DIVERGES",
     {{"p/a.c", kModulo}, {"p/" + kLists, cmake("add_library(p a.c)\nadd_definitions(-DN=6)")}}, {{"p/a.c", kMask}}},
    {"build_of_a_side_folder", 1, "f DIVERGES", {{"a.c", kOne}, {"tools/a.c", ""}, {"tools/Makefile", archive("")}}, {{"a.c", kTwo}}},
    {"folder_that_is_named", 1, "f DIVERGES",
     {{"a.c", kModulo}, {"Makefile", archive("")}, {"unix/Makefile", archive("-DN=6") + "VPATH = .."}, {"equiv.toml", "[build]\nfolder = 'unix'"}},
     {{"a.c", kMask}}},
    {"compile_flags", 1, "f DIVERGES", {{"a.c", kModulo}, {"compile_flags.txt", "-Wall\n-D\nN=6\n"}}, {{"a.c", kMask}}},
    {"compile_flags_edited", 1, "f DIVERGES", {{"a.c", kModulo}, {"compile_flags.txt", "-DN=6"}}, {{"compile_flags.txt", "-DN=7"}}},
    {"bazel", 1, "f DIVERGES",
     {{"a.c", kModulo}, {"equiv.toml", "[build]\ncompile-commands = 'actions.json'"},
      {"actions.json", R"({"actions": [{"mnemonic": "CppLink", "arguments": ["gcc", "@x"]}, {"mnemonic": "CppCompile", "arguments": ["gcc", "-DN=6", "-c", "a.c"]}]})"}},
     {{"a.c", kMask}}},
    {"autotools", 1, "f DIVERGES",
     {{"a.c", kConfigured + kModulo}, {"Makefile.am", "lib_LIBRARIES = libp.a\nlibp_a_SOURCES = a.c\n"},
      {"configure.ac", "AC_INIT([p], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\nAC_PROG_RANLIB\nAC_DEFINE([N], [6], [size])\n"
                       "AC_CONFIG_HEADERS([config.h])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"}},
     {{"a.c", kConfigured + kMask}}},
    {"preset_added", 0, "", {{"a.c", kModulo}, {kLists, kTakesN}}, {{"CMakePresets.json", presets(R"("N": "6")")}}},
};

const Shipped kIgnored[] = {
    {"makefile", 1, "f DIVERGES", {{"a.c", kModulo}, {"Makefile", archive("") + "-include config.mk"}}, {{"a.c", kMask}},
     {{"config.mk", "include board.mk"}, {"board.mk", "CFLAGS += -DN=6"}}},
    {"header", 1, "f DIVERGES", {{"a.c", kConfigured + kModulo}}, {{"a.c", kConfigured + kMask}}, {{"config.h", "#define N 6"}}},
    {"source_that_a_wildcard_finds", 1, "f DIVERGES",
     {{"a.c", kWeakG + "int f(void) { return g(); }"}, {"Makefile", "libp.so: $(wildcard *.c)\n\tcc -shared -o $@ $^"}},
     {{"a.c", kWeakG + "int f(void) { return g() * g(); }"}}, {{"local.c", "int g(void) { return 2; }"}}},
    {"source_that_nothing_finds", 0, "f EQUIVALENT", {{"a.c", kModulo}, {"Makefile", archive("")}}, {{"a.c", kMask}},
     {{"local.c", "unsigned f(unsigned x) { return 2; }"}}},
    {"stale_header", 0, "f EQUIVALENT",
     {{"a.c", kConfigured + kModulo}, {"Makefile", archive("") + "a.o: config.h\nconfig.h:\n\techo '#define N 4' >$@"}},
     {{"a.c", kConfigured + kMask}}, {{"config.h", "#define N 6"}}},
    {"file_that_nothing_includes", 0, "f EQUIVALENT", {{"a.c", kModulo}, {"Makefile", archive("$(shell cat .secret)")}},
     {{"a.c", kMask}}, {{".secret", "-DN=6"}}},
};

const Files kTwoObjects{{"a.c", kCallsG}, {"b.c", kWeakG}, {"Makefile", shared("$^")}};

const Shipped kLinks[] = {
    {"wrap", 3, "Makefile unmodelled-build", kTwoObjects, {{"Makefile", shared("$^ -Wl,--wrap=g")}}},
    {"other_library", 3, "Makefile unmodelled-build", kTwoObjects, {{"Makefile", shared("$^ -ljemalloc")}}},
    {"later_step", 3, "Makefile unmodelled-build", kTwoObjects,
     {{"Makefile", shared("$^") + "\tobjcopy --redefine-sym g=h $@"}}},
    {"message_in_a_recipe", 0, "", kTwoObjects, {{"Makefile", shared("$^") + "\t@echo linked"}}},
    {"order_of_weak_definitions", 3, "Makefile unmodelled-build",
     {{"a.c", "__attribute__((weak)) int g(void) { return 2; }"}, {"b.c", kWeakG}, {"Makefile", shared("$^")}},
     {{"Makefile", shared("b.o a.o")}}},
    {"version_script", 3, "p.map unmodelled-build",
     {{"a.c", kCallsG}, {"b.c", kWeakG}, {"p.map", "{ global: *; };"}, {"Makefile", shared("$^ -Wl,--version-script=p.map")}},
     {{"p.map", "{ local: *; };"}}},
    {"cmake_option", 3, "CMakeLists.txt unmodelled-build", {{"a.c", kOne}, {kLists, cmake("add_library(p SHARED a.c)")}},
     {{kLists, cmake("add_library(p SHARED a.c)\ntarget_link_options(p PRIVATE LINKER:-Bsymbolic)")}}},
    {"cmake_option_of_another_configuration", 3, "CMakeLists.txt inactive-branch",
     {{"a.c", kOne}, {kLists, cmake("add_library(p SHARED a.c)")}},
     {{kLists, cmake("add_library(p SHARED a.c)\nadd_link_options($<$<CONFIG:Release>:-Wl,--wrap=f>)")}}},
    {"library_split_in_two", 3, "CMakeLists.txt unmodelled-build", {{"a.c", kCallsG}, {"b.c", kWeakG}, {kLists, cmake("add_library(p SHARED a.c b.c)")}},
     {{kLists, cmake("add_library(q OBJECT b.c)\nadd_library(p SHARED a.c)\ntarget_link_libraries(p q)\ninstall(TARGETS p)")}}},
    {"meson_option", 3, "meson.build unmodelled-build", {{"a.c", kOne}, {"meson.build", "project('p', 'c')\nlibrary('p', 'a.c')"}},
     {{"meson.build", "project('p', 'c')\nlibrary('p', 'a.c', link_args: '-Wl,--defsym=g=f')"}}},
    {"override_made_static", 1, "f DIVERGES",
     {{"a.c", kReadsLimit}, {"b.c", "__attribute__((weak)) int limit = 5;"}, {"c.c", "int limit = 15;"}},
     {{"c.c", "static int limit = 15;"}}},
    {"override_leaves_the_build", 1, "f DIVERGES",
     {{"a.c", kCallsG}, {"b.c", kWeakG}, {"c.c", "int g(void) { return 2; }"}, {"Makefile", shared("$^ c.c")}},
     {{"Makefile", shared("$^")}}},
    {"override_made_weak", 3, "f UNKNOWN", {{"a.c", kCallsG}, {"b.c", kWeakG}, {"c.c", "int g(void) { return 2; }"}},
     {{"c.c", "__attribute__((weak)) int g(void) { return 2; }"}}},
    {"only_definition_made_weak", 0, "", {{"a.c", kCallsG}, {"b.c", "int g(void) { return 1; }"}}, {{"b.c", kWeakG}}},
};

const Shipped kDependencies[] = {
    {"tag", 3, "CMakeLists.txt unmodelled-build", {{"a.c", kOne}, {kLists, fetching("dep", "v1")}}, {{kLists, fetching("dep", "v2")}}},
    {"tag_of_a_test_framework", 3, "CMakeLists.txt unmodelled-build", {{"a.c", kOne}, {kLists, fetching("googletest", "v1")}}, {{kLists, fetching("googletest", "v2")}}},
    {"tag_in_a_makefile", 3, "Makefile unmodelled-build",
     {{"a.c", kOne}, {"Makefile", archive("") + "TAG = v1\ndeps:\n\tgit clone -b $(TAG) ../dep"}},
     {{"Makefile", archive("") + "TAG = v2\ndeps:\n\tgit clone -b $(TAG) ../dep"}}},
    {"wrap", 3, "subprojects/z.wrap unmodelled-build", {{"a.c", kOne}, {"subprojects/z.wrap", "revision = v1"}},
     {{"subprojects/z.wrap", "revision = v2"}}},
    {"manifest", 3, "vcpkg.json unmodelled-build", {{"a.c", kOne}, {"vcpkg.json", R"({"builtin-baseline": "a"})"}},
     {{"vcpkg.json", R"({"builtin-baseline": "b"})"}}},
    {"own_version", 0, "", {{"a.c", kOne}, {"vcpkg.json", R"({"version": "1"})"}}, {{"vcpkg.json", R"({"version": "2"})"}}},
};

const Shipped kFiles[] = {
    {"odd_extension", 1, "f DIVERGES", {{"a.src", kOne}, {"Makefile", "a.o:\n\tcc -x c -c a.src"}}, {{"a.src", kTwo}}},
    {"table_for_another_platform", 3, "ops.def outside-build",
     {{"a.c", "#ifdef _WIN32\n#include \"ops.def\"\n#endif"}, {"ops.def", "OP(1)"}}, {{"ops.def", "OP(2)"}}},
    {"input_of_a_generator", 3, "blob.bin unmodelled-build",
     {{"a.c", kOne}, {"blob.bin", "1"}, {"Makefile", archive("") + "libp.a: b.o\nb.o:\n\tobjcopy -I binary blob.bin $@"}},
     {{"blob.bin", "2"}}},
    {"input_of_a_meson_generator", 3, "blob.bin unmodelled-build",
     {{"a.c", kOne}, {"blob.bin", "1"},
      {"meson.build", "project('p', 'c')\nlibrary('p', 'a.c', custom_target('b', input: 'blob.bin', output: 'b.o', "
                      "command: ['cp', '@INPUT@', '@OUTPUT@']))"}},
     {{"blob.bin", "2"}}},
    {"definition_for_assembly", 3, "CMakeLists.txt unmodelled-build",
     {{"a.c", kOne}, {"b.S", ".byte N"}, {kLists, cmake("enable_language(ASM)\nadd_library(p a.c b.S)\nadd_definitions(-DN=1)")}},
     {{kLists, cmake("enable_language(ASM)\nadd_library(p a.c b.S)\nadd_definitions(-DN=2)")}}},
    {"fortran", 3, "b.f90 other-language", {{"a.c", kOne}, {"b.f90", "x = 1"}}, {{"b.f90", "x = 2"}}},
    {"misnamed_folder", 1, "f DIVERGES", {{"src/a.c", ""}, {"src/sample/b.c", kOne}}, {{"src/sample/b.c", kTwo}}},
    {"real_example", 0, "", {{"src/a.c", ""}, {"src/sample/b.c", kOne}, {"src/sample/c.c", "int main(void) {}"}},
     {{"src/sample/b.c", kTwo}}},
    {"real_test", 0, "", {{"src/a.c", ""}, {"src/tests/mock.c", kOne}, {"src/tests/a_test.c", ""}}, {{"src/tests/mock.c", kTwo}}},
    {"vendored_api", 1, "f DIVERGES", {{"include/p.h", "int f(void);"}, {"third_party/b.c", kOne}}, {{"third_party/b.c", kTwo}}},
    {"vendored_and_linked", 3, "vendor/b.c outside-build",
     {{"a.c", ""}, {"vendor/b.c", kOne}, {"Makefile", archive("") + "libp.a: vendor/b.o"}}, {{"vendor/b.c", kTwo}}},
    {"vendored_beside_what_is_called", 3, "vendor/b.c outside-build",
     {{"a.c", "int g(void); int h(void) { return g(); }"}, {"vendor/b.c", "int g(void) { return 1; }\n" + kOne},
      {"Makefile", archive("") + "libp.a: vendor/b.o"}},
     {{"vendor/b.c", "int g(void) { int one = 1; return one; }\n" + kTwo}}},
    {"vendored_and_called", 0, "f EQUIVALENT",
     {{"a.c", kCallsG}, {"vendor/b.c", "int g(void) { return 1; }"}, {"Makefile", archive("") + "libp.a: vendor/b.o"}},
     {{"vendor/b.c", "int g(void) { int one = 1; return one; }"}}},
    {"header_for_another_platform", 3, "win.h outside-build",
     {{"a.c", "#ifdef _WIN32\n#include \"win.h\"\n#endif"}, {"win.h", "#include <windows.h>\nint a;"}, {"Makefile", archive("")},
      {"equiv.toml", "[files]\npublic-headers = ['p.h']"}},
     {{"win.h", "#include <windows.h>\nint b;"}}},
    {"quote_in_a_name", 1, "f DIVERGES", {{"it's \"a\".c", kOne}}, {{"it's \"a\".c", kTwo}}},
    {"lone_carriage_returns", 1, "f DIVERGES", {{"a.c", "\r\r\r" + kOne}}, {{"a.c", "\r\r\r" + kTwo}}},
};

// clang-format on

INSTANTIATE_TEST_SUITE_P(Assertions, WhatShips, ::testing::ValuesIn(kAssertions), kByName);
INSTANTIATE_TEST_SUITE_P(Flags, WhatShips, ::testing::ValuesIn(kFlags), kByName);
INSTANTIATE_TEST_SUITE_P(Ignored, WhatShips, ::testing::ValuesIn(kIgnored), kByName);
INSTANTIATE_TEST_SUITE_P(Links, WhatShips, ::testing::ValuesIn(kLinks), kByName);
INSTANTIATE_TEST_SUITE_P(Dependencies, WhatShips, ::testing::ValuesIn(kDependencies), kByName);
INSTANTIATE_TEST_SUITE_P(Files, WhatShips, ::testing::ValuesIn(kFiles), kByName);

using DamagedDatabase = History;

TEST_F(DamagedDatabase, IsASetUpErrorUntilACommitMendsIt) {
  const Answer answer = between({{"a.c", kModulo}, {"compile_commands.json", "[{"}}, {{"a.c", kMask}});
  EXPECT_EQ(answer.status, 2);
  EXPECT_THAT(answer.errors, HasSubstr("compile_commands.json: it is cut short"));
  commit({{"compile_commands.json", R"([{"directory": ".", "file": "a.c", "command": "cc -c a.c"}])"}});
  EXPECT_THAT(diff().verdicts(), ElementsAre("compile_commands.json UNKNOWN"));
}

}  // namespace
}  // namespace equiv::testing
