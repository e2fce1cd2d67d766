add_library(equiv_system
  broker.cpp cache.cpp census.cpp digest.cpp files.cpp interruption.cpp parallel.cpp process.cpp sandbox.cpp
  snapshot.cpp toolchain.cpp)
target_compile_definitions(equiv_system PRIVATE
  EQUIV_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang" EQUIV_VERSION="${PROJECT_VERSION}")
target_link_libraries(equiv_system PUBLIC equiv_model Threads::Threads PRIVATE llvm PkgConfig::seccomp)

equiv_test(system_tests SOURCES tests/landlock_test.cpp tests/system_test.cpp LINKS equiv_system)
