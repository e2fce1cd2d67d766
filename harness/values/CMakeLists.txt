add_library(equiv_values
  callback.cpp comparator.cpp domain.cpp
  elements.cpp entropy.cpp enumeration.cpp facts.cpp floating.cpp grid.cpp guests.cpp in_place.cpp
  input.cpp integer.cpp
  interface.cpp object.cpp overlap.cpp pointer.cpp record.cpp retyped.cpp ruled.cpp script.cpp sequence.cpp
  sequence_mutation.cpp sequence_shrinking.cpp space.cpp standard.cpp stream.cpp union.cpp variadic.cpp)
target_link_libraries(equiv_values PUBLIC equiv_model)
