add_library(equiv_ir canonical.cpp unspecified.cpp)
target_link_libraries(equiv_ir PUBLIC llvm PRIVATE equiv_model)
