folder_library(equiv_values .)
target_link_libraries(equiv_values PUBLIC equiv_model)
