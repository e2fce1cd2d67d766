add_library(equiv_verdict impact.cpp ledger.cpp)
target_link_libraries(equiv_verdict PUBLIC equiv_model PRIVATE Boost::headers)
