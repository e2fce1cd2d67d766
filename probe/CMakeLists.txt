folder_library(equiv_tree tree)
target_link_libraries(equiv_tree PUBLIC equiv_model equiv_system PRIVATE llvm "${CLANG_CPP}")

folder_library(equiv_probe api ast compile program unit)
target_link_libraries(equiv_probe PUBLIC equiv_tree equiv_model equiv_system PRIVATE equiv_build equiv_ir "${CLANG_CPP}")

equiv_test(probe_tests
  SOURCES tests/fingerprint_test.cpp tests/file_scan_test.cpp tests/program_test.cpp tests/scope_test.cpp
          tests/indexer_test.cpp tests/pointer_use_test.cpp tests/templates_test.cpp
  LINKS equiv_probe)

add_subdirectory(api)
add_subdirectory(build)
