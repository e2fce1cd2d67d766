add_library(equiv_verdict archive.cpp impact.cpp ledger.cpp)
target_link_libraries(equiv_verdict PUBLIC equiv_model PRIVATE Boost::headers)

equiv_test(verdict_tests SOURCES tests/verdict_test.cpp LINKS equiv_verdict)
