add_subdirectory(models)

folder_library(equiv_prover . compilers lockstep passes program rungs semantics smt summary symbolic unrolling)
target_link_libraries(equiv_prover PUBLIC equiv_model equiv_system equiv_verdict PRIVATE equiv_ir equiv_models llvm)

add_executable(z3-worker z3/worker.cpp)
set_target_properties(z3-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/equiv")
target_link_libraries(z3-worker PRIVATE PkgConfig::z3 Threads::Threads)
add_dependencies(equiv_prover z3-worker)

equiv_test(prover_tests SOURCES tests/floats_test.cpp tests/solver_test.cpp tests/term_test.cpp
  LINKS equiv_prover llvm PkgConfig::z3)
