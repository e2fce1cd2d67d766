folder_library(equiv_verdict .)
target_link_libraries(equiv_verdict PUBLIC equiv_model PRIVATE Boost::headers)

equiv_test(verdict_tests SOURCES tests/verdict_test.cpp LINKS equiv_verdict)
