add_library(equiv_ir canonical.cpp)
target_link_libraries(equiv_ir PUBLIC llvm)
