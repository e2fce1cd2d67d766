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

std::string shared(const std::string& words) { return "libp.so: a.o b.o\n\tcc -shared -o $@ " + words + '\n'; }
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

std::string for_cortex(const std::string& flags = "") {
  return archive("-mcpu=cortex-m4 -mthumb " + flags) + "CC = arm-none-eabi-gcc\n";
}

const std::string kTwo = "int f(void) { return 2; }\n";
// The same function only where N is a power of two.
const std::string kModulo = "#ifndef N\n#define N 8\n#endif\nunsigned f(unsigned x) { return x % N; }\n";
const std::string kMask = "#ifndef N\n#define N 8\n#endif\nunsigned f(unsigned x) { return x & (N - 1); }\n";
const std::string kConfigured = "#if __has_include(\"config.h\")\n#include \"config.h\"\n#endif\n";
const std::string kCheck =
    "#ifdef NDEBUG\n#define VERIFY(e) ((void)0)\n#else\n#define VERIFY(e) ((e) ? (void)0 : abort())\n#endif\n";
const std::string kTakesN = cmake("add_library(p a.c)\nif(DEFINED N)\n  add_definitions(-DN=${N})\nendif()");
const std::string kCallsG = "int g(void); int f(void) { return g(); }\n";
const std::string kWeakG = "__attribute__((weak)) int g(void) { return 1; }\n";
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

std::string choosing(const std::string& condition, const std::string& then) {
  return cmake("add_library(p a.c)\nif(" + condition + ")\n  " + then + "\nendif()");
}
std::string configuring(const std::string& rest) { return "#define M 1\n" + rest; }

const std::string kDefinesN = "add_definitions(-DN=6)";
const std::string kAtLoad = "int ready; __attribute__((constructor)) static void start(void) { ready = 1; }\n";

const Shipped kOtherConfigurations[] = {
    {"condition", 3, "CMakeLists.txt inactive-branch", {{"a.c", kModulo}, {kLists, choosing("BIG", kDefinesN)}},
     {{kLists, choosing("LARGE", kDefinesN)}}},
    {"condition_respelt", 0, "", {{"a.c", kModulo}, {kLists, choosing("V STREQUAL x", kDefinesN)}},
     {{kLists, choosing(" V  STREQUAL \"x\" ", kDefinesN)}}},
    {"condition_of_a_warning", 0, "", {{"a.c", kModulo}, {kLists, choosing("A", "add_compile_options(-Wall)")}},
     {{kLists, choosing("B", "add_compile_options(-Wall)")}}},
    {"source", 3, "CMakeLists.txt inactive-branch",
     {{"a.c", kOne}, {"b.c", kWeakG}, {"c.c", kWeakG}, {kLists, choosing("FAST", "target_sources(p PRIVATE b.c)")}},
     {{kLists, choosing("FAST", "target_sources(p PRIVATE c.c)")}}},
    {"assignment", 3, "Makefile unmodelled-build", {{"a.c", kModulo}, {"Makefile", archive("") + "CPPFLAGS += -DN=6"}},
     {{"Makefile", archive("") + "CPPFLAGS ?= -DN=6"}}},
    {"template", 3, "c.h.in inactive-branch",
     {{"a.c", "#include \"c.h\"\n" + kModulo}, {"c.h.in", configuring("#cmakedefine N 6\n")},
      {kLists, cmake("configure_file(c.h.in c.h)\ninclude_directories(${CMAKE_BINARY_DIR})\nadd_library(p a.c)")}},
     {{"c.h.in", configuring("")}}},
    {"order_of_initialisers", 3, "CMakeLists.txt unmodelled-build",
     {{"a.cpp", "int g(); int n = g();"}, {"b.cpp", "extern int n; int twice = 2 * n;"},
      {kLists, cmake("enable_language(CXX)\nadd_library(p SHARED a.cpp b.cpp)")}},
     {{kLists, cmake("enable_language(CXX)\nadd_library(p SHARED b.cpp a.cpp)")}}},
    {"constructor_in_an_archive", 3, "CMakeLists.txt unmodelled-build",
     {{"a.c", kOne}, {"b.c", kAtLoad}, {kLists, cmake("add_library(p SHARED a.c b.c)")}},
     {{kLists, cmake("add_library(p STATIC a.c b.c)")}}},
    {"data_that_the_code_opens", 3, "data/rates.json unmodelled-build",
     {{"a.c", "const char *f(void) { return \"share/rates.json\"; }"}, {"data/rates.json", "1"}}, {{"data/rates.json", "2"}}},
    {"data_that_a_comment_names", 0, "", {{"a.c", kOne + "/* rates.json */"}, {"data/rates.json", "1"}},
     {{"data/rates.json", "2"}}},
    {"flags_for_users", 3, "p.pc.in unmodelled-build", {{"a.c", kOne}, {"p.pc.in", "Cflags: -DWIDE"}}, {{"p.pc.in", "Cflags:"}}},
};

