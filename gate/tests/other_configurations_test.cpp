// Edits that show only in a configuration that was not judged, or only in the builds of a library's users.
#include "gate/tests/shipped.h"

namespace equiv::testing {
namespace {

// clang-format off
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
    {"macro_in_a_unity_build", 3, "a.c unmodelled-build",
     {{"a.c", "int g(void) { return 6; }"}, {"b.c", kModulo}, {kLists, cmake("set(CMAKE_UNITY_BUILD ON)\nadd_library(p a.c b.c)")}},
     {{"a.c", "#define N 6\nint g(void) { return N; }"}}},
    {"macro_in_mesons_unity_build", 3, "a.c unmodelled-build",
     {{"a.c", "int g(void) { return 6; }"}, {"b.c", kModulo},
      {"meson.build", "project('p', 'c', default_options: ['unity=on'])\nlibrary('p', 'a.c', 'b.c')"}},
     {{"a.c", "#define N 6\nint g(void) { return N; }"}}},
    {"data_that_the_code_opens", 3, "data/rates.json unmodelled-build",
     {{"a.c", "const char *f(void) { return \"share/rates.json\"; }"}, {"data/rates.json", "1"}}, {{"data/rates.json", "2"}}},
    {"data_that_a_comment_names", 0, "", {{"a.c", kOne + "/* rates.json */"}, {"data/rates.json", "1"}},
     {{"data/rates.json", "2"}}},
    {"flags_for_users", 3, "p.pc.in unmodelled-build", {{"a.c", kOne}, {"p.pc.in", "Cflags: -DWIDE"}}, {{"p.pc.in", "Cflags:"}}},
};

const std::string kAddsP = "add_library(p a.c)\n";
const std::string kIfBig = "if(BIG)\n  " + kDefinesN + "\nendif()\n";
const std::string kForSpeed = "fast: CFLAGS += -DN=6\n";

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
    editing("goal", "unmodelled-build", "Makefile", archive("") + kForSpeed + "fast: libp.a", archive("") + kForSpeed + "fast:\n\t$(MAKE)"),
    editing("warning_for_a_goal", "", "Makefile", archive("") + kForSpeed, archive("") + "fast: CFLAGS += -Wall -DN=6"),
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
// clang-format on

INSTANTIATE_TEST_SUITE_P(OtherConfigurations, WhatShips, ::testing::ValuesIn(kOtherConfigurations), kByName);
INSTANTIATE_TEST_SUITE_P(LatentSettings, WhatShips, ::testing::ValuesIn(kLatentSettings), kByName);
INSTANTIATE_TEST_SUITE_P(ForUsers, WhatShips, ::testing::ValuesIn(kForUsers), kByName);

}  // namespace
}  // namespace equiv::testing
