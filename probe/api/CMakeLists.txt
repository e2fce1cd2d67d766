equiv_test(api_tests SOURCES tests/api_test.cpp LINKS equiv_probe)
