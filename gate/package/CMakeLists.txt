# What is installed. The program looks for its runners in ../libexec/equiv, so those two folders are not configurable.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# To leave room for another search path, CMake would pad the built program's with an empty entry, and the loader takes
# that for the current folder: the repository under test.
set_target_properties(confine equiv z3-worker PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
file(REAL_PATH "${CLANG_CPP}" clang_library)
cmake_path(GET clang_library PARENT_PATH clang_libraries)
if(NOT clang_libraries IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  set_target_properties(confine equiv PROPERTIES INSTALL_RPATH "${clang_libraries}")
endif()
install(TARGETS equiv DESTINATION bin)
install(TARGETS confine edge-hooks runner-address runner-memory runner-plain z3-worker DESTINATION libexec/equiv)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
file(CREATE_LINK equiv "${PROJECT_BINARY_DIR}/bin/git-equiv" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/bin/git-equiv" DESTINATION bin)
foreach(script equiv-ci equiv-pre-commit)
  configure_file(ci/${script} "${PROJECT_BINARY_DIR}/bin/${script}" COPYONLY)
  install(PROGRAMS ci/${script} DESTINATION bin)
endforeach()

# The man page and the completions.
add_executable(write_manual manual/completion.cpp manual/main.cpp manual/man_page.cpp)
target_link_libraries(write_manual PRIVATE equiv_commands)
add_custom_command(OUTPUT equiv.1 equiv.bash _equiv COMMAND write_manual DEPENDS write_manual)
add_custom_target(manual ALL DEPENDS equiv.1 equiv.bash _equiv)
set(made "${CMAKE_CURRENT_BINARY_DIR}")
file(CONFIGURE OUTPUT git-equiv.1 CONTENT ".so man1/equiv.1\n")
install(FILES "${made}/equiv.1" "${made}/git-equiv.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
# Git's own completion looks for a file that is named after the subcommand.
foreach(name equiv git-equiv)
  install(FILES "${made}/equiv.bash" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME ${name})
endforeach()
install(FILES "${made}/_equiv" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES ci/github.yml ci/gitlab.yml DESTINATION "${CMAKE_INSTALL_DOCDIR}/ci")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE-APACHE" DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE-MIT" DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)

# The library. It lies beside the program in the build folder as it does once it is installed.
add_library(equiv_library SHARED library/equiv.cpp)
set_target_properties(equiv_library PROPERTIES
  OUTPUT_NAME equiv EXPORT_NAME equiv VERSION "${PROJECT_VERSION}" SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
file(RELATIVE_PATH program "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_PREFIX}/bin/equiv")
target_compile_definitions(equiv_library PRIVATE EQUIV_PROGRAM_FROM_LIBRARY="${program}")
target_compile_features(equiv_library PUBLIC cxx_std_17)
target_include_directories(equiv_library PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/library>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(equiv_library PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(equiv_library PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map")
install(TARGETS equiv_library EXPORT equiv)
install(DIRECTORY library/equiv TYPE INCLUDE)
install(EXPORT equiv NAMESPACE equiv:: FILE equivConfig.cmake DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/equiv")
write_basic_package_version_file(equivConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${made}/equivConfigVersion.cmake" DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/equiv")

include(debian.cmake)

if(BUILD_TESTING)
  # So that the example is compiled, and linted, with the rest.
  add_executable(library_example library/example/main.cpp)
  target_link_libraries(library_example PRIVATE equiv_library)

  foreach(suite Ci Install)
    string(TOLOWER "${suite}_test.py" script)
    add_test(NAME Package.${suite} COMMAND "${PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/tests/${script}")
    set_tests_properties(Package.${suite} PROPERTIES ENVIRONMENT "EQUIV_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 300)
  endforeach()
endif()
