add_library(equiv_values
  callback.cpp domain.cpp elements.cpp entropy.cpp enumeration.cpp floating.cpp input.cpp integer.cpp object.cpp
  pointer.cpp record.cpp retyped.cpp ruled.cpp script.cpp sequence.cpp standard.cpp stream.cpp variadic.cpp)
target_link_libraries(equiv_values PUBLIC equiv_model)
