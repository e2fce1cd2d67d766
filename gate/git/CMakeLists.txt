target_sources(equiv_gate PRIVATE repository.cpp)
