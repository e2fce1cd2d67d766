target_sources(equiv_gate PRIVATE command.cpp index.cpp releases.cpp scanner.cpp)

target_sources(intent_tests PRIVATE tests/scan_test.cpp)
