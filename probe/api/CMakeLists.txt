equiv_test(api_tests SOURCES tests/declarations_test.cpp tests/headers_test.cpp LINKS equiv_probe)
