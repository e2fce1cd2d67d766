#include "gate/tests/shipped.h"

namespace equiv::testing {
namespace {

// The first `from` in `file` becomes `to`.
Shipped replacing(const std::string& name, int status, const std::string& file, std::string text,
                  const std::string& from, const std::string& to, Files files = {}) {
  files.insert({{"a.c", kOne}, {"p.h", "int f(void);"}, {"rates.txt", "1"}, {"fees.txt", "2"}, {file, text}});
  text.replace(text.find(from), from.size(), to);
  return {name, status, status == 0 ? "" : file + " unmodelled-build", files, {{file, text}}};
}

const std::string kPackage = cmake(R"(add_library(p a.c)
add_library(p::p ALIAS p)
add_executable(tool a.c)
set(PLACE include/p)
set(DATA rates.txt)
target_include_directories(p PUBLIC $<INSTALL_INTERFACE:include>)
target_compile_features(p PUBLIC c_std_11)
install(TARGETS p tool EXPORT e DESTINATION lib)
install(FILES p.h DESTINATION ${PLACE})
install(FILES ${DATA} DESTINATION share)
install(EXPORT e NAMESPACE p:: DESTINATION lib/cmake))");
const std::string kMakefile = archive("") + "DIR = /usr/share\ninstall:\n\tcp rates.txt $(DIR)/p\nclean:\n\trm a.o\n";
const std::string kMeson = "project('p', 'c')\nlibrary('p', 'a.c')\ninstall_data('rates.txt', install_dir: 'share/p')";
const std::string kPkgConfig = "Description: old\nLibs: -lp -lz\n";
const std::string kConfig = "find_dependency(Threads)\ninclude(e.cmake)\n";
const std::string kNested =
    cmake("add_library(p a.c)\nadd_subdirectory(data)\nadd_subdirectory(idle)\ninclude(ship.cmake)");
const Files kNestedFiles{{"data/CMakeLists.txt", "install(FILES ../rates.txt DESTINATION etc)"},
                         {"idle/CMakeLists.txt", ""},
                         {"ship.cmake", "install(FILES fees.txt DESTINATION etc)"}};
const std::string kSettings = cmake(R"(include(GNUInstallDirs)
set(CMAKE_INSTALL_RPATH /opt/p)
set(CMAKE_INSTALL_MESSAGE LAZY)
add_library(p SHARED a.c)
install(TARGETS p DESTINATION lib)
install(FILES p.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${PROJECT_NAME}))");
const std::string kTwoLibraries = "all: libp.a libp.so\nlibp.so: a.o\n\tcc -shared -o $@ $^\n" + archive("");

// clang-format off
const Shipped kPackaging[] = {
    replacing("destination", 3, kLists, kPackage, "DESTINATION share", "DESTINATION share/p"),
    replacing("destination_in_a_variable", 3, kLists, kPackage, "include/p", "include"),
    replacing("data_dropped", 3, kLists, kPackage, "DATA rates.txt", "DATA fees.txt"),
    replacing("data_added", 3, kLists, kPackage, "DATA rates.txt", "DATA fees.txt rates.txt"),
    replacing("data_edited", 3, "rates.txt", "1", "1", "2", {{kLists, kPackage}}),
    replacing("other_data_edited", 0, "fees.txt", "2", "2", "3", {{kLists, kPackage}}),
    replacing("program_renamed", 3, kLists, kPackage, "set(", "set_target_properties(tool PROPERTIES OUTPUT_NAME t)\nset("),
    replacing("export_name", 3, kLists, kPackage, "set(", "set_target_properties(p PROPERTIES EXPORT_NAME q)\nset("),
    replacing("export_namespace", 3, kLists, kPackage, "NAMESPACE p::", "NAMESPACE P::"),
    replacing("alias", 3, kLists, kPackage, "p::p", "p::q"),
    replacing("install_interface", 3, kLists, kPackage, "$<INSTALL_INTERFACE:include>", ""),
    replacing("standard_made_private", 3, kLists, kPackage, "PUBLIC c_std", "PRIVATE c_std"),
    replacing("reformatted", 0, kLists, kPackage, "install(EXPORT e ", "INSTALL (\n  EXPORT \"e\" # for users\n  "),
    replacing("folder_dropped", 3, kLists, kNested, "add_subdirectory(data)", "", kNestedFiles),
    replacing("folder_excluded", 3, kLists, kNested, "(data)", "(data EXCLUDE_FROM_ALL)", kNestedFiles),
    replacing("folder_respelled", 0, kLists, kNested, "(data)", "(./data/)", kNestedFiles),
    replacing("idle_folder_dropped", 3, kLists, kNested, "add_subdirectory(idle)", "", kNestedFiles),
    replacing("script_dropped", 3, kLists, kNested, "include(ship.cmake)", "", kNestedFiles),
    replacing("project_name", 3, kLists, kSettings, "project(p", "project(P"),
    replacing("project_version", 3, kLists, kSettings, "project(p", "project(p VERSION 2 LANGUAGES"),
    replacing("gnu_folders", 3, kLists, kSettings, "include(GNUInstallDirs)", ""),
    replacing("install_rpath", 3, kLists, kSettings, "/opt/p", "/opt/q"),
    replacing("install_message", 3, kLists, kSettings, "LAZY", "NEVER"),
    replacing("library_made_a_module", 3, kLists, kSettings, "SHARED", "MODULE"),
    replacing("library_renamed", 3, kLists, cmake("add_library(p a.c)"), "(p a.c", "(q a.c"),
    replacing("make_library_dropped", 3, "Makefile", kTwoLibraries, " libp.so", ""),
    replacing("make_default_goal", 3, "Makefile", kTwoLibraries, "all:", "clean:\n\trm a.o\nall:"),
    replacing("make_default_goal_renamed", 3, "Makefile", kTwoLibraries, "all:", "libs:"),
    replacing("make_destination", 3, "Makefile", kMakefile, "$(DIR)/p", "$(DIR)"),
    replacing("make_variable", 3, "Makefile", kMakefile, "/usr/share", "/opt"),
    replacing("make_blank_after_a_value", 3, "Makefile", kMakefile, "/usr/share", "/usr/share "),
    replacing("make_addition", 3, "Makefile", kMakefile, "cp ", "cp fees.txt \\\n\t  "),
    replacing("make_other_rule", 3, "Makefile", kMakefile, "rm a.o", "rm -f *.o"),
    replacing("meson_destination", 3, "meson.build", kMeson, "share/p", "share"),
    replacing("meson_addition", 3, "meson.build", kMeson, "install_dir:", "'fees.txt',\n  install_dir :"),
    replacing("pkg_config_library", 3, "p.pc.in", kPkgConfig, " -lz", ""),
    replacing("pkg_config_description", 0, "p.pc.in", kPkgConfig, "old", "new"),
    replacing("config_dependency", 3, "pConfig.cmake.in", kConfig, "find_dependency(Threads)", ""),
    replacing("config_comment", 0, "pConfig.cmake.in", kConfig, "include(", "# The targets.\ninclude( "),
};

const std::string kPlain = cmake(R"(option(FAST "Be fast" OFF)
set(SOURCES a.c)
add_library(p ${SOURCES})
target_compile_options(p PRIVATE -Wall)
target_sources(p PUBLIC FILE_SET HEADERS BASE_DIRS . FILES p.h)
function(ship file place)
  install(FILES ${file} DESTINATION ${place})
endfunction()
ship(rates.txt etc)
if(FAST)
  set_target_properties(p PROPERTIES UNITY_BUILD ON)
endif()
# end)");
const std::string kMake = "PREFIX ?= /usr\nCFLAGS += -Wall\nall: libp.a\nlibp.a: a.o\n\t$(AR) r $@ $^\na.o: p.h\n"
                          "install: all\n\tinstall -m 644 libp.a $(DESTDIR)$(PREFIX)/lib\n# end\n";
const std::string kMesonUse = "project('p', 'c', version: '1.0')\nargs = ['-DWIDE']\np = library('p', 'a.c')\n"
                              "dep = declare_dependency(link_with: p, compile_args: args)\n# end\n";
const std::string kReturnsN = "int f(void) { return N; }\n";
const std::string kBazel = "cc_library(name = \"p\", srcs = [\"a.c\"], copts = [\"-Wall\"], alwayslink = True)\n";

Shipped finding(std::string text, Shipped row) {
  row.finding = std::move(text);
  return row;
}
Shipped in_a_branch(const Shipped& row) { return finding(row.after.begin()->first + " inactive-branch", row); }
Shipped appending(const std::string& name, int status, const std::string& statement) {
  return replacing(name, status, kLists, kPlain, "# end", statement);
}
Shipped in_bazel(const std::string& name, int status, const std::string& from, const std::string& to) {
  return finding(status == 0 ? "" : "BUILD UNKNOWN", replacing(name, status, "BUILD", kBazel, from, to, {{kLists, kPlain}}));
}
Shipped splitting(const std::string& name, const std::string& found, Files before, Files after) {
  before.emplace("a.c", kOne + "int g(void) { return 2; }\n");
  after.insert({{"a.c", kOne}, {"b.c", "int g(void) { return 2; }\n"}});
  return {name, found.empty() ? 0 : 3, found, before, after};
}

const Files kTests{{"tests/t.c", "int main(void) { return 0; }"}, {"tests/CMakeLists.txt", "add_executable(u t.c)"}};
const std::string kVersioned = cmake("add_library(p SHARED a.c)\nset_target_properties(p PROPERTIES VERSION 1.2.0 SOVERSION 1)");
const std::string kWildcard = "libp.a: $(patsubst %.c,%.o,$(wildcard *.c))\n\tar r $@ $^\n";
const std::string kTwoLists = "add_library(q SHARED a.c)\nadd_library(p a.c";
const std::string kBranches = "if(WIN32)\nadd_library(p a.c)\nelse()\nadd_library(p a.c";

Files installing(const std::string& headers) {
  return {{"a.c", kOne}, {"p.h", "int f(void);\n"},
          {kLists, cmake("add_library(p a.c)\ninstall(FILES " + headers + " DESTINATION include)")}};
}
Files including(Files files) {
  files["p.h"] += "#include \"q.h\"\n";
  files["q.h"] = "\n";
  return files;
}

// No table of the product names any of these.
const Shipped kUnforeseen[] = {
    appending("excluded", 3, "set_target_properties(p PROPERTIES EXCLUDE_FROM_ALL ON)"),
    appending("debug_postfix", 3, "set(CMAKE_DEBUG_POSTFIX d)"),
    appending("runtime_library", 3, "set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)"),
    appending("output_folder", 3, "set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY out)"),
    appending("forced_build_type", 3, "set(CMAKE_CONFIGURATION_TYPES Debug CACHE STRING \"\" FORCE)"),
    appending("policy", 3, "cmake_policy(SET CMP0077 OLD)"),
    appending("required_package", 3, "find_package(Threads REQUIRED)"),
    appending("sanitizer", 3, "target_compile_options(p PRIVATE -fsanitize=address)"),
    appending("install_code", 3, "install(CODE \"file(REMOVE x)\")"),
    in_a_branch(appending("refused_platform", 3, "if(WIN32)\nmessage(FATAL_ERROR no)\nendif()")),
    in_a_branch(replacing("early_return", 3, kLists, kPlain, "ship(rates", "if(APPLE)\nreturn()\nendif()\nship(rates")),
    in_a_branch(replacing("property_in_a_branch", 3, kLists, kPlain, "UNITY_BUILD ON", "UNITY_BUILD OFF")),
    replacing("base_folder", 3, kLists, kPlain, "BASE_DIRS .", "BASE_DIRS .."),
    replacing("own_function", 3, kLists, kPlain, "rates.txt etc", "rates.txt share"),
    replacing("option_renamed", 3, kLists, kPlain, "option(FAST", "option(QUICK"),
    replacing("newer_cmake", 3, kLists, kPlain, "3.16", "3.23"),
    replacing("make_destdir", 3, "Makefile", kMake, "$(DESTDIR)", ""),
    replacing("make_mode", 3, "Makefile", kMake, "644", "600"),
    replacing("make_prefix_fixed", 3, "Makefile", kMake, "?=", "="),
    replacing("make_users_flags", 3, "Makefile", kMake, "CFLAGS +=", "CFLAGS ="),
    replacing("make_archiver", 3, "Makefile", kMake, "$(AR)", "ar"),
    replacing("make_header_dependency", 3, "Makefile", kMake, "a.o: p.h", "a.o:"),
    replacing("make_install_builds_nothing", 3, "Makefile", kMake, "install: all", "install:"),
    replacing("meson_variable", 3, "meson.build", kMesonUse, "'-DWIDE'", ""),
    replacing("meson_dependency_renamed", 3, "meson.build", kMesonUse, "dep =", "p_dep ="),
    appending("installed_file", 3, "install(FILES fees.txt DESTINATION etc)"),
    appending("version", 3, "set_target_properties(p PROPERTIES VERSION 1.2.0 SOVERSION 1)"),
    replacing("make_warnings", 3, "Makefile", kMake, "CFLAGS += -Wall", "WARNINGS = -Wall -Wextra\nCFLAGS += $(WARNINGS)"),
    appending("public_warning", 3, "target_compile_options(p PUBLIC -Wextra)"),
    appending("warnings_made_errors", 3, "add_compile_options(-Werror)"),
    appending("library_named_like_a_sample", 3, "add_library(sample a.c)"),
    in_a_branch(appending("condition_named_like_a_test", 3, "if(TEST_MODE)\nadd_definitions(-DSMALL)\nendif()")),
    replacing("soversion_dropped", 3, kLists, kVersioned, " SOVERSION 1", ""),
    replacing("major_version", 3, kLists, kVersioned, "1.2.0", "2.0.0"),
    finding("CMakeLists.txt inactive-branch", replacing("quotes", 3, kLists, kPlain, "${place})", "\"${place}\")")),
    replacing("level_of_optimisation", 3, "Makefile", kMake + "CFLAGS += -O1\n", "-O1", "-O2"),
    replacing("minor_version_that_users_ask_for", 3, kLists, cmake("add_library(p SHARED a.c)\nset_target_properties(p PROPERTIES VERSION 1.2.0 SOVERSION 1)\n"
              "include(CMakePackageConfigHelpers)\nwrite_basic_package_version_file(v.cmake VERSION 1 COMPATIBILITY SameMinorVersion)"), "1.2.0", "1.3.0"),
    replacing("tests_stop_the_build", 3, "tests/CMakeLists.txt", "add_executable(t t.c)\n# end", "# end", "find_package(NoSuchThing REQUIRED)",
              {{kLists, cmake("add_library(p a.c)\nadd_subdirectory(tests)")}, {"tests/t.c", "int main(void) { return 0; }"}}),
    replacing("minor_version_in_a_destination", 3, kLists, "cmake_minimum_required(VERSION 3.16)\nproject(p VERSION 1.2.0 LANGUAGES C)\nadd_library(p a.c)\n"
              "install(FILES p.h DESTINATION include/p-${PROJECT_VERSION})", "1.2.0", "1.3.0"),
    replacing("tests_alter_the_library_by_a_variable", 3, "tests/CMakeLists.txt", "add_executable(t t.c)\n# end", "# end", "target_compile_options(${PROJECT_NAME} PRIVATE --coverage)",
              {{kLists, cmake("add_library(p a.c)\nadd_subdirectory(tests)")}, {"tests/t.c", "int main(void) { return 0; }"}}),
    replacing("tests_alter_the_library_beside_their_own", 3, "tests/CMakeLists.txt", "add_executable(t t.c)\n# end", "# end", "set_target_properties(t p PROPERTIES COMPILE_FLAGS --coverage)",
              {{kLists, cmake("add_library(p a.c)\nadd_subdirectory(tests)")}, {"tests/t.c", "int main(void) { return 0; }"}}),
    replacing("tests_alter_their_own_program", 0, "tests/CMakeLists.txt", "add_executable(t t.c)\n# end", "# end", "target_compile_options(t PRIVATE --coverage)",
              {{kLists, cmake("add_library(p a.c)\nadd_subdirectory(tests)")}, {"tests/t.c", "int main(void) { return 0; }"}}),
    replacing("tests_write_to_the_cache", 3, "tests/CMakeLists.txt", "add_executable(t t.c)\n# end", "# end", "set(CMAKE_INSTALL_PREFIX /x CACHE PATH \"\" FORCE)",
              {{kLists, cmake("add_library(p a.c)\nadd_subdirectory(tests)")}, {"tests/t.c", "int main(void) { return 0; }"}}),
    replacing("definition_moved", 3, "Makefile", kMake + "CPPFLAGS += -DN=1\n", "CPPFLAGS", "CFLAGS"),
    replacing("goal_no_longer_phony", 3, "Makefile", kMake + ".PHONY: all install\n", "all install", "all"),
    replacing("pkg_config_version", 3, "p.pc.in", "Version: 1.2\n" + kPkgConfig, "Version: 1.2", ""),
    {"header_not_installed", 3, "CMakeLists.txt unmodelled-build", installing("p.h"), including(installing("p.h"))},
    splitting("one_library_left_behind", "CMakeLists.txt unmodelled-build", {{kLists, cmake(kTwoLists + ")")}}, {{kLists, cmake(kTwoLists + " b.c)")}}),
    splitting("branch_left_behind", "CMakeLists.txt unmodelled-build", {{kLists, cmake(kBranches + ")\nendif()")}},
              {{kLists, cmake(kBranches + " b.c)\nendif()")}}),
    splitting("settings_left_behind", "Makefile unmodelled-build", {{"Makefile", kWildcard + "ifdef BIG\na.o: CFLAGS += -DN=6\nendif\n"}}, {}),
    in_bazel("bazel_attribute", 3, "True", "False"),
    splitting("second_build_left_behind", "Makefile unmodelled-build", {{kLists, cmake("add_library(p a.c)")}, {"Makefile", archive("")}},
              {{kLists, cmake("add_library(p a.c b.c)")}}),
    {"macro_left_behind", 3, "CMakeLists.txt unmodelled-build",
     {{"a.c", "#define N 1\n" + kReturnsN}, {kLists, kPlain}, {"p.h", ""}, {"rates.txt", ""}, {"Makefile", archive("")}},
     {{"a.c", kReturnsN}, {kLists, kPlain + "add_definitions(-DN=1)"}}},
};

const Shipped kEveryday[] = {
    appending("message", 0, "message(STATUS done)"),
    replacing("test", 0, kLists, kPlain, "# end", "enable_testing()\nadd_executable(t tests/t.c)\ntarget_link_libraries(t p)\nadd_test(NAME t COMMAND t)", kTests),
    replacing("folder_of_tests", 0, kLists, kPlain, "# end", "add_subdirectory(tests)", kTests),
    appending("warning", 0, "add_compile_options(-Wvla)"),
    appending("private_definition", 0, "target_compile_definitions(p PRIVATE SMALL=1)"),
    replacing("minor_version", 0, kLists, kVersioned, "1.2.0", "1.3.0"),
    replacing("make_warnings", 0, "Makefile", kMake, "-Wall", "-Wall -Wextra"),
    {"header_installed_with_its_includer", 0, "", installing("p.h"), including(installing("p.h q.h"))},
    splitting("split_under_a_wildcard", "", {{"Makefile", kWildcard}}, {}),
    replacing("help_text", 0, kLists, kPlain, "Be fast", "Be quick"),
    replacing("make_test", 0, "Makefile", kMake, "# end", "check: libp.a\n\t./run\n.PHONY: check"),
    replacing("meson_version", 0, "meson.build", kMesonUse, "'1.0'", "'1.1'"),
    in_bazel("bazel_warning", 0, "-Wall", "-Wextra"),
    splitting("split_in_both_builds", "", {{kLists, cmake("set(S a.c)\nadd_library(p ${S})")}, {"Makefile", archive("")}},
              {{kLists, cmake("set(S a.c b.c)\nadd_library(p ${S})")}, {"Makefile", "libp.a: a.o b.o\n\tar r $@ $^\n"}}),
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Unforeseen, WhatShips, ::testing::ValuesIn(kUnforeseen), kByName);
INSTANTIATE_TEST_SUITE_P(Everyday, WhatShips, ::testing::ValuesIn(kEveryday), kByName);
INSTANTIATE_TEST_SUITE_P(Packaging, WhatShips, ::testing::ValuesIn(kPackaging), kByName);

}  // namespace
}  // namespace equiv::testing
