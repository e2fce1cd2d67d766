target_sources(intent_tests PRIVATE tests/scan_test.cpp)
