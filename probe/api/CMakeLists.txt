target_sources(equiv_probe PRIVATE
  api.cpp declarations.cpp differences.cpp directives.cpp effects.cpp enums.cpp functions.cpp guards.cpp harmless.cpp
  headers.cpp layouts.cpp macros.cpp overloads.cpp printer.cpp records.cpp templates.cpp uses.cpp)

equiv_test(api_tests SOURCES tests/api_test.cpp LINKS equiv_probe)