const std::string kAddsP = "add_library(p a.c)\n";
const std::string kIfBig = "if(BIG)\n  " + kDefinesN + "\nendif()\n";
const std::string kForRelease = "release: CFLAGS += -DN=6\n";

Shipped editing(const std::string& name, const std::string& finding, const std::string& file, const std::string& before,
                const std::string& after) {
  const Files files{{"a.c", "#include <math.h>\n" + kModulo}, {"p.h", "#ifdef WIDE\ntypedef long id;\n#endif\n"}, {"b.c", ""}, {file, before}};
  return {name, finding.empty() ? 0 : 3, finding.empty() ? "" : file + ' ' + finding, files, {{file, after}}};
}
Shipped in_cmake(const std::string& name, const std::string& finding, const std::string& before, const std::string& after) {
  return editing(name, finding, kLists, cmake(before), cmake(after));
}
Shipped made_private(const std::string& name, const std::string& finding, const std::string& command, const std::string& value) {
  const std::string start = "add_library(o INTERFACE)\ntarget_compile_definitions(o INTERFACE WIDE)\n" + kAddsP + command;
  return in_cmake(name, finding, start + "(p PUBLIC " + value + ')', start + "(p PRIVATE " + value + ')');
}

const Shipped kLatentSettings[] = {
    in_cmake("overtaken", "unmodelled-build", kIfBig + kAddsP, kAddsP + kIfBig),
    in_cmake("overtaken_by_a_message", "", kIfBig + "message(hi)\n" + kAddsP, "message(hi)\n" + kIfBig + kAddsP),
    in_cmake("scope", "inactive-branch", kAddsP + "if(BIG)\ntarget_compile_definitions(p PRIVATE N=6)\nendif()",
             kAddsP + "if(BIG)\ntarget_compile_definitions(p INTERFACE N=6)\nendif()"),
    in_cmake("overwritten", "unmodelled-build", kAddsP, kAddsP + "set(CMAKE_C_FLAGS_RELEASE -O3)"),
    in_cmake("appended_to", "unmodelled-build", kAddsP, kAddsP + "set(CMAKE_C_FLAGS_RELEASE \"${CMAKE_C_FLAGS_RELEASE} -Wall\")"),
    in_cmake("constant_named", "unmodelled-build", kAddsP + "add_definitions(-DN='6')", kAddsP + "set(SIZE 6)\nadd_definitions(-DN='${SIZE}')"),
    in_cmake("prefix_inlined", "unmodelled-build", kAddsP + "add_definitions(-DN=sizeof\"${CMAKE_INSTALL_PREFIX}\")",
             kAddsP + "add_definitions(-DN=sizeof\"/usr/local\")"),
    editing("variable_inlined", "unmodelled-build", "Makefile", archive("-DN=$(SIZE)") + "SIZE ?= 6", archive("-DN=6") + "SIZE ?= 6"),
    editing("goal", "unmodelled-build", "Makefile", archive("") + kForRelease + "release: libp.a", archive("") + kForRelease + "release:\n\t$(MAKE)"),
    editing("warning_for_a_goal", "", "Makefile", archive("") + kForRelease, archive("") + "release: CFLAGS += -Wall -DN=6"),
};

std::string declaring(const std::string& flags) {
  return "project('p', 'c')\np = library('p', 'a.c', c_args: '-DWIDE')\n"
         "dep = declare_dependency(link_with: p,\n  compile_args: [" + flags + "])";
}

