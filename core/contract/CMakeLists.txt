folder_library(equiv_contract .)
target_link_libraries(equiv_contract PUBLIC equiv_model)
