folder_library(equiv_ir .)
target_link_libraries(equiv_ir PUBLIC llvm PRIVATE equiv_model)
