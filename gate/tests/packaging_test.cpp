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
    replacing("data_added", 0, kLists, kPackage, "DATA rates.txt", "DATA fees.txt rates.txt"),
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
    replacing("idle_folder_dropped", 0, kLists, kNested, "add_subdirectory(idle)", "", kNestedFiles),
    replacing("script_dropped", 3, kLists, kNested, "include(ship.cmake)", "", kNestedFiles),
    replacing("project_name", 3, kLists, kSettings, "project(p", "project(P"),
    replacing("project_version", 0, kLists, kSettings, "project(p", "project(p VERSION 2 LANGUAGES"),
    replacing("gnu_folders", 3, kLists, kSettings, "include(GNUInstallDirs)", ""),
    replacing("install_rpath", 3, kLists, kSettings, "/opt/p", "/opt/q"),
    replacing("install_message", 0, kLists, kSettings, "LAZY", "NEVER"),
    replacing("library_made_a_module", 3, kLists, kSettings, "SHARED", "MODULE"),
    replacing("library_renamed", 3, kLists, cmake("add_library(p a.c)"), "(p a.c", "(q a.c"),
    replacing("make_library_dropped", 3, "Makefile", kTwoLibraries, " libp.so", ""),
    replacing("make_default_goal", 3, "Makefile", kTwoLibraries, "all:", "clean:\n\trm a.o\nall:"),
    replacing("make_default_goal_renamed", 0, "Makefile", kTwoLibraries, "all:", "libs:"),
    replacing("make_destination", 3, "Makefile", kMakefile, "$(DIR)/p", "$(DIR)"),
    replacing("make_variable", 3, "Makefile", kMakefile, "/usr/share", "/opt"),
    replacing("make_addition", 0, "Makefile", kMakefile, "cp ", "cp fees.txt \\\n\t  "),
    replacing("make_other_rule", 0, "Makefile", kMakefile, "rm a.o", "rm -f *.o"),
    replacing("meson_destination", 3, "meson.build", kMeson, "share/p", "share"),
    replacing("meson_addition", 0, "meson.build", kMeson, "install_dir:", "'fees.txt',\n  install_dir :"),
    replacing("pkg_config_library", 3, "p.pc.in", kPkgConfig, " -lz", ""),
    replacing("pkg_config_description", 0, "p.pc.in", kPkgConfig, "old", "new"),
    replacing("config_dependency", 3, "pConfig.cmake.in", kConfig, "find_dependency(Threads)", ""),
    replacing("config_comment", 0, "pConfig.cmake.in", kConfig, "include(", "# The targets.\ninclude( "),
};
// clang-format on

INSTANTIATE_TEST_SUITE_P(Packaging, WhatShips, ::testing::ValuesIn(kPackaging), kByName);

}  // namespace
}  // namespace equiv::testing
