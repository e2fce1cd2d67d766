target_sources(equiv_gate PRIVATE commands.cpp)
