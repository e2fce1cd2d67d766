target_sources(equiv_probe PRIVATE
  api.cpp declarations.cpp differences.cpp functions.cpp headers.cpp layouts.cpp macros.cpp overloads.cpp printer.cpp
  records.cpp)

equiv_test(api_tests SOURCES tests/api_test.cpp LINKS equiv_probe)
