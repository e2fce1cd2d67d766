equiv_test(survey_tests
  SOURCES tests/commands_test.cpp tests/naming_test.cpp tests/survey_test.cpp ../tests/fixture.cpp
  LINKS equiv_commands)
target_compile_definitions(survey_tests PRIVATE EQUIV_BINARY="$<TARGET_FILE:equiv>")
add_dependencies(survey_tests equiv)
