folder_library(equiv_system .)
target_compile_definitions(equiv_system PRIVATE
  EQUIV_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang" EQUIV_VERSION="${PROJECT_VERSION}")
target_link_libraries(equiv_system PUBLIC equiv_model Threads::Threads PRIVATE llvm OpenSSL::Crypto PkgConfig::seccomp)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_DEFINITIONS OPENSSL_SUPPRESS_DEPRECATED)

equiv_test(system_tests SOURCES tests/landlock_test.cpp tests/system_test.cpp LINKS equiv_system)
