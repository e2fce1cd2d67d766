add_library(equiv_contract
  api.cpp call_order.cpp callback_forms.cpp calls.cpp comments.cpp conventions.cpp defaults.cpp
  derive.cpp facts.cpp forms.cpp grids.cpp
  library_forms.cpp object_forms.cpp open_state.cpp pointer_forms.cpp pointers.cpp retyping.cpp rulings.cpp
  sentences.cpp stated_types.cpp union_forms.cpp variadic_forms.cpp verbs.cpp)
target_link_libraries(equiv_contract PUBLIC equiv_model)
