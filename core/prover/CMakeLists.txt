add_subdirectory(models)

folder_library(equiv_prover . compilers lockstep passes program rungs smt summary symbolic unrolling)
target_link_libraries(equiv_prover PUBLIC equiv_model equiv_system equiv_verdict PRIVATE equiv_ir equiv_models llvm)

equiv_test(prover_tests SOURCES tests/floats_test.cpp tests/solver_test.cpp tests/term_test.cpp
  LINKS equiv_prover llvm PkgConfig::z3)
