add_library(equiv_values
  domain.cpp elements.cpp entropy.cpp enumeration.cpp floating.cpp input.cpp integer.cpp pointer.cpp record.cpp
  retyped.cpp)
target_link_libraries(equiv_values PUBLIC equiv_model)