const std::string kInstallsP = kAddsP + "install(TARGETS p)\n";
const std::string kIsPic = "set_target_properties(p PROPERTIES POSITION_INDEPENDENT_CODE ON)";
const std::string kIsRenamed = "set_target_properties(p PROPERTIES OUTPUT_NAME q)";

const Shipped kForUsers[] = {
    made_private("definition", "unmodelled-build", "target_compile_definitions", "WIDE"),
    made_private("definition_that_no_header_reads", "unmodelled-build", "target_compile_definitions", "N=6"),
    made_private("option", "unmodelled-build", "target_compile_options", "-fshort-enums"),
    made_private("warning", "inactive-branch", "target_compile_options", "$<$<COMPILE_LANG_AND_ID:C,GNU,Clang>:-Wall>"),
    made_private("library", "unmodelled-build", "target_link_libraries", "o"),
    made_private("folder", "unmodelled-build", "target_include_directories", "."),
    made_private("folder_without_headers", "unmodelled-build", "target_include_directories", "src"),
    in_cmake("unity_build", "unmodelled-build", kAddsP, "set(CMAKE_UNITY_BUILD ON)\n" + kAddsP),
    in_cmake("no_unity_build", "unmodelled-build", kAddsP, "set(CMAKE_UNITY_BUILD OFF)\n" + kAddsP),
    editing("meson_unity_build", "unmodelled-build", "meson.build", "project('p', 'c')\nlibrary('p', 'a.c')",
            "project('p', 'c', default_options: ['unity=on'])\nlibrary('p', 'a.c')"),
    editing("meson_definition", "unmodelled-build", "meson.build", declaring("'-DWIDE'"), declaring("")),
    editing("meson_warning", "unmodelled-build", "meson.build", declaring("'-DWIDE'"), declaring("'-Wall', '-DWIDE'")),
    in_cmake("pic_lost", "unmodelled-build", kAddsP + kIsPic, kAddsP),
    in_cmake("pic_gained", "unmodelled-build", kAddsP, kAddsP + kIsPic),
    in_cmake("installed_library_renamed", "unmodelled-build", kInstallsP, kInstallsP + kIsRenamed),
    in_cmake("other_library_renamed", "unmodelled-build", kAddsP, kAddsP + kIsRenamed),
    editing("compiler", "unmodelled-build", "Makefile", archive("") + "CC = gcc", archive("") + "CC = clang"),
    editing("default_compiler", "unmodelled-build", "Makefile", archive("") + "CC = gcc", archive("")),
    editing("fma_of_gnu_c", "unmodelled-build", "Makefile", archive("-march=native -std=c11"), archive("-march=native -std=gnu11")),
    editing("gnu_c_without_fma", "unmodelled-build", "Makefile", archive("-std=c11"), archive("-std=gnu11")),
    editing("libm", "unmodelled-build", "Makefile", shared("$^ -lm"), shared("$^")),
    {"unused_libm", 3, "Makefile unmodelled-build", {{"a.c", kOne}, {"b.c", ""}, {"Makefile", shared("$^ -lm")}}, {{"Makefile", shared("$^")}}},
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
INSTANTIATE_TEST_SUITE_P(Assertions, WhatShips, ::testing::ValuesIn(kAssertions), kByName);
INSTANTIATE_TEST_SUITE_P(Flags, WhatShips, ::testing::ValuesIn(kFlags), kByName);
INSTANTIATE_TEST_SUITE_P(Ignored, WhatShips, ::testing::ValuesIn(kIgnored), kByName);
INSTANTIATE_TEST_SUITE_P(Links, WhatShips, ::testing::ValuesIn(kLinks), kByName);
INSTANTIATE_TEST_SUITE_P(OtherConfigurations, WhatShips, ::testing::ValuesIn(kOtherConfigurations), kByName);
INSTANTIATE_TEST_SUITE_P(LatentSettings, WhatShips, ::testing::ValuesIn(kLatentSettings), kByName);
INSTANTIATE_TEST_SUITE_P(ForUsers, WhatShips, ::testing::ValuesIn(kForUsers), kByName);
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
