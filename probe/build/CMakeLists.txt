folder_library(equiv_build .)
target_link_libraries(equiv_build PUBLIC equiv_tree equiv_model equiv_system PRIVATE llvm "${CLANG_CPP}")

equiv_test(build_tests SOURCES tests/flag_test.cpp tests/reader_test.cpp LINKS equiv_build)
