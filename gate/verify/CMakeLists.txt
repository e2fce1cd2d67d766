target_sources(equiv_gate PRIVATE derivation.cpp folder.cpp report.cpp solvers.cpp verify.cpp)
