add_library(equiv_contract defaults.cpp derive.cpp forms.cpp pointers.cpp retyping.cpp)
target_link_libraries(equiv_contract PUBLIC equiv_model)
