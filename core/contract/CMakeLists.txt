add_library(equiv_contract derive.cpp forms.cpp pointers.cpp)
target_link_libraries(equiv_contract PUBLIC equiv_model)
