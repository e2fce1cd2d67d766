add_library(equiv_build
  assemble.cpp autotools.cpp cmake.cpp compile_commands.cpp compile_flags.cpp compiler_call.cpp database.cpp
  fallbacks.cpp flag_sorter.cpp make.cpp meson.cpp
  names.cpp placeholder.cpp places.cpp presets.cpp reader.cpp shell.cpp targets.cpp workspace.cpp)
target_link_libraries(equiv_build PUBLIC equiv_file_kinds equiv_model equiv_system PRIVATE llvm "${CLANG_CPP}")

equiv_test(build_tests SOURCES tests/flag_test.cpp tests/reader_test.cpp LINKS equiv_build)
